"""Handlers for a game's creator and the guild's moderators, usable from any channel."""

from dataclasses import dataclass

import discord

from bot.core.errors import GameNotFoundError, StaleComponentError, UserFacingError
from bot.games.serialization import GameDeserializationError
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import (
    is_moderator,
    require_allowed_channel,
    require_bot_permissions,
    require_moderator,
)
from bot.interactions.route import parse_argument
from bot.messaging.updater import MessageUpdater
from bot.repositories.games import MessageLocation
from bot.ui.components import build_text_screen
from cogs.countdown import routes
from cogs.countdown.game_type import DELETED_CHANNEL_SLOT, THREAD_SLOT
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.handlers.context import CountdownContext
from cogs.countdown.jobs import CREATE_THREAD_JOB
from cogs.countdown.routes import Tab
from cogs.countdown.screens.announcements import format_extension, format_resumption
from cogs.countdown.screens.moderation.management import (
    build_description_modal,
    render_end_confirmation_screen,
    render_moderation_screen,
)
from cogs.countdown.screens.moderation.name_removal import render_removable_names_screen
from engine.countdown.model import commands
from engine.countdown.model.enums import Phase
from engine.countdown.model.state import CountdownState


async def show_moderation_screen(game_context: CountdownContext) -> None:
    """Show the game's management controls; require its creator or a moderator."""
    game_context.require_manager()
    game, has_moderator_rights = game_context.game, is_moderator(game_context.ctx)
    await game_context.show_screen(
        render_moderation_screen(
            game_context.build_render_context(),
            inactive_turns={
                seat: private_state.inactive_turns
                for seat, private_state in game.state.private_states.items()
            },
            report_count=await game_context.messages.count_reports(game.id)
            if has_moderator_rights
            else 0,
            is_moderator=has_moderator_rights,
            is_creator=game_context.is_creator,
            can_end=_can_end_game(game_context) and not game_context.game.state.is_over,
        )
    )


def _can_end_game(game_context: CountdownContext) -> bool:
    """Return True for a moderator, or for the creator during sign-up or practice."""
    public_state = game_context.game.state.board
    is_practice_or_signup = public_state.options.practice or public_state.phase is Phase.SIGN_UP
    return is_moderator(game_context.ctx) or (game_context.is_creator and is_practice_or_signup)


