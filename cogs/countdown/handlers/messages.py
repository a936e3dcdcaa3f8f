"""Handlers that send, read, mute and report private messages."""

from functools import partial

from bot.core.errors import StaleComponentError
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.route import parse_argument
from bot.repositories.countdown.messages import StoredMessage
from cogs.countdown import routes
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.handlers.context import CountdownContext
from cogs.countdown.jobs import ANNOUNCEMENT_JOB, AnnouncementKind
from cogs.countdown.routes import ReportResolution
from cogs.countdown.screens.diplomacy.messages import (
    MAX_MESSAGES_PER_PAGE,
    build_message_modal,
    render_conversation_screen,
    render_inbox_screen,
    render_mutes_screen,
    render_report_confirmation_screen,
    render_reports_screen,
)
from engine.countdown.mechanics.messages import build_conversation_key, parse_conversation_key
from engine.countdown.model import commands
from engine.countdown.model.limits import MAX_CONVERSATION_RECIPIENTS
from engine.countdown.model.state import CountdownState


async def show_inbox(game_context: CountdownContext, page: int = 0) -> None:
    """Show one `page` of the seated user's conversations, marking deleted ones read."""
    seat, game = game_context.seat, game_context.game
    unread_keys = list(game.state.private_states[seat].mailbox.unread_counts)
    latest_messages = await game_context.messages.list_conversations(
        game.id, game_context.ctx.user_id
    )
    for key in unread_keys:
        if key not in latest_messages:  # A moderator or an erasure deleted its messages.
            await game_context.try_command(commands.MarkRead(seat=seat, conversation=key))
    await game_context.show_screen(
        render_inbox_screen(game_context.build_render_context(page), latest_messages)
    )


