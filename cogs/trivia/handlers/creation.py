"""Handlers that create a trivia game: a lobby, a rematch or solo practice."""

import secrets
from dataclasses import dataclass, field, replace
from functools import partial

import discord
from discord import ButtonStyle

from bot.core.clock import Clock
from bot.core.errors import StaleComponentError, UserFacingError
from bot.core.keyed_locks import KeyedLocks
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import can_start_game, is_host, require_can_start_game
from bot.interactions.quotas import HOSTED_GAMES, PRACTICE_GAMES
from bot.messaging.updater import MessageUpdater
from bot.question_bank.service import QuestionService
from bot.ui.components import (
    build_action_row,
    build_button,
    build_container_screen,
    build_link_button,
    build_text,
)
from bot.ui.markdown import build_jump_url
from cogs.trivia import routes
from cogs.trivia.game_type import TriviaGame
from cogs.trivia.handlers.base import TriviaCog
from cogs.trivia.live_messages.panel_locator import PanelLocator
from cogs.trivia.question_loader import select_game_questions
from cogs.trivia.table_setup import TableSetup, build_rematch_setup
from cogs.trivia.threads import ThreadCreator
from engine.strength import Strength
from engine.trivia.model.commands import Begin
from engine.trivia.model.question import QuestionFilter
from engine.trivia.model.state import TriviaState
from engine.trivia.model.tuning import BalanceConfig
from engine.trivia.rules import create_game

_PRACTICE_STRENGTHS = (Strength.EASY, Strength.EASY, Strength.MEDIUM)


