"""The order queue with its forecast, and the editor for one order."""

from functools import partial
from zlib import crc32

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.ui.components import build_action_row, build_button, build_option, build_select, build_text
from bot.ui.markdown import truncate_text
from bot.ui.modals import build_modal, build_modal_field, build_text_input
from bot.ui.screen import Component, Screen
from cogs.countdown import routes
from cogs.countdown.drafts import RejectedFormInput
from cogs.countdown.routes import Tab, encode_action
from cogs.countdown.screens.common.render_context import (
    RenderContext,
    format_subtext,
    format_warning,
)
from cogs.countdown.screens.orders.action_picker import build_retarget_selects
from cogs.countdown.screens.orders.forecast import (
    compute_forecast,
    format_lost_points_forecast,
    format_order_entries,
    format_order_forecast,
    format_stock_forecast,
)
from cogs.countdown.text.glossary import (
    ACTION_TERMS,
    format_percent,
)
from engine.countdown.model.enums import Action
from engine.countdown.model.limits import MAX_QUEUE_LENGTH
from engine.countdown.model.private_state import Order
from engine.countdown.views.action_options import build_action_option
from engine.countdown.views.forecast import (
    Forecast,
)

_REPEAT_OPTIONS = (1, 2, 3, 5, 10)


def build_plan_button(render_context: RenderContext, return_tab: Tab) -> Component:
    """Build the "Suggest a plan" button, whose handler shows `return_tab`.

    A button built for an empty queue does not replace orders that are added later.
    """
    private_state = render_context.private_state
    can_replace = bool(private_state.queue)
    style = ButtonStyle.secondary if can_replace and private_state.edits else ButtonStyle.primary
    return build_button(
        _("Suggest a plan"),
        routes.SUGGEST_PLAN(render_context.game_id, return_tab, can_replace),
        style,
    )


def build_order_select(render_context: RenderContext, forecast: Forecast) -> Component | None:
    """Build the row with the select that opens an order's editor; None for an empty queue."""
    queue, labels = render_context.private_state.queue, render_context.labels
    options = [
        build_option(
            f"{format_percent(order.share * 10)} "
            + render_context.format_order(order.action, labels),
            encode_action(order.action),
            format_order_forecast(render_context, order_forecast, labels),
            emoji=ACTION_TERMS[order.action.kind].emoji,
        )
        for order, order_forecast in zip(queue, forecast.orders, strict=True)
    ]
    if not options:
        return None
    custom_id = routes.EDIT_ORDER(render_context.game_id)
    return build_action_row(build_select(custom_id, options, _("Change an order")))


def render_queue_screen(render_context: RenderContext) -> Screen:
    """Render the viewer's orders with their forecasts and the queue controls."""
    queue, game_id = render_context.private_state.queue, render_context.game_id
    forecast = compute_forecast(render_context)
    intro = _(
        "Your {points} AP are shared between these orders each turn. What one cannot use passes to"
        " the next."
    ).format(points=forecast.report.points.total)
    lost_text = format_lost_points_forecast(forecast) if queue else None
    clear_custom_id = routes.CLEAR_QUEUE(game_id, compute_queue_checksum(render_context))
    add_button = build_button(
        _("Add an order"),
        routes.SHOW_TAB(game_id, Tab.ACTIONS),
        ButtonStyle.primary,
        disabled=len(queue) >= MAX_QUEUE_LENGTH,
    )
    return render_context.build_screen(
        _("Your orders"),
        build_text(format_subtext(intro)),
        *render_context.build_paged_text(
            Tab.QUEUE,
            format_order_entries(render_context, forecast),
            _("Your queue is empty: your AP are lost."),
        ),
        build_text(
            lost_text and format_warning(lost_text),
            format_subtext(format_stock_forecast(render_context, forecast)),
        ),
        build_order_select(render_context, forecast),
        build_action_row(add_button, build_plan_button(render_context, Tab.QUEUE)),
        build_action_row(
            build_button(_("Set all shares"), routes.OPEN_SHARES_MODAL(game_id))
            if len(queue) > 1
            else None,
            build_button(_("Clear"), clear_custom_id, ButtonStyle.danger) if queue else None,
        ),
        build_action_row(
            render_context.build_home_button(),
            None if render_context.undo_tab else render_context.build_undo_button(Tab.QUEUE),
        ),
    )


