"""The hooks of an attempt at the daily quiz."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from bot.core.errors import StaleComponentError
from bot.games.adapter import GameAdapter
from bot.games.game import CREATOR_SEAT
from bot.games.live_message import LiveMessage
from bot.games.player_stats import PlayerHistory
from bot.games.presentation import ProfileSection, Viewer
from bot.games.transaction import GameTransaction
from bot.i18n.translation import N_
from bot.interactions.context import InteractionContext
from bot.messaging.updater import MessageUpdater
from bot.repositories.daily import DailyRepository
from cogs.daily.calendars import RETENTION_DAYS
from cogs.daily.help import HELP_TOPIC
from cogs.daily.leaderboards import DailyLeaderboards
from cogs.daily.question_screens import Attempt, render_attempt_screen
from engine.daily.attempt import ATTEMPT_RULES, AttemptState
from engine.game import Command, ErasePlayer, Event, RuleViolationError

_SCREEN_SLOT = "screen"


@dataclass(eq=False, kw_only=True)
class DailyAdapter(GameAdapter[AttemptState]):
    """An attempt's only participant is its creator, who plays it in one ephemeral message."""

    repository: DailyRepository
    leaderboards: DailyLeaderboards
    message_updater: MessageUpdater

    rules = ATTEMPT_RULES
    is_real_time = True
    counts_toward_game_limit = False
    title = N_("Daily quiz")
    display_order = 40
    start_command = "daily"
    help_topic = HELP_TOPIC
    rating_hint = N_("Play today's five questions with `/daily`.")
    has_profile = True

    def __post_init__(self) -> None:
        self.set_leaderboard_source(self.leaderboards)

    def format_violation(self, violation: RuleViolationError, game: Attempt) -> str:
        """Explain `violation`, which only an outdated control can cause."""
        return str(StaleComponentError())

    def is_forfeit_due(self, state: AttemptState, now: float) -> bool:
        """Return True if a tick at `now` would leave a question unanswered."""
        return state.deadline is not None and state.deadline <= now

    def before_save(self, transaction: GameTransaction[AttemptState]) -> None:
        """Store the score in the transaction that ends the attempt."""
        game = transaction.game
        if transaction.ends_game and (player := game.participants.get(CREATOR_SEAT)):
            transaction.add_write(
                partial(
                    self.repository.save_score,
                    guild_id=game.guild_id,
                    game_id=game.id,
                    user_id=player.user_id,
                    score=transaction.state.compute_score(),
                )
            )

    def after_save(self, game: Attempt, events: Sequence[Event]) -> None:
        """Redraw the player's screen after a timeout. Handlers respond to all other changes."""
        state = game.state
        if state.shown_at is None and state.answers and state.answers[-1].pick is None:
            self.on_recovered(game)

    def on_recovered(self, game: Attempt) -> None:
        """Redraw the player's screen, if its interaction token is still valid."""
        if live_message := game.live_messages.get(_SCREEN_SLOT):
            self.message_updater.schedule_update(live_message)

    async def show_attempt(self, ctx: InteractionContext, attempt: Attempt) -> None:
        """Respond with the current screen of `attempt`, and keep that message current."""
        live_message = attempt.live_messages.setdefault(
            _SCREEN_SLOT,
            LiveMessage(
                attempt, _SCREEN_SLOT, partial(render_attempt_screen, attempt), ctx.language
            ),
        )
        live_message.language = ctx.language
        await self.message_updater.respond_with_update(ctx, live_message)

    @property
    def retention_days(self) -> int:
        """The retention period of an attempt and its entry in the ranking."""
        return RETENTION_DAYS

    def export_player_data(self, state: AttemptState, seat: int) -> dict[str, Any]:
        """Return the attempt's date, and the outcome of each closed question."""
        answers = [
            {
                "question": question.id,
                "pick": answer.pick,
                "right": answer.is_correct,
                "seconds": answer.seconds,
            }
            for question, answer in zip(state.quiz.questions, state.answers, strict=False)
        ]
        return {"written": [], "date": date.fromordinal(state.day).isoformat(), "answers": answers}

    def build_erasure_command(self, seat: int) -> Command:
        """Return the command that ends the attempt."""
        return ErasePlayer(seat=seat)

    async def load_profile_section(
        self, viewer: Viewer, user_id: int, history: PlayerHistory | None
    ) -> ProfileSection | None:
        """Return the streak and totals of `user_id`."""
        return await self.leaderboards.load_profile_section(viewer, user_id)