class MessagesCog(CountdownCog):
    """Handles private messages between projects, and moderators' review of reported ones."""

    @routes.SHOW_INBOX.handler
    async def show_inbox_page(self, ctx: InteractionContext, game_id: int, page: int = 0) -> None:
        """Show one `page` of the player's conversations."""
        await show_inbox(await self.load_game_context(ctx, game_id), page)

    @routes.SHOW_CONVERSATION.handler
    async def show_conversation(
        self, ctx: InteractionContext, game_id: int, key: str, before_id: int = 0
    ) -> None:
        """Mark conversation `key` read, and show its messages before `before_id` (0: newest)."""
        await _show_conversation(await self.load_game_context(ctx, game_id), key, before_id)

    @routes.OPEN_MESSAGE_MODAL.handler
    async def open_message_modal(
        self, ctx: InteractionContext, game_id: int, key: str = ""
    ) -> None:
        """Open the modal for a message in conversation `key`, or to the selected seats."""
        game_context = await self.load_game_context(ctx, game_id)
        key = key or build_conversation_key([game_context.seat, *_parse_selected_seats(ctx)])
        _parse_other_seats(game_context, key)
        form_input = await game_context.load_rejected_input(f"message {key}")
        await ctx.send_modal(
            build_message_modal(game_context.build_render_context(), key, form_input)
        )

    @routes.SUBMIT_MESSAGE_MODAL.handler
    async def submit_message_modal(self, ctx: InteractionContext, game_id: int, key: str) -> None:
        """Send the submitted text to the other seats of conversation `key`."""
        game_context = await self.load_game_context(ctx, game_id)
        topic = f"message {key}"
        command = commands.SendMessage(
            seat=game_context.seat,
            to=_parse_other_seats(game_context, key),
            text=ctx.get_text_input("message"),
        )
        if await game_context.try_modal_command(
            command, topic, routes.OPEN_MESSAGE_MODAL(game_id, key), message_text=command.text
        ):
            await _show_conversation(game_context, key)

    @routes.SHOW_MUTES.handler
    async def show_mutes(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the select of muted projects."""
        game_context = await self.load_seated_context(ctx, game_id)
        await game_context.show_screen(render_mutes_screen(game_context.build_render_context()))

    @routes.SET_MUTES.handler
    async def set_mutes(self, ctx: InteractionContext, game_id: int) -> None:
        """Mute exactly the selected projects."""
        game_context = await self.load_game_context(ctx, game_id)
        await game_context.try_command(
            commands.SetMutedSeats(seat=game_context.seat, muted=_parse_selected_seats(ctx))
        )
        await game_context.show_screen(render_mutes_screen(game_context.build_render_context()))

    @routes.CONFIRM_REPORT.handler
    async def confirm_report(self, ctx: InteractionContext, game_id: int, key: str) -> None:
        """Show the confirmation for reporting the selected message of conversation `key`."""
        game_context = await self.load_seated_context(ctx, game_id)
        message = await _load_message(game_context, key, parse_argument(int, ctx.selected_value))
        await game_context.show_screen(
            render_report_confirmation_screen(game_context.build_render_context(), key, message)
        )

    @routes.REPORT_MESSAGE.handler
    async def report_message(
        self, ctx: InteractionContext, game_id: int, key: str, message_id: int, mutes_sender: bool
    ) -> None:
        """Disclose a received message to moderators, and mute its sender if `mutes_sender`.

        The channel is notified unless another report is already waiting.
        """
        game_context = await self.load_game_context(ctx, game_id)
        seat = game_context.seat
        message = await _load_message(game_context, key, message_id)
        is_first_report = not await game_context.messages.count_reports(game_id)
        if not await game_context.messages.report_message(game_id, ctx.user_id, message_id):
            raise StaleComponentError

        def apply_report(transaction: GameTransaction[CountdownState]) -> None:
            """Mute the sender if requested, and enqueue an announcement for a first report."""
            if mutes_sender:
                muted = (
                    *transaction.state.private_states[seat].mailbox.muted_seats,
                    message.content.seat,
                )
                game_context.apply_own_command(
                    transaction, commands.SetMutedSeats(seat=seat, muted=muted)
                )
            if is_first_report:  # One post serves all reports that wait at the same time.
                transaction.enqueue_job(ANNOUNCEMENT_JOB, what=AnnouncementKind.MESSAGE_REPORTED)

        await game_context.try_transaction(apply_report, _("The message is reported."))
        await _show_conversation(game_context, key)

    @routes.SHOW_REPORTS.handler
    async def show_reports(self, ctx: InteractionContext, game_id: int) -> None:
        """Show a moderator the game's oldest reported message."""
        await _show_reports(await self.load_moderator_context(ctx, game_id))

    @routes.RESOLVE_REPORT.handler
    async def resolve_report(
        self, ctx: InteractionContext, game_id: int, message_id: int, resolution: ReportResolution
    ) -> None:
        """Dismiss the report of `message_id`, or delete the message and its author's notes.

        `ReportResolution.SILENCE` also silences the author. The next report is then shown.
        """
        game_context = await self.load_moderator_context(ctx, game_id)
        messages = game_context.messages
        if message_id and (message := await messages.find_report(game_id, message_id)):
            if resolution is ReportResolution.DISMISS:
                await messages.dismiss_report(message_id)
                game_context.set_success_notice(_("The report is dismissed."))
            else:
                await game_context.try_transaction(
                    partial(_moderate_author, message, resolution), _("The message is deleted.")
                )
                await messages.delete_message(message_id)
        await _show_reports(game_context)


def _moderate_author(
    message: StoredMessage,
    resolution: ReportResolution,
    transaction: GameTransaction[CountdownState],
) -> None:
    """Remove the author's offer notes, which `message` may be one of, and perhaps silence them."""
    seat = message.content.seat
    if transaction.game.find_seat(message.content.user_id) == seat:
        transaction.apply_command(commands.RemoveName(subject=commands.Subject.NOTES, id=seat))
        if resolution is ReportResolution.SILENCE:
            transaction.apply_command(commands.SetSilenced(seat=seat))


async def _show_conversation(game_context: CountdownContext, key: str, before_id: int = 0) -> None:
    """Validate `key`, mark the conversation read and show a page of its messages."""
    _parse_other_seats(game_context, key)
    game, seat = game_context.game, game_context.seat
    # Before the query, so that a message that arrives in between stays unread.
    if key in game.state.private_states[seat].mailbox.unread_counts:
        notice = game_context.notice
        await game_context.try_command(commands.MarkRead(seat=seat, conversation=key))
        game_context.notice = notice
    # The extra message shows whether there is an older page.
    messages = await game_context.messages.list_messages(
        game.id, game_context.ctx.user_id, key, before_id, MAX_MESSAGES_PER_PAGE + 1
    )
    await game_context.show_screen(
        render_conversation_screen(
            game_context.build_render_context(), key, messages, not before_id
        )
    )


async def _show_reports(game_context: CountdownContext) -> None:
    """Show one reported message with the game's report count."""
    game_id, messages = game_context.game.id, game_context.messages
    await game_context.show_screen(
        render_reports_screen(
            game_context.build_render_context(),
            await messages.find_report(game_id),
            await messages.count_reports(game_id),
        )
    )


async def _load_message(game_context: CountdownContext, key: str, message_id: int) -> StoredMessage:
    """Return the user's `message_id` in conversation `key`, or raise `StaleComponentError`."""
    _parse_other_seats(game_context, key)
    for message in await game_context.messages.list_messages(
        game_context.game.id, game_context.ctx.user_id, key, message_id + 1, 1
    ):
        if message.id == message_id:
            return message
    raise StaleComponentError


def _parse_selected_seats(ctx: InteractionContext) -> tuple[int, ...]:
    """Return the selected values as seat numbers, or raise `StaleComponentError`."""
    return tuple(parse_argument(int, value) for value in ctx.selected_values)


def _parse_other_seats(game_context: CountdownContext, key: str) -> tuple[int, ...]:
    """Return the seats of conversation `key` other than the user's.

    Raise `StaleComponentError` unless `key` names the user's seat and other seats of the game.
    """
    own_seat = game_context.seat
    try:
        seats = parse_conversation_key(key)
    except ValueError:
        raise StaleComponentError from None
    if not (
        key == build_conversation_key(seats)
        and own_seat in seats
        and 1 <= len(seats) - 1 <= MAX_CONVERSATION_RECIPIENTS
        and set(seats) <= game_context.game.state.board.projects.keys()
    ):
        raise StaleComponentError
    return tuple(seat for seat in seats if seat != own_seat)