@dataclass(eq=False, kw_only=True)
class ModerationCog(CountdownCog):
    """Handles starting, pausing, extending, moving and ending games."""

    message_updater: MessageUpdater

    @routes.MANAGE.handler
    async def show_game_controls(self, ctx: InteractionContext, game_id: int = 0) -> None:
        """Show the controls of `game_id`, or of the selected game if it is 0.

        For a game that cannot be deserialized, offer a moderator to end it.
        """
        game_id = game_id or parse_argument(int, ctx.selected_value)
        try:
            await show_moderation_screen(await self.load_game_context(ctx, game_id))
        except GameDeserializationError:
            require_moderator(ctx)
            await ctx.show_screen(render_end_confirmation_screen(game_id))

    @routes.START.handler
    async def start_game(self, ctx: InteractionContext, game_id: int) -> None:
        """End sign-up early; require the game's creator or a moderator."""
        game_context = await self.load_game_context(ctx, game_id)
        if not game_context.can_manage:
            raise UserFacingError(_("Only the game's creator or a moderator can start it."))
        await game_context.try_command(commands.Start())
        await game_context.show_tab(Tab.HOME)

    @routes.OPEN_DESCRIPTION_MODAL.handler
    async def open_description_modal(
        self, ctx: InteractionContext, game_id: int, index: int = -1
    ) -> None:
        """Open the description modal of attribute `index`, or of the selected one if -1."""
        game_context = await self._load_creator_context(ctx, game_id)
        index = parse_argument(int, ctx.selected_value) if index < 0 else index
        if not 0 <= index < len(game_context.game.state.board.attributes):
            raise StaleComponentError
        form_input = await game_context.load_rejected_input(f"describe {index}")
        await ctx.send_modal(
            build_description_modal(game_context.build_render_context(), index, form_input)
        )

    @routes.SUBMIT_DESCRIPTION_MODAL.handler
    async def submit_description_modal(
        self, ctx: InteractionContext, game_id: int, index: int
    ) -> None:
        """Store the submitted description of attribute `index`."""
        game_context = await self._load_creator_context(ctx, game_id)
        topic = f"describe {index}"
        command = commands.DescribeAttribute(
            attribute=index, description=ctx.get_text_input("description")
        )
        retry_custom_id = routes.OPEN_DESCRIPTION_MODAL(game_id, index)
        if await game_context.try_modal_command(
            command, topic, retry_custom_id, _("It shows under About.")
        ):
            await show_moderation_screen(game_context)

    @routes.PAUSE.handler
    async def set_paused(self, ctx: InteractionContext, game_id: int, paused: bool) -> None:
        """Pause or resume the game."""
        game_context = await self.load_moderator_context(ctx, game_id)
        previous_deadline = game_context.game.state.board.due
        if paused:
            await game_context.try_command(commands.Pause())
        elif await game_context.try_command(commands.Resume()):
            is_moved = game_context.game.state.board.due != previous_deadline
            game_context.set_success_notice(format_resumption(is_moved))
        await show_moderation_screen(game_context)

    @routes.EXTEND.handler
    async def extend_turn(self, ctx: InteractionContext, game_id: int, turn: int) -> None:
        """Extend `turn` by the selected number of seconds; 0 means one turn length."""
        game_context = await self.load_moderator_context(ctx, game_id)
        command = commands.Extend(
            turn=turn, seconds=parse_argument(int, ctx.selected_value) or None
        )
        previous_deadline = game_context.game.state.board.due
        if await game_context.try_command(command):
            game_context.set_success_notice(
                format_extension(previous_deadline, game_context.game.state.board.due)
            )
        await show_moderation_screen(game_context)

    @routes.MOVE.handler
    async def move_game(self, ctx: InteractionContext, game_id: int) -> None:
        """Move the game's announcements, summary and thread to the interaction's channel."""
        game_context = await self.load_moderator_context(ctx, game_id)
        require_bot_permissions(self.client, ctx)
        game = game_context.game

        def apply_channel_change(transaction: GameTransaction[CountdownState]) -> None:
            """Set the channel and, in a running non-practice game, enqueue thread creation."""
            transaction.set_channel(ctx.channel_id)
            public_state = transaction.state.board
            if (
                public_state.phase in (Phase.PRE_GAME, Phase.MAIN)
                and not public_state.options.practice
            ):
                transaction.enqueue_job(CREATE_THREAD_JOB)

        if game.channel_id != ctx.channel_id:
            require_allowed_channel(ctx)
            await self.message_updater.save_location(game, THREAD_SLOT, None)
            await self.game_service.run_transaction(game, apply_channel_change)
        self.countdown.update_summary_message(game)
        game_context.set_success_notice(_("The game's news will be posted in this channel."))
        await show_moderation_screen(game_context)

    @routes.CONFIRM_END.handler
    async def confirm_end_game(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the confirmation screen for ending the game."""
        if not _can_end_game(await self.load_game_context(ctx, game_id)):
            require_moderator(ctx)
        await ctx.show_screen(render_end_confirmation_screen(game_id))

    @routes.END.handler
    async def end_game(self, ctx: InteractionContext, game_id: int) -> None:
        """End the game with no winner."""
        if is_moderator(ctx):
            # Check only the database row, so that a corrupt game can be ended too.
            if all(
                game_row.id != game_id
                for game_row in await self.list_active_games(ctx.require_guild_id())
            ):
                raise GameNotFoundError
        elif not _can_end_game(await self.load_game_context(ctx, game_id)):
            require_moderator(ctx)
        await self.game_service.stop_game(game_id)
        await ctx.show_screen(build_text_screen(_("The game has been ended.")))

    @routes.SHOW_NAMES.handler
    async def show_removable_names(
        self, ctx: InteractionContext, game_id: int, page: int = 0
    ) -> None:
        """Show one page of the player-written names that a moderator can remove."""
        game_context = await self.load_moderator_context(ctx, game_id)
        await game_context.show_screen(
            render_removable_names_screen(game_context.build_render_context(page))
        )

    @routes.REMOVE_NAME.handler
    async def remove_name(self, ctx: InteractionContext, game_id: int, page: int) -> None:
        """Replace the selected player-written name with a neutral one."""
        game_context = await self.load_moderator_context(ctx, game_id)
        subject, _colon, subject_id = ctx.selected_value.partition(":")
        command = commands.RemoveName(
            subject=parse_argument(commands.Subject, subject), id=parse_argument(int, subject_id)
        )
        await game_context.try_command(command, _("The name is removed."))
        await game_context.show_screen(
            render_removable_names_screen(game_context.build_render_context(page))
        )

    @CountdownCog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        """Clear the stored locations that refer to the deleted channel."""
        await self._handle_channel_deletion(channel.guild.id, channel.id)

    @CountdownCog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        """Clear the stored locations that refer to the deleted thread."""
        await self._handle_channel_deletion(event.guild_id, event.thread_id, event.parent_id)

    async def _handle_channel_deletion(
        self, guild_id: int, deleted_id: int, parent_id: int | None = None
    ) -> None:
        """Record a game's deleted channel, clear its thread and update its summary message."""
        affected_rows = [
            game_row
            for game_row in await self.list_active_games(guild_id)
            if game_row.channel_id in (deleted_id, parent_id)
        ]
        for game in await self.load_readable_games(affected_rows):
            if game.channel_id == deleted_id:
                await self.message_updater.save_location(
                    game, DELETED_CHANNEL_SLOT, MessageLocation(deleted_id)
                )
            if game.channel_id == deleted_id or game.locations.get(THREAD_SLOT) == MessageLocation(
                deleted_id
            ):
                await self.message_updater.save_location(game, THREAD_SLOT, None)
                self.countdown.update_summary_message(game)

    async def _load_creator_context(
        self, ctx: InteractionContext, game_id: int
    ) -> CountdownContext:
        """Load the game context; raise UserFacingError unless the user created the game."""
        game_context = await self.load_game_context(ctx, game_id)
        if not game_context.is_creator:
            raise UserFacingError(_("Only the game's creator can describe its attributes."))
        return game_context