def render_order_screen(render_context: RenderContext, action: Action) -> Screen:
    """Render the editor for the order of `action`, or the queue if it is not queued."""
    queue = render_context.private_state.queue
    if not (order := render_context.find_order(action)):
        return render_queue_screen(render_context)
    order_index, route_args = queue.index(order), (render_context.game_id, encode_action(action))
    forecast = compute_forecast(render_context)
    lost_text = format_lost_points_forecast(forecast)
    position_text = _("Order {position} of {count} in your queue").format(
        position=order_index + 1, count=len(queue)
    )
    is_only_order, build_move_id = len(queue) == 1, partial(routes.MOVE_ORDER, *route_args)
    share_options = [
        build_option(
            _("Share: {percent}%").format(percent=share), share, selected=share == order.share
        )
        for share in sorted({*range(5, 100, 5), order.share})
    ]
    repeat_options = [
        build_option(_format_repeat_count(times), times or 0, selected=times == order.times)
        for times in dict.fromkeys((None, *_REPEAT_OPTIONS, order.times))
    ]
    return render_context.build_screen(
        _(ACTION_TERMS[action.kind].name),
        build_text(
            format_order_entries(render_context, forecast)[order_index],
            lost_text and format_warning(lost_text),
        ),
        build_text(
            format_subtext(
                f"{_(ACTION_TERMS[action.kind].description)} "
                + format_action_price(render_context, action)
            ),
            None if is_only_order else format_subtext(position_text),
        ),
        *build_retarget_selects(render_context, action),
        None
        if is_only_order
        else build_action_row(
            build_select(routes.SET_SHARE(*route_args), share_options, _("Share"))
        ),
        build_action_row(
            build_select(routes.SET_REPEATS(*route_args), repeat_options, _("Repeats"))
        ),
        build_action_row(
            build_button(
                _("Earlier"), build_move_id(order_index - 1), emoji="🔼", disabled=order_index == 0
            ),
            build_button(
                _("Later"),
                build_move_id(order_index + 1),
                emoji="🔽",
                disabled=order_index == len(queue) - 1,
            ),
            build_button(_("Exact…"), routes.OPEN_ORDER_MODAL(*route_args)),
        ),
        build_action_row(
            build_button(_("Remove"), routes.REMOVE_ORDER(*route_args), ButtonStyle.danger),
            render_context.build_tab_button(_("Orders"), Tab.QUEUE),
            render_context.build_home_button(),
        ),
    )


def format_action_price(render_context: RenderContext, action: Action) -> str:
    """Format the cost of `action` in action points and materials."""
    action_choice = build_action_option(render_context.view, action)
    if action_choice.materials:
        template = _("Price: {points} AP and {goods}.")
        return template.format(
            points=action_choice.price,
            goods=render_context.names.format_materials(action_choice.materials),
        )
    return _("Price: {points} AP.").format(points=action_choice.price)


def compute_queue_checksum(render_context: RenderContext) -> int:
    """Return a checksum of the queued actions, to detect outdated modals and buttons."""
    return crc32(
        " ".join(
            encode_action(order.action) for order in render_context.private_state.queue
        ).encode()
    )


def build_shares_modal(render_context: RenderContext, form_input: RejectedFormInput) -> Component:
    """Build the modal that sets the shares of all orders at once."""
    queue = render_context.private_state.queue
    order_lines = [
        truncate_text(f"{position}. {render_context.format_order(order.action)}", 390)
        for position, order in enumerate(queue, 1)
    ]
    shares = form_input.get_text("shares") or " ".join(str(order.share) for order in queue)
    return build_modal(
        _("Set all shares"),
        routes.SUBMIT_SHARES_MODAL(render_context.game_id, compute_queue_checksum(render_context)),
        build_text(*order_lines),
        build_modal_field(
            _("One number for each order"),
            build_text_input("shares", shares, max_length=60),
            _("If they do not add up to 100, they are scaled until they do."),
        ),
    )


def build_order_modal(render_context: RenderContext, order: Order) -> Component:
    """Build the modal for the exact share and repeat count of `order`."""
    repeats_input = build_text_input("times", str(order.times or ""), max_length=2, required=False)
    return build_modal(
        render_context.format_order(order.action, render_context.labels),
        routes.SUBMIT_ORDER_MODAL(render_context.game_id, encode_action(order.action)),
        build_modal_field(
            _("Share, in percent"),
            build_text_input("share", str(order.share), max_length=4),
            _("The other orders make room."),
        ),
        build_modal_field(
            _("Repeats"), repeats_input, _("Leave it empty to repeat for as long as possible.")
        ),
    )


def _format_repeat_count(times: int | None) -> str:
    """Format `times` as a label, where None means repeating indefinitely."""
    if times is None:
        return _("Keep repeating")
    return ngettext("Do it once", "Do it {count} times", times).format(count=times)
