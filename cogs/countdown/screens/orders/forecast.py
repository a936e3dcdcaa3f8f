"""Text for the forecast of the viewer's queue: action points, completion turns and stocks."""

from bot.i18n.translation import _, ngettext
from bot.ui.markdown import join_non_breaking
from bot.ui.truncation import join_within_limit
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext, join_lines
from cogs.countdown.text.error_messages import format_violation
from cogs.countdown.text.glossary import format_action_points, format_percent
from cogs.countdown.text.name_formatter import NameFormatter
from engine.countdown.model.enums import RESEARCH_ACTIONS, ActionType
from engine.countdown.model.private_state import Order
from engine.countdown.model.turn_report import OrderStatus
from engine.countdown.model.violations import Violation, ViolationCode
from engine.countdown.views.forecast import (
    FORECAST_HORIZON_TURNS,
    Forecast,
    OrderForecast,
    forecast_queue,
)


def compute_forecast(render_context: RenderContext) -> Forecast:
    """Forecast the queue with the shortest horizon that resolves every order.

    Simulating turns dominates the cost of rendering a screen.
    """
    for horizon in (1, 5, FORECAST_HORIZON_TURNS):
        forecast = forecast_queue(render_context.view, horizon)
        if all(order.first_done_turn or order.result.violation for order in forecast.orders):
            break
    return forecast


def format_order_entries(render_context: RenderContext, forecast: Forecast) -> list[str]:
    """Return one entry per queued order, with its share, its points and its outcome."""
    queue = render_context.private_state.queue
    return [
        join_lines(
            format_order_heading(render_context, order),
            format_subtext(format_order_forecast(render_context, order_forecast)),
        )
        for order, order_forecast in zip(queue, forecast.orders, strict=True)
    ]


def format_order_heading(render_context: RenderContext, order: Order) -> str:
    """Format the share, action and repeat limit of `order`."""
    heading = f"**{format_percent(order.share * 10)}** {render_context.format_order(order.action)}"
    if order.times and order.action.kind not in RESEARCH_ACTIONS:
        return join_non_breaking(heading, f"×{order.times}")
    return heading


def format_order_forecast(
    render_context: RenderContext, order_forecast: OrderForecast, names: NameFormatter | None = None
) -> str:
    """Format the points that an order keeps in this turn, and its outcome.

    Points that it passes on are counted at the order that keeps them.
    """
    points = order_forecast.result.net_points
    parts = [
        format_action_points(points).replace("-", "−", points < 0),
        _("it hands on what it had saved") if points < 0 else None,
        _format_outcome(render_context, order_forecast, names or render_context.names),
    ]
    return " · ".join(filter(None, parts))


def format_lost_points_forecast(forecast: Forecast) -> str | None:
    """Return a warning about the points that no order will use, or None if there are none."""
    if not (lost := forecast.report.lost):
        return None
    return ngettext(
        "{points} AP will be lost: no order can use it.",
        "{points} AP will be lost: no order can use them.",
        lost,
    ).format(points=lost)


def format_stock_forecast(render_context: RenderContext, forecast: Forecast) -> str | None:
    """Format each stock as it is now and after this turn, or return None if there are none."""
    stocks = render_context.private_state.stocks
    stock_texts: list[str] = []
    for material in stocks | forecast.stocks:
        before, after = stocks.get(material, 0), forecast.stocks.get(material, 0)
        amounts = (before,) if before == after else (before, "→", after)
        text = join_non_breaking(render_context.names.format_invention(material), *amounts)
        stock_texts.insert(len(stock_texts) if before == after else 0, text)
    if not stock_texts:
        return None
    return _("**Stocks, now → after this turn:** {goods}").format(
        goods=join_within_limit(stock_texts, 300, ", ")
    )


def _format_outcome(
    render_context: RenderContext, order_forecast: OrderForecast, names: NameFormatter
) -> str:
    """Format when the order is forecast to complete, or why it will not."""
    result, completion_turn = order_forecast.result, order_forecast.first_done_turn
    if result.violation and not result.execution_count:
        reason = _format_future_violation(render_context, result.violation, names)
        if result.status is OrderStatus.INVALID:
            return _("Will be dropped. {reason}").format(reason=reason)
        return f"⏳ {reason}"
    if completion_turn is None and not result.allotted + result.inherited:
        return _("its share is too small")
    if completion_turn is None:
        return _("not done by turn {turn}").format(
            turn=render_context.public_state.turn + FORECAST_HORIZON_TURNS - 1
        )
    if result.action.kind is ActionType.DEVELOP:
        template = _("rises this turn") if result.execution_count else _("rises in turn {turn}")
    elif result.execution_count > 1:
        template = ngettext(
            "{count} time this turn", "{count} times this turn", result.execution_count
        )
    else:
        template = _("done this turn") if result.execution_count else _("done in turn {turn}")
    return template.format(turn=completion_turn, count=result.execution_count)


def _format_future_violation(
    render_context: RenderContext, violation: Violation, names: NameFormatter
) -> str:
    """Format `violation`. Its `have` is the stock after upkeep and the preceding orders."""
    if violation.reason is ViolationCode.SHORT_OF_MATERIAL:
        details, stocks = violation.details, render_context.private_state.stocks
        if (stock := stocks.get(details["material"], 0)) != details["have"]:
            return _(
                "You need {need} {material}. You hold {stock}, and will have {have} by then."
            ).format(
                need=details["need"],
                material=names.format_invention(details["material"]),
                stock=stock,
                have=details["have"],
            )
    return format_violation(violation, names)