@dataclass(eq=False, kw_only=True)
class TriviaCreationCog(TriviaCog):
    """Creates trivia games, at most one per channel."""

    client: discord.Client
    clock: Clock
    message_updater: MessageUpdater
    question_service: QuestionService
    panel_locator: PanelLocator
    thread_creator: ThreadCreator
    _locks: KeyedLocks = field(init=False, default_factory=KeyedLocks)
    """By guild ID, or by (guild ID, user ID)."""

    async def open_lobby(self, ctx: InteractionContext, setup: TableSetup | None = None) -> None:
        """Create a game in the interaction's channel and post its lobby.

        If the channel already has a game, tell the user instead.
        """
        game = await self._create_game(ctx, ctx.channel_id, setup or TableSetup())
        if game:
            await self._post_board(ctx, game)

    async def _post_board(self, ctx: InteractionContext, game: TriviaGame) -> None:
        """Load the lobby options and respond with the game's live message as a new message."""
        await self.trivia.board_updater.load_lobby_options(game)
        await self.message_updater.respond_with_new_message(
            ctx, self.trivia.board_updater.get_live_message(game)
        )

    @routes.REPLACE.handler
    async def replace_game(self, ctx: InteractionContext, game_id: int) -> None:
        """Stop game `game_id` and open a new lobby in this channel; require a host."""
        require_can_start_game(self.client, ctx, self.trivia.rules.name, 0)
        if not is_host(ctx):
            raise UserFacingError(_("Ask a moderator to do that."))
        if any(game_row.id == game_id for game_row in await self.list_guild_games(ctx)):
            await self.game_service.stop_game(game_id)
        await self.open_lobby(ctx)

    @routes.REMATCH.handler
    async def start_rematch(self, ctx: InteractionContext, game_id: int) -> None:
        """Open a lobby with the settings of game `game_id` and its rivals who are in no other game.

        A solo game's rematch is a practice game, on that quota, if the user may not host.
        """
        previous_game = await self.get_game(ctx, game_id)
        if not previous_game.state.is_over:
            raise StaleComponentError
        setup = build_rematch_setup(previous_game, ctx.participant, self.clock.now())
        free_participants = [
            participant
            for participant in setup.participants
            if participant.user_id == ctx.user_id
            or not await self.list_guild_games(ctx, participant.user_id)
        ]
        setup = replace(setup, participants=free_participants)
        was_solo = len(setup.computer_strengths) + 1 == len(previous_game.state.seats)
        if not was_solo or can_start_game(ctx, self.trivia.rules.name):
            await self.open_lobby(ctx, setup)
            return
        # Otherwise any member could use up the guild's hosted games by way of practice.
        async with self._locks.get_lock((ctx.require_guild_id(), ctx.user_id)):
            await self._require_can_start(ctx, setup, is_practice=True)
            ctx.consume_quota(PRACTICE_GAMES)
            game = await self._create_game(ctx, ctx.channel_id, setup, is_practice=True)
        if game:
            await self._post_board(ctx, game)

    @routes.START_PRACTICE.handler
    async def start_practice(self, ctx: InteractionContext) -> None:
        """Start a practice game against three computer players, skipping the lobby.

        It uses a new thread if possible, so that the channel stays free.
        """
        setup = TableSetup(participants=[ctx.participant], computer_strengths=_PRACTICE_STRENGTHS)
        # Everything that can refuse the game comes before its thread, and a double click waits.
        async with self._locks.get_lock((ctx.require_guild_id(), ctx.user_id)):
            await self._require_can_start(ctx, setup, is_practice=True)
            # A new thread posts a notice in its channel.
            if ctx.channel_id in self.panel_locator.collect_channel_ids(ctx.require_guild_id()):
                raise UserFacingError(
                    _("A game is being played here. Practise in another channel, or when it ends.")
                )
            ctx.consume_quota(PRACTICE_GAMES)
            thread_id = await self._create_practice_thread(ctx)
            game = await self._create_game(
                ctx,
                thread_id or ctx.channel_id,
                setup,
                is_practice=True,
            )
        if game is None:
            return
        if not thread_id:
            # Post the board first, so that it does not scroll the panel out of view.
            await self._post_board(ctx, game)
        await self.game_service.apply_command(
            game, Begin(batch=await select_game_questions(self.question_service, game))
        )
        if thread_id:
            invitation = _("Your practice game has begun. Press **Play** there.")
            await ctx.send_ephemeral(
                build_container_screen(
                    build_text(invitation),
                    build_action_row(
                        build_link_button(_("Open it"), build_jump_url(game.guild_id, thread_id))
                    ),
                )
            )
        else:
            await self.trivia.panel_updater.show_panel(ctx, game, 0)

    async def _create_practice_thread(self, ctx: InteractionContext) -> int | None:
        """Try to create a practice thread; return its ID, or None if that is not possible."""
        if not self.thread_creator.can_create_thread(ctx.channel_id):
            return None
        # No user's name: the thread outlives the game's record, which erasure needs.
        return await self.thread_creator.try_create_thread(ctx.channel_id, _("Practice game"))

    async def _require_can_start(
        self, ctx: InteractionContext, setup: TableSetup, *, is_practice: bool
    ) -> None:
        """Raise if permissions, the game limit or, for practice, another game forbid a start."""
        list_games = partial(
            self.game_repository.list_active_games, guild_id=ctx.require_guild_id()
        )
        game_count = await self.game_service.count_limited_games(
            ctx.require_guild_id(), is_practice=is_practice
        )
        require_can_start_game(
            self.client,
            ctx,
            self.trivia.rules.name,
            game_count,
            practice=is_practice,
            is_own_rematch=setup.is_own_rematch,
        )
        if not is_practice:
            return
        # A host may practice beside the games that they host.
        for game_row in await list_games(
            kind=self.trivia.rules.name, user_id=ctx.user_id, is_practice=is_host(ctx) or None
        ):
            template = _("You are already in a game, in {channel}. Finish or stop that one first.")
            raise UserFacingError(template.format(channel=f"<#{game_row.channel_id}>"))

    async def _create_game(
        self,
        ctx: InteractionContext,
        channel_id: int,
        setup: TableSetup,
        *,
        is_practice: bool = False,
    ) -> TriviaGame | None:
        """Create and return a game; if `channel_id` has one, tell the user and return None.

        A hosted game consumes the user's quota, and stops any practice game in the channel. The
        caller checks whether a practice game may start.
        """
        guild_id = ctx.require_guild_id()
        async with self._locks.get_lock(guild_id):
            if not is_practice:
                await self._require_can_start(ctx, setup, is_practice=False)
                ctx.consume_quota(HOSTED_GAMES)
                await self.stop_channel_practice(ctx)
            game_rows = await self.list_guild_games(ctx)
            existing_game = next(
                (game_row for game_row in game_rows if game_row.channel_id == channel_id), None
            )
            if existing_game is None:
                return await self.game_service.create_game(
                    self.trivia,
                    self._create_initial_state(ctx, setup),
                    guild_id=guild_id,
                    channel_id=channel_id,
                    language=ctx.language if is_practice else ctx.guild_language,
                    creator=ctx.participant,
                    initialize=setup.seat_players,
                    is_practice=is_practice,
                )
        button_row = build_action_row(
            build_button(_("Show it"), routes.MOVE(existing_game.id)),
            build_button(
                _("Stop it and start anew"), routes.REPLACE(existing_game.id), ButtonStyle.danger
            ),
        )
        await ctx.send_ephemeral(
            build_container_screen(
                build_text(_("This channel already has a game.")),
                button_row if is_host(ctx) else None,
            )
        )
        return None

    def _create_initial_state(self, ctx: InteractionContext, setup: TableSetup) -> TriviaState:
        """Create a randomly seeded state from `setup`, defaulting to the guild's settings."""
        guild_settings = ctx.guild_settings
        duel_seconds = setup.duel_seconds or guild_settings.duel_seconds
        balance_config = BalanceConfig(duel_time=duel_seconds) if duel_seconds else BalanceConfig()
        available_categories = self.question_service.list_categories()
        default_filter = QuestionFilter(
            categories=tuple(
                category
                for category in guild_settings.categories
                if category in available_categories
            )
        )
        return create_game(
            secrets.randbits(62),
            self.clock.now(),
            balance_config,
            setup.question_filter or default_filter,
        )
