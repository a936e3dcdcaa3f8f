"""The context of one interaction with one Countdown game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import discord

from bot.core.errors import UserFacingError
from bot.database.connection import Database
from bot.games.service import CommandRejectedError, GameService
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import is_moderator, require_moderator
from bot.interactions.quotas import COMPUTATIONS
from bot.repositories.countdown.messages import MessageContent, MessageRepository, insert_message
from bot.repositories.drafts import DraftModel, DraftRepository
from bot.ui.screen import Screen
from cogs.countdown.drafts import RejectedFormInput
from cogs.countdown.game_type import (
    CountdownGame,
    build_render_context,
    format_channel_warning,
    list_former_keys,
)
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.controls import render_modal_retry_screen
from cogs.countdown.screens.common.render_context import (
    Notice,
    NoticeKind,
    RenderContext,
)
from cogs.countdown.screens.seats import render_open_seats_screen
from cogs.countdown.screens.tabs import render_tab
from engine.countdown.lifecycle.absence import can_claim_seat
from engine.countdown.mechanics.text_validation import clean_private_message
from engine.countdown.model.commands import SeatCommand
from engine.countdown.model.events import MessageSent
from engine.countdown.model.state import CountdownState
from engine.game import Command, Event

_CHART_TABS = (Tab.STANDINGS, Tab.STORY, Tab.PROGRESS_SOURCES)
"""The tabs on which a seated player may get a large chart before the game is over."""


class NotSeatedError(UserFacingError):
    """The user has no project in the game."""

    def __init__(self) -> None:
        super().__init__(_("You have no project in this game."))


@dataclass
class CountdownContext:
    """An interaction with its game, the user's seat and the notice for the next screen."""

    client: discord.Client
    database: Database
    game_service: GameService
    ctx: InteractionContext
    game: CountdownGame
    notice: Notice | None = None

    @property
    def seat(self) -> int:
        """The user's seat. Raises `NotSeatedError` if they have none."""
        seat = self.game.find_seat(self.ctx.user_id)
        if seat is None:
            raise NotSeatedError
        return seat

    @property
    def is_seated(self) -> bool:
        """Whether the user has a project in the game."""
        return self.game.find_seat(self.ctx.user_id) is not None

    @property
    def is_creator(self) -> bool:
        """Whether the user created the game."""
        return self.game.was_created_by(self.ctx.user_id)

    @property
    def messages(self) -> MessageRepository:
        """The repository of private messages."""
        return MessageRepository(self.database)

    @property
    def can_manage(self) -> bool:
        """Whether the user is the game's creator or a moderator."""
        return self.is_creator or is_moderator(self.ctx)

    def require_manager(self) -> None:
        """Raise `UserFacingError` unless the user is the game's creator or a moderator."""
        if not self.is_creator:
            require_moderator(self.ctx)

    def set_success_notice(self, message: str) -> None:
        """Make the next screen show `message` as a confirmation."""
        self.notice = Notice(NoticeKind.SUCCESS, message)

    def set_warning_notice(self, message: str) -> None:
        """Make the next screen show `message` as a warning."""
        self.notice = Notice(NoticeKind.WARNING, message)

    def list_claimable_seats(self) -> list[int]:
        """Return the seats that the user can claim: offered ones, or the one that they left."""
        if self.is_seated:
            return []
        state, former_keys = self.game.state, list_former_keys(self.game, self.ctx.user_id)
        return [seat for seat in state.board.projects if can_claim_seat(state, former_keys, seat)]

    async def show_open_seats(self, page: int = 0) -> None:
        """Respond with one `page` of the seats that the user can claim."""
        await self.show_screen(
            render_open_seats_screen(
                self.build_render_context(page),
                self.list_claimable_seats(),
                is_former_player=bool(list_former_keys(self.game, self.ctx.user_id)),
            )
        )

    def build_render_context(self, page: int = 0) -> RenderContext:
        """Return the user's render context for the current game state and `page`."""
        user_settings = self.ctx.user_settings
        return replace(
            build_render_context(self.game, self.game.find_seat(self.ctx.user_id)),
            page=page,
            notice=self.notice,
            channel_warning=format_channel_warning(self.client, self.game),
            reminders_enabled=user_settings.reminders and not user_settings.dms_closed,
            reports_enabled=user_settings.reports and not user_settings.dms_closed,
            can_manage=self.can_manage,
        )

    async def show_screen(self, screen: Screen) -> None:
        """Respond to the interaction with `screen`."""
        await self.ctx.show_screen(screen)

    async def show_tab(self, tab: Tab, page: int = 0) -> None:
        """Respond with one `page` of `tab`, consuming quota if it may have a large chart.

        A user who can claim a seat gets the open seats instead of the home tab.
        """
        if tab is Tab.HOME and self.list_claimable_seats():
            await self.show_open_seats()
            return
        if tab in _CHART_TABS or not self.is_seated or self.game.state.is_over:
            self.ctx.consume_quota(COMPUTATIONS)
        await self.show_screen(await render_tab(self.build_render_context(page), tab))

    async def try_command[R: DraftModel](
        self,
        command: Command,
        success_message: str | None = None,
        *,
        draft_to_delete: DraftRepository[R] | None = None,
        message_text: str = "",
    ) -> bool:
        """Apply `command` and return whether the rules accepted it.

        `draft_to_delete` is deleted in the same transaction. `notice` is set to `success_message`
        or to the violation. `message_text` is stored if the command sends a private message.
        """

        def apply_command(transaction: GameTransaction[CountdownState]) -> None:
            """Check the seat, apply the command, store any sent message and delete any draft."""
            for event in self.apply_own_command(transaction, command):
                if isinstance(event, MessageSent):
                    _store_message(transaction, event, message_text)
            if draft_to_delete:
                transaction.add_write(draft_to_delete.delete_draft)

        return await self.try_transaction(apply_command, success_message)

    async def try_commands(
        self, commands: Sequence[Command], success_message: str | None = None
    ) -> bool:
        """Apply all of `commands` or none, set `notice`, and return whether they were accepted."""
        return await self.try_transaction(
            lambda transaction: [
                self.apply_own_command(transaction, command) for command in commands
            ],
            success_message,
        )

    async def try_modal_command(
        self,
        command: Command,
        topic: str,
        retry_custom_id: str,
        success_message: str | None = None,
        *,
        message_text: str = "",
    ) -> bool:
        """Apply a submitted modal's `command` like `try_command`, and return the same result.

        Acceptance deletes the rejected input stored under `topic`. Rejection stores this input
        there and responds with a button that sends `retry_custom_id`.
        """
        is_accepted = await self.try_command(
            command,
            success_message,
            draft_to_delete=self.get_draft(RejectedFormInput, topic),
            message_text=message_text,
        )
        if not is_accepted:
            await self.offer_modal_retry(topic, retry_custom_id)
        return is_accepted

    def apply_own_command(
        self, transaction: GameTransaction[CountdownState], command: Command
    ) -> Sequence[Event]:
        """Apply `command` and return its events; raise `NotSeatedError` for another's seat."""
        # The seat may have been reassigned while this interaction waited for the game lock.
        if isinstance(command, SeatCommand) and command.seat != self.seat:
            raise NotSeatedError
        return transaction.apply_command(command)

    async def try_transaction(
        self,
        mutate: Callable[[GameTransaction[CountdownState]], object],
        success_message: str | None = None,
    ) -> bool:
        """Run `mutate` in a game transaction and return whether the rules accepted it.

        `notice` is set to `success_message` or to the violation.
        """
        try:
            await self.game_service.run_transaction(self.game, mutate)
        except CommandRejectedError as error:
            self.set_warning_notice(str(error))
            return False
        self.notice = Notice(NoticeKind.SUCCESS, success_message) if success_message else None
        return True

    def get_draft[R: DraftModel](self, model: type[R], topic: str = "") -> DraftRepository[R]:
        """Return the handle of the user's stored `model` draft for this game and `topic`."""
        game = self.game
        return DraftRepository(
            self.database, model, self.ctx.user_id, game.guild_id, game.id, topic
        )

    async def load_rejected_input(self, topic: str) -> RejectedFormInput:
        """Return the values of the user's last rejected modal for `topic`, or empty ones."""
        return await self.get_draft(RejectedFormInput, topic).load_draft() or RejectedFormInput()

    async def offer_modal_retry(self, topic: str, retry_custom_id: str) -> None:
        """Store the rejected modal's values under `topic` and show a button that reopens it."""
        await self.get_draft(RejectedFormInput, topic).save_draft(
            RejectedFormInput.from_interaction(self.ctx), self.ctx.received_at
        )
        await self.show_screen(
            render_modal_retry_screen(self.build_render_context(), retry_custom_id)
        )


def _store_message(
    transaction: GameTransaction[CountdownState], event: MessageSent, text: str
) -> None:
    """Add a write that inserts the cleaned `text` for the recipients of `event`."""
    participants = transaction.game.participants
    content = MessageContent(
        participants[event.seat].user_id,
        event.seat,
        transaction.state.board.turn,
        transaction.now,
        clean_private_message(text),
    )
    transaction.add_write(
        partial(
            insert_message,
            game_id=transaction.game.id,
            conversation=event.conversation,
            content=content,
            recipient_ids=[
                participants[seat].user_id for seat in event.recipients if seat in participants
            ],
        )
    )
