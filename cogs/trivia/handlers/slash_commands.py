"""The `/trivia` slash commands: start, stop, move and unseat."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass

import discord
from discord import app_commands

from bot.cog import Interaction
from bot.core.errors import GameNotFoundError, UserFacingError
from bot.games.game import CREATOR_SEAT
from bot.games.serialization import GameDeserializationError
from bot.games.tick_scheduler import TickScheduler
from bot.games.transaction import GameTransaction
from bot.i18n.translation import N_, _, use_language
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import (
    is_host,
    require_allowed_channel,
    require_bot_permissions,
    require_host,
)
from bot.interactions.route import Route, parse_argument
from bot.messaging.updater import MessageUpdater
from bot.repositories.games import ActiveGameRow
from bot.ui.components import (
    MAX_OPTIONS,
    build_action_row,
    build_container_screen,
    build_option,
    build_select,
    build_text,
    build_text_screen,
)
from bot.ui.screen import Component
from cogs.trivia import routes
from cogs.trivia.adapter import MOVED_NOTICE_JOB
from cogs.trivia.game_type import (
    ACCESS_PAUSE_REASONS,
    ARENA_SLOT_PREFIX,
    BOARD_SLOT,
    format_seat_name,
    get_arena_slot,
)
from cogs.trivia.handlers.base import TriviaCog
from cogs.trivia.handlers.creation import TriviaCreationCog
from cogs.trivia.screens.board import render_moved_screen
from engine.trivia.model.commands import HandOver, Resume
from engine.trivia.model.state import TriviaState

_MOVED_NOTICE_DELAY_SECONDS = 1
"""Lets the new board be posted, and an edit of the old one that is in flight arrive."""


@dataclass(eq=False, kw_only=True)
class TriviaCommandsCog(TriviaCog):
    """Handles the `/trivia` command group."""

    group = app_commands.Group(
        name="trivia", description=N_("Play Singularity, a live trivia game"), guild_only=True
    )

    client: discord.Client
    tick_scheduler: TickScheduler
    message_updater: MessageUpdater
    creation_cog: TriviaCreationCog

    @group.command(name="start", description=N_("Open a lobby in this channel"))
    async def run_start_command(self, interaction: Interaction) -> None:
        """Handle `/trivia start`: open a lobby in this channel."""
        await self.creation_cog.open_lobby(InteractionContext.from_interaction(interaction))

    @group.command(name="stop", description=N_("End a game, from anywhere in the server"))
    async def run_stop_command(self, interaction: Interaction) -> None:
        """Handle `/trivia stop`: end a game, asking which if that is ambiguous."""
        await self._run_or_select_game(
            InteractionContext.from_interaction(interaction), routes.STOP, self.stop_selected_game
        )

    @group.command(name="move", description=N_("Bring a game and its board to this channel"))
    async def run_move_command(self, interaction: Interaction) -> None:
        """Handle `/trivia move`: move a game here, asking which if that is ambiguous."""
        await self._run_or_select_game(
            InteractionContext.from_interaction(interaction), routes.MOVE, self.move_selected_game
        )

    @group.command(name="unseat", description=N_("Give a disruptive player's seat to the computer"))
    @app_commands.describe(player=N_("Whose seat"))
    async def unseat_player(self, interaction: Interaction, player: discord.User) -> None:
        """Handle `/trivia unseat`: give the seat of `player` to the computer permanently.

        In a lobby, the seat is removed instead.
        """
        ctx = InteractionContext.from_interaction(interaction)
        require_host(ctx)
        for game_row in await self.list_guild_games(ctx, player.id):
            game = await self.get_game(ctx, game_row.id)
            if (seat := game.find_seat(player.id)) is not None:
                confirmation = _("{name} no longer plays in this game.").format(
                    name=format_seat_name(game, seat)
                )
                await self.game_service.apply_command(game, HandOver(seat=seat))
                await ctx.send_ephemeral(build_text_screen(confirmation))
                return
        raise UserFacingError(_("That member has no seat in a trivia game here."))

    @routes.STOP.handler
    async def stop_selected_game(self, ctx: InteractionContext, game_id: int = 0) -> None:
        """Stop game `game_id`, or the selected game if it is 0."""
        game_row = await self._get_manageable_game(ctx, game_id)
        await self.game_service.stop_game(game_row.id)
        template = _("The game in {channel} is stopped.")
        await ctx.show_screen(
            build_text_screen(template.format(channel=f"<#{game_row.channel_id}>"))
        )

    @routes.MOVE.handler
    async def move_selected_game(self, ctx: InteractionContext, game_id: int = 0) -> None:
        """Move game `game_id`, or the selected game if it is 0, here and resume it.

        Requires a host. Stops a practice game in this channel, posts a new board, and replaces the
        old messages with a notice.
        """
        require_host(ctx)
        require_bot_permissions(self.client, ctx)
        game = await self.get_game(ctx, (await self._get_manageable_game(ctx, game_id)).id)
        is_new_channel = game.channel_id != ctx.channel_id
        if is_new_channel:
            require_allowed_channel(ctx)
        await self.stop_channel_practice(ctx, except_game_id=game.id)
        game_rows = await self.list_guild_games(ctx)
        if any(
            game_row.channel_id == ctx.channel_id and game_row.id != game.id
            for game_row in game_rows
        ):
            raise UserFacingError(_("This channel already has a game."))
        # The board must have no location until the response below, or an update would post a
        # duplicate.
        board = self.trivia.board_updater.get_live_message(game)
        replaced_slots = [BOARD_SLOT]
        if is_new_channel:
            replaced_slots += [get_arena_slot(duel.id) for duel in game.state.duels]
        replaced_locations = [
            location
            for slot in replaced_slots
            if (location := game.locations.get(slot)) and location.message_id
        ]
        # Where the bot has lost access, only an interaction token can still edit the old board.
        inaccessible_board = copy(board) if game.state.paused in ACCESS_PAUSE_REASONS else None
        if is_new_channel:
            for slot in list(game.locations):
                if slot.startswith(ARENA_SLOT_PREFIX):
                    game.live_messages.pop(slot, None)
                await self.message_updater.save_location(game, slot, None)

        def apply_channel_change(transaction: GameTransaction[TriviaState]) -> None:
            """Move and resume the game, and enqueue a moved notice for each replaced message."""
            transaction.set_channel(ctx.channel_id)
            transaction.apply_command(Resume())
            for location in replaced_locations:
                transaction.enqueue_job(
                    MOVED_NOTICE_JOB,
                    due=transaction.now + _MOVED_NOTICE_DELAY_SECONDS,
                    channel_id=location.channel_id,
                    message_id=location.message_id,
                )

        await self.game_service.run_transaction(game, apply_channel_change)
        await self.trivia.board_updater.load_lobby_options(game)
        await self.message_updater.respond_with_new_message(ctx, board)
        if inaccessible_board:
            with use_language(game.language):
                self.message_updater.retire_message(inaccessible_board, render_moved_screen(game))
        self.tick_scheduler.mark_interrupted(game)

    async def _list_manageable_games(self, ctx: InteractionContext) -> list[ActiveGameRow]:
        """Return all the guild's games for a host, otherwise those that the user created."""
        if is_host(ctx):
            return await self.list_guild_games(ctx)
        user_games = await self.list_guild_games(ctx, ctx.user_id)
        created_games = [
            game_row
            for game_row in user_games
            if (await self.get_game(ctx, game_row.id)).was_created_by(ctx.user_id)
        ]
        if not created_games:
            require_host(ctx)
        return created_games

    async def _get_manageable_game(self, ctx: InteractionContext, game_id: int) -> ActiveGameRow:
        """Return the row of `game_id`, or of the selected game if it is 0.

        Raise `GameNotFoundError` if it is not among the games that the user may manage.
        """
        game_id = game_id or parse_argument(int, ctx.selected_value)
        for game_row in await self._list_manageable_games(ctx):
            if game_row.id == game_id:
                return game_row
        raise GameNotFoundError

    async def _run_or_select_game(
        self,
        ctx: InteractionContext,
        route: Route,
        handler: Callable[[InteractionContext, int], Awaitable[None]],
    ) -> None:
        """Call `handler` for this channel's game or the only game; otherwise show a select."""
        games = await self._list_manageable_games(ctx)
        if not games:
            raise UserFacingError(_("No trivia game is running on this server."))
        if len(games) == 1 or games[0].channel_id == ctx.channel_id:
            await handler(ctx, games[0].id)
            return
        practice_rows = await self.game_repository.list_active_games(
            kind=self.trivia.rules.name, guild_id=ctx.require_guild_id(), is_practice=True
        )
        practice_ids = {game_row.id for game_row in practice_rows}
        # List games in deleted channels first; the others can be managed from their own channels.
        games.sort(
            key=lambda game: (
                self.client.get_channel(game.channel_id) is not None,
                game.id in practice_ids,
            )
        )
        options = [
            await self._build_game_option(ctx, game, is_practice=game.id in practice_ids)
            for game in games[:MAX_OPTIONS]
        ]
        await ctx.send_ephemeral(
            build_container_screen(
                build_text(_("Which game?")), build_action_row(build_select(route(), options))
            )
        )

    async def _build_game_option(
        self, ctx: InteractionContext, game_row: ActiveGameRow, *, is_practice: bool
    ) -> Component:
        """Build the option for a game, with the number and people that tell it from others."""
        label, names = self._format_game_location(game_row), []
        # A game that cannot be loaded must stay in the list, so that it can be stopped.
        with suppress(UserFacingError, GameDeserializationError):
            participants = (await self.get_game(ctx, game_row.id)).participants
            names = [participants[seat].name for seat in sorted(participants) if seat >= 0]
            if is_practice and (creator := participants.get(CREATOR_SEAT)):
                label = _("Practice: {name}").format(name=creator.name)
        number = _("Game {number}").format(number=game_row.id)
        description = f"{number} · {', '.join(names)}" if names else number
        return build_option(label, game_row.id, description)

    def _format_game_location(self, game_row: ActiveGameRow) -> str:
        """Format the game's channel name, or its number if the channel is not visible."""
        channel = self.client.get_channel(game_row.channel_id)
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            return f"#{channel.name}"
        return _("Game {number}, in a channel that I cannot see").format(number=game_row.id)
