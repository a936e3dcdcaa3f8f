"""Handlers that edit a project's order queue."""

import asyncio
import re
from dataclasses import replace

from bot.core.errors import StaleComponentError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.quotas import COMPUTATIONS
from bot.interactions.route import parse_argument
from cogs.countdown import routes
from cogs.countdown.drafts import RejectedFormInput, parse_unsigned_int
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.handlers.context import CountdownContext
from cogs.countdown.routes import Tab, decode_action
from cogs.countdown.screens.orders.action_picker import render_action_picker_screen
from cogs.countdown.screens.orders.queue import (
    build_order_modal,
    build_shares_modal,
    compute_queue_checksum,
    render_order_screen,
)
from cogs.countdown.screens.tabs import render_tab
from cogs.countdown.text.error_messages import format_violation
from engine.countdown.computer.planner import suggest_plan
from engine.countdown.mechanics.action_validation import find_structure_violation
from engine.countdown.mechanics.arithmetic import apportion_total
from engine.countdown.model import commands
from engine.countdown.model.enums import Action
from engine.countdown.model.violations import ViolationCode, create_violation
from engine.countdown.views.action_builder import find_next_field


class ActionQueueCog(CountdownCog):
    """Handles adding, editing and removing orders."""

    @routes.SUGGEST_PLAN.handler
    async def apply_suggested_plan(
        self, ctx: InteractionContext, game_id: int, return_tab: Tab, can_replace: bool
    ) -> None:
        """Replace the queue with the computer's plan, then show `return_tab`.

        Unless `can_replace` is set, a queue that holds other orders is left unchanged.
        """
        game_context = await self.load_player_context(ctx, game_id)
        ctx.consume_quota(COMPUTATIONS)
        # Views are immutable, so the planner needs no game lock and waits for no other game's turn.
        plan = await asyncio.to_thread(suggest_plan, game_context.build_render_context().view)
        queue = game_context.build_render_context().private_state.queue
        queued_orders = tuple(
            commands.OrderSpec(order.action, order.share, order.times) for order in queue
        )
        # After a double click the queue already equals the plan, which is not a conflict.
        if not can_replace and queued_orders not in ((), plan.orders):
            await _show_queue_changed_warning(game_context)
            return
        await apply_undoable_edit(game_context, plan, _("Here is a plan."), return_tab)

    @routes.CLEAR_QUEUE.handler
    async def clear_queue(self, ctx: InteractionContext, game_id: int, queue_checksum: int) -> None:
        """Remove every order, unless the queue no longer matches `queue_checksum`."""
        game_context = await self.load_player_context(ctx, game_id)
        render_context = game_context.build_render_context()
        if render_context.private_state.queue and queue_checksum != compute_queue_checksum(
            render_context
        ):
            await _show_queue_changed_warning(game_context)
            return
        command = commands.SetQueue(seat=game_context.seat, orders=())
        await apply_undoable_edit(game_context, command, _("Your queue is cleared."), Tab.QUEUE)

    @routes.UNDO_EDIT.handler
    async def undo_edit(
        self, ctx: InteractionContext, game_id: int, edit_id: int, return_tab: Tab
    ) -> None:
        """Revert the edit with `edit_id` if it is the latest, then show `return_tab`."""
        game_context = await self.load_player_context(ctx, game_id)
        command = commands.UndoEdit(seat=game_context.seat, edit=edit_id)
        await game_context.try_command(command, _("Undone."))
        await game_context.show_tab(return_tab)

    @routes.RETARGET_ORDER.handler
    async def retarget_order(
        self, ctx: InteractionContext, game_id: int, encoded_action: str, _field_name: str
    ) -> None:
        """Give the order the selected action. `_field_name` only makes each select's ID unique."""
        game_context = await self.load_player_context(ctx, game_id)
        action, new_action = decode_action(encoded_action), decode_action(ctx.selected_value)
        command = commands.RetargetOrder(
            seat=game_context.seat, action=action, new_action=new_action
        )
        is_applied = await game_context.try_command(command, _("The order is changed."))
        render_context = replace(
            game_context.build_render_context(), undo_tab=Tab.QUEUE if is_applied else None
        )
        await game_context.show_screen(
            render_order_screen(render_context, new_action if is_applied else action)
        )

    @routes.SELECT_ACTION.handler
    async def select_action(
        self, ctx: InteractionContext, game_id: int, encoded_action: str = "", page: int = 0
    ) -> None:
        """Queue the selected action if it is complete, or show the picker for its next field."""
        game_context = await self.load_player_context(ctx, game_id)
        render_context = game_context.build_render_context(page)
        partial_action = decode_action(encoded_action or ctx.selected_value)
        if field_name := find_next_field(render_context.public_state, partial_action):
            violation = find_structure_violation(render_context.view.own_context, partial_action)
            if not violation or violation.reason is not ViolationCode.MALFORMED_ACTION:
                raise StaleComponentError  # the missing field must be its only violation
            await game_context.show_screen(
                render_action_picker_screen(render_context, partial_action, field_name)
            )
        else:
            await game_context.try_command(
                commands.AddOrder(seat=game_context.seat, action=partial_action)
            )
            await game_context.show_tab(Tab.QUEUE)

    @routes.EDIT_ORDER.handler
    async def show_order_editor(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the controls of the selected order."""
        game_context = await self.load_player_context(ctx, game_id)
        await game_context.show_screen(
            render_order_screen(
                game_context.build_render_context(), decode_action(ctx.selected_value)
            )
        )

    @routes.MOVE_ORDER.handler
    async def move_order(
        self, ctx: InteractionContext, game_id: int, encoded_action: str, position: int
    ) -> None:
        """Move the order to index `position` in the queue."""
        game_context = await self.load_player_context(ctx, game_id)
        action = decode_action(encoded_action)
        command = commands.MoveOrder(seat=game_context.seat, action=action, position=position)
        await _apply_order_edit(game_context, action, command)

    @routes.SET_SHARE.handler
    async def set_order_share(
        self, ctx: InteractionContext, game_id: int, encoded_action: str
    ) -> None:
        """Set the order's share of action points to the selected percentage."""
        game_context = await self.load_player_context(ctx, game_id)
        action = decode_action(encoded_action)
        share = parse_argument(int, ctx.selected_value)
        await _apply_order_edit(
            game_context,
            action,
            commands.SetShare(seat=game_context.seat, action=action, share=share),
        )

    @routes.SET_REPEATS.handler
    async def set_order_repeats(
        self, ctx: InteractionContext, game_id: int, encoded_action: str
    ) -> None:
        """Set the order's repeat count to the selected value; 0 means unlimited."""
        game_context = await self.load_player_context(ctx, game_id)
        action = decode_action(encoded_action)
        times = parse_argument(int, ctx.selected_value) or None
        await _apply_order_edit(
            game_context,
            action,
            commands.SetTimes(seat=game_context.seat, action=action, times=times),
        )

    @routes.REMOVE_ORDER.handler
    async def remove_order(
        self, ctx: InteractionContext, game_id: int, encoded_action: str
    ) -> None:
        """Remove the order, and show the queue with Undo."""
        game_context = await self.load_player_context(ctx, game_id)
        action = decode_action(encoded_action)
        command = commands.RemoveOrder(seat=game_context.seat, action=action)
        await apply_undoable_edit(game_context, command, _("The order is removed."), Tab.QUEUE)

    @routes.OPEN_ORDER_MODAL.handler
    async def open_order_modal(
        self, ctx: InteractionContext, game_id: int, encoded_action: str
    ) -> None:
        """Open the modal for an order's exact share and repeat count."""
        game_context = await self.load_player_context(ctx, game_id)
        action = decode_action(encoded_action)
        render_context = game_context.build_render_context()
        if order := render_context.find_order(action):
            await ctx.send_modal(build_order_modal(render_context, order))
        else:
            await game_context.show_tab(Tab.QUEUE)

    @routes.SUBMIT_ORDER_MODAL.handler
    async def submit_order_modal(
        self, ctx: InteractionContext, game_id: int, encoded_action: str
    ) -> None:
        """Apply the submitted share and repeat count in one transaction."""
        game_context = await self.load_player_context(ctx, game_id)
        action = decode_action(encoded_action)
        # Non-numeric input becomes 0, which the rules reject with the valid range.
        share = parse_unsigned_int(ctx.get_text_input("share")) or 0
        times = (
            (parse_unsigned_int(ctx.get_text_input("times")) or 0)
            if ctx.get_text_input("times")
            else None
        )
        edits = (
            commands.SetShare(seat=game_context.seat, action=action, share=share),
            commands.SetTimes(seat=game_context.seat, action=action, times=times),
        )
        await game_context.try_commands(edits)
        await game_context.show_screen(
            render_order_screen(game_context.build_render_context(), action)
        )

    @routes.OPEN_SHARES_MODAL.handler
    async def open_shares_modal(self, ctx: InteractionContext, game_id: int) -> None:
        """Open the modal that sets the shares of all orders, or show the queue if it is empty."""
        game_context = await self.load_player_context(ctx, game_id)
        render_context = game_context.build_render_context()
        if not render_context.private_state.queue:
            await game_context.show_tab(Tab.QUEUE)
            return
        topic = f"shares {compute_queue_checksum(render_context)}"
        form_input = await game_context.load_rejected_input(topic)
        await ctx.send_modal(build_shares_modal(render_context, form_input))

    @routes.SUBMIT_SHARES_MODAL.handler
    async def submit_shares_modal(
        self, ctx: InteractionContext, game_id: int, queue_checksum: int
    ) -> None:
        """Scale the submitted weights to total 100 and apply them as the orders' shares.

        Nothing changes unless the queue matches `queue_checksum`. Invalid input is stored for a
        retry.
        """
        game_context = await self.load_player_context(ctx, game_id)
        render_context, topic = game_context.build_render_context(), f"shares {queue_checksum}"
        order_count = len(render_context.private_state.queue)
        weights = [
            parse_unsigned_int(token) or 0
            for token in re.findall(r"[^\s,;/%]+", ctx.get_text_input("shares"))
        ]
        if queue_checksum != compute_queue_checksum(render_context) or not order_count:
            await _show_queue_changed_warning(game_context)
        elif len(weights) != order_count or not all(weights):
            message = _("Give a whole number above 0 for each order. Orders: {count}.")
            game_context.set_warning_notice(message.format(count=order_count))
            await game_context.offer_modal_retry(topic, routes.OPEN_SHARES_MODAL(game_id))
        else:
            command = commands.SetShares(
                seat=game_context.seat, shares=tuple(apportion_total(weights, 100))
            )
            await game_context.try_command(
                command, draft_to_delete=game_context.get_draft(RejectedFormInput, topic)
            )
            await game_context.show_tab(Tab.QUEUE)


async def apply_undoable_edit(
    game_context: CountdownContext, command: commands.PlayerCommand, success_message: str, tab: Tab
) -> None:
    """Apply `command` and show `tab`, with Undo beside `success_message` if it was accepted."""
    if not await game_context.try_command(command, success_message):
        await game_context.show_tab(tab)
        return
    render_context = replace(game_context.build_render_context(), undo_tab=tab)
    await game_context.show_screen(await render_tab(render_context, tab))


async def _show_queue_changed_warning(game_context: CountdownContext) -> None:
    """Show the Queue tab with a warning that the queue has changed."""
    game_context.set_warning_notice(format_violation(create_violation(ViolationCode.QUEUE_CHANGED)))
    await game_context.show_tab(Tab.QUEUE)


async def _apply_order_edit(
    game_context: CountdownContext, action: Action, command: commands.PlayerCommand
) -> None:
    """Try `command`, then show the order screen for `action`."""
    await game_context.try_command(command)
    await game_context.show_screen(render_order_screen(game_context.build_render_context(), action))
