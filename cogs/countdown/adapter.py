"""Adapter between Countdown and the game service."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import discord

from bot.discord_api.shards import ShardTracker
from bot.games.adapter import GameAdapter
from bot.games.game import CREATOR_SEAT
from bot.games.live_message import LiveMessage
from bot.games.player_stats import (
    GameResult,
    PlayerHistory,
    PlayerResult,
)
from bot.games.presentation import ProfileSection, Viewer
from bot.games.transaction import GameTransaction
from bot.i18n.translation import N_, pgettext
from bot.messaging.updater import MessageUpdater
from bot.repositories.countdown.attributes import AttributeUse, record_attributes
from bot.repositories.games import GameRepository, MessageLocation
from bot.ui.markdown import escape_markdown
from cogs.countdown.game_type import (
    SUMMARY_SLOT,
    CountdownGame,
    build_render_context,
    can_post_to_channel,
    get_public_language,
)
from cogs.countdown.help import HELP_TOPIC
from cogs.countdown.jobs import enqueue_notifications
from cogs.countdown.rating import load_result
from cogs.countdown.screens.profile import build_profile_section, format_player_result
from cogs.countdown.screens.public.game_summary import render_summary_screen
from cogs.countdown.text.error_messages import format_violation
from cogs.countdown.text.name_formatter import NameFormatter
from cogs.countdown.text.vocabulary import localize_names
from engine.countdown.mechanics.text_validation import compute_name_key
from engine.countdown.model import events
from engine.countdown.model.commands import EraseText
from engine.countdown.model.enums import Phase
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.state import CountdownState
from engine.countdown.personal_data import export_project, list_authored_text
from engine.countdown.rules import RULES
from engine.game import Command, ErasePlayer, Event, RuleViolationError

_SUMMARY_EVENT_TYPES = (
    events.Joined,
    events.PreGameBegan,
    events.MainPhaseBegan,
    events.Dissolved,
    events.Ended,
    events.Reseated,
    events.SeatVacated,
    events.SeatOfferChanged,
    events.TextChanged,
)


@dataclass(eq=False, kw_only=True)
class CountdownAdapter(GameAdapter[CountdownState]):
    """Countdown's hooks into the runtime and the shared features."""

    rules = RULES
    preloaded_packages = ("engine.countdown", "cogs.countdown", "bot.charts")
    title = "Countdown"
    display_order = 20
    start_command = "countdown create"
    help_topic = HELP_TOPIC
    retention_days = 365
    """A year, because new games suggest the attributes of earlier ones."""
    records_results = is_rated = has_profile = True
    rating_hint = N_(
        "A rating needs a completed game in which you and another person keep your seats and "
        "play at least half the turns. Find one: `/countdown list`."
    )

    client: discord.Client
    shard_tracker: ShardTracker
    message_updater: MessageUpdater

    def format_violation(self, violation: RuleViolationError, game: CountdownGame) -> str:
        """Return the player-facing message for a rejected command."""
        return format_violation(
            violation, NameFormatter(localize_names(game.state.board), escape_markdown)
        )

    def before_save(self, transaction: GameTransaction[CountdownState]) -> None:
        """Free vacated seats, link former players, enqueue jobs and record attribute usage."""
        public_state, game = transaction.state.board, transaction.game
        for event in transaction.events:
            if isinstance(event, events.Left | events.SeatVacated):
                transaction.assign_seat(event.seat, None)
            elif isinstance(event, events.PlayerReleased):
                # The link lets export and erasure find their text, and bars them from other seats.
                transaction.assign_seat(event.key, game.participants.get(event.seat))
        if public_state.options.practice:
            return
        enqueue_notifications(transaction)
        renaming_event_types = (events.MainPhaseBegan, events.TextChanged)
        if public_state.turn and any(
            isinstance(event, renaming_event_types) for event in transaction.events
        ):
            uses = _list_attribute_uses(public_state)
            transaction.add_write(
                partial(record_attributes, guild_id=game.guild_id, game_id=game.id, uses=uses)
            )

    def after_save(self, game: CountdownGame, events: Sequence[Event]) -> None:
        """Update the game summary during sign-up, or after an event that it displays."""
        is_signup_open = game.state.board.phase is Phase.SIGN_UP
        if is_signup_open or any(isinstance(event, _SUMMARY_EVENT_TYPES) for event in events):
            self.update_summary_message(game)

    def on_recovered(self, game: CountdownGame) -> None:
        """Update the summary of a recovered game that is still in sign-up."""
        if game.state.board.phase is Phase.SIGN_UP:
            self.update_summary_message(game)

    def on_external_change(self, game: CountdownGame) -> None:
        """Update the summary after a change that this process did not observe."""
        self.update_summary_message(game)

    def get_option_names(self) -> dict[str, str]:
        """Return the translated option names of `/countdown create`."""
        return {
            "hour": pgettext("option name", "hour"),
            "length": pgettext("option name", "length"),
            "time_zone": pgettext("option name", "time_zone"),
            "turn_minutes": pgettext("option name", "turn_minutes"),
        }

    def export_player_data(self, state: CountdownState, seat: int) -> dict[str, Any]:
        """Return the text that the user of `seat` wrote, and their project if they have one."""
        data = {"written": list_authored_text(state, None if seat == CREATOR_SEAT else seat)}
        if project := export_project(state, seat):
            data["project"] = project
        return data

    def build_erasure_command(self, seat: int) -> Command:
        """Return the command that erases the creator's text, or a player's text and control."""
        return EraseText() if seat == CREATOR_SEAT else ErasePlayer(seat=seat)

    async def compute_result(self, game: CountdownGame, repository: GameRepository) -> GameResult:
        """Return the result of `game`, based on its final standings."""
        return await load_result(repository, game.id, game.state)

    def format_player_result(self, result: PlayerResult) -> str:
        """Return the final rank and the domain in `result`."""
        return format_player_result(result)

    async def load_profile_section(
        self, viewer: Viewer, user_id: int, history: PlayerHistory | None
    ) -> ProfileSection | None:
        """Return the wins in `history`, in total and by domain."""
        return build_profile_section(history.stats) if history else None

    def update_summary_message(self, game: CountdownGame) -> None:
        """Schedule an update of the game's public summary in its current channel.

        Do nothing for a practice game, or if the bot cannot post there.
        """
        if game.state.board.options.practice or not can_post_to_channel(
            self.client, self.shard_tracker, game
        ):
            return
        if (
            SUMMARY_SLOT not in game.locations
            or game.locations[SUMMARY_SLOT].channel_id != game.channel_id
        ):
            game.locations[SUMMARY_SLOT] = MessageLocation(game.channel_id)
            game.live_messages.pop(SUMMARY_SLOT, None)
        if SUMMARY_SLOT not in game.live_messages:
            game.live_messages[SUMMARY_SLOT] = LiveMessage(
                game,
                SUMMARY_SLOT,
                lambda: render_summary_screen(build_render_context(game)),
                game.language,
                is_public=True,
            )
        summary = game.live_messages[SUMMARY_SLOT]
        summary.language = get_public_language(game)
        self.message_updater.schedule_update(summary)


def _list_attribute_uses(public_state: PublicState) -> list[AttributeUse]:
    """List each suggested or used attribute with whether it was used and its backer count."""
    backer_counts = {
        compute_name_key(candidate.name): candidate.suggested_by + candidate.votes
        for candidate in public_state.tally
    }
    used_names = {
        compute_name_key(attribute.name): attribute.name for attribute in public_state.attributes
    }
    names = {
        compute_name_key(candidate.name): candidate.name for candidate in public_state.tally
    } | used_names
    return [
        AttributeUse(key, name, key in used_names, backer_counts.get(key, 0))
        for key, name in names.items()
    ]
