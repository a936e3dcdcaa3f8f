"""The private turn report, which accounts for every action point of the last turn."""

from bot.i18n.translation import _, ngettext
from bot.ui.components import build_action_row
from bot.ui.markdown import join_non_breaking
from bot.ui.screen import Screen
from bot.ui.truncation import join_within_limit
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext, join_lines
from cogs.countdown.screens.common.text_height import (
    BUTTON_ROW_HEIGHT_PIXELS,
    CONTENT_HEIGHT_PIXELS,
)
from cogs.countdown.screens.orders.turn_notes import ROUTINE_ENTRY_KINDS, format_report_entries
from cogs.countdown.text.error_messages import format_violation
from cogs.countdown.text.glossary import format_percent, format_rating
from engine.countdown.model.enums import RESEARCH_ACTIONS, ActionType
from engine.countdown.model.turn_report import (
    OrderResult,
    OrderStatus,
    Report,
    ReportEntry,
    ReportEntryType,
)
from engine.countdown.model.violations import Violation, ViolationCode

_ALERT_ENTRY_KINDS = frozenset(
    {
        ReportEntryType.LOST_STOCK,
        ReportEntryType.LOST_PRODUCTION,
        ReportEntryType.LOST_RATING,
        ReportEntryType.LICENSE_REVOKED,
        ReportEntryType.LICENSE_UNPAID,
        ReportEntryType.INTRODUCED,
        ReportEntryType.REJECTED,
        ReportEntryType.AWAITED_REJECTED,
        ReportEntryType.TRUCE_BROKEN,
        ReportEntryType.VOTE_PROMISE_BROKEN,
    }
)
"""The entries that call for a change of orders, which the dashboard shows first."""
_STOCK_ENTRY_KINDS = frozenset(
    {
        ReportEntryType.DECAYED,
        ReportEntryType.REPRODUCED,
        ReportEntryType.YIELDED,
        ReportEntryType.PRODUCED,
        ReportEntryType.PROCURED,
        ReportEntryType.FIRST_STOCK,
        ReportEntryType.MATERIALS_SPENT,
    }
)
_INVESTMENT_ACTIONS = RESEARCH_ACTIONS | {ActionType.IMPROVE, ActionType.RAISE_PRODUCTION}


def render_report_screen(render_context: RenderContext) -> Screen:
    """Render the viewer's report on the last turn."""
    report = render_context.private_state.report
    return render_context.build_screen(
        _("Report on turn {turn}").format(turn=report.turn) if report else _("Report"),
        *render_context.build_paged_text(
            Tab.REPORT,
            format_report(render_context),
            _("No turn has been played yet."),
            max_height_pixels=CONTENT_HEIGHT_PIXELS - BUTTON_ROW_HEIGHT_PIXELS,
        ),
        build_action_row(
            render_context.build_home_button(),
            render_context.build_tab_button(_("The race"), Tab.STANDINGS),
        ),
    )


def format_report(render_context: RenderContext) -> list[str]:
    """Return the full report: the turn's events, later events, point accounting and stocks.

    Each heading is joined to its first entry, so that no page ends with a heading.
    """
    private_state, names = render_context.private_state, render_context.names
    report = private_state.report
    entries = report.entries if report else []
    events = [entry for entry in entries if entry.kind not in _STOCK_ENTRY_KINDS]
    stock_entries = [entry for entry in entries if entry.kind in _STOCK_ENTRY_KINDS]
    stock_entries.sort(key=lambda entry: entry.params["material"])
    sections = [
        [_("**What happened**"), *format_report_entries(events, names)],
        [_("**Since then**"), *format_report_entries(private_state.pending_entries, names)],
        _format_point_accounting(render_context, report) if report else [],
        [_("**Stocks**"), *format_report_entries(stock_entries, names, bullet="-# ")],
    ]
    return [
        text
        for section in sections
        if len(section) > 1
        for text in (join_lines(*section[:2]), *section[2:])
    ]


def format_report_highlights(render_context: RenderContext) -> list[str]:
    """Return the non-routine report lines for the dashboard, the most important first."""
    private_state, names = render_context.private_state, render_context.names
    report = private_state.report
    entries = [
        entry
        for entry in (*reversed(private_state.pending_entries), *(report.entries if report else ()))
        if entry.kind not in ROUTINE_ENTRY_KINDS or (entry.transfer and entry.transfer.ratings)
    ]
    ratings = {
        entry.params["attribute"]: entry.params["rating"]
        for entry in entries
        if entry.kind is ReportEntryType.RATING_ROSE
    }
    rating_texts = [
        join_non_breaking(names.format_attribute(index), format_rating(rating))
        for index, rating in ratings.items()
    ]
    other_entries = [entry for entry in entries if entry.kind is not ReportEntryType.RATING_ROSE]
    lines = [
        *format_report_entries(filter(_is_alert, other_entries), names, bullet=""),
        *([f"📈 {join_within_limit(rating_texts, 64, ', ')}"] if ratings else []),
        *format_report_entries(
            (entry for entry in other_entries if not _is_alert(entry)), names, bullet=""
        ),
    ]
    if not report:
        return lines
    lines += [
        _("Finished: {order}.").format(order=names.format_action(result.action))
        for result in report.order_results
        if result.execution_count
        and result.action.draft is None
        and result.action.kind in _INVESTMENT_ACTIONS
    ]
    if report.lost:
        lines.append(_format_lost_points(report))
    return lines or [_("Your {points} AP went to work.").format(points=report.points.total)]


def _is_alert(entry: ReportEntry) -> bool:
    """Return whether `entry` has an alert kind or transfers ratings."""
    return entry.kind in _ALERT_ENTRY_KINDS or bool(entry.transfer and entry.transfer.ratings)


def _format_point_accounting(render_context: RenderContext, report: Report) -> list[str]:
    """List the turn's action point total, each order's result and any lost points."""
    points = report.points
    total_text = _("**{points} AP** = your ratings ({ratings}) × {multiplier}").format(
        points=points.total, ratings=points.ratings, multiplier=points.multiplier
    )
    multiplier_hint = format_subtext(_("Each P counts 10, and adds 1 to the multiplier."))
    entries = [join_lines(total_text, multiplier_hint if points.multiplier > 1 else None)]
    # Finished designs become proposals in queue order, and only the proposals keep their names.
    proposals = (
        entry.params["proposal"]
        for entry in report.entries
        if entry.kind is ReportEntryType.PROPOSED
    )
    for result in report.order_results:
        order_text = render_context.format_order(result.action)
        if (
            result.action.draft is not None
            and result.execution_count
            and (proposal := next(proposals, None))
        ):
            name = render_context.names.format_invention(proposal)
            order_text = _("Research {design} (new)").format(design=name)
        entries.append(_format_order_result(render_context, result, order_text))
    return [*entries, _format_lost_points(report)] if report.lost else entries


def _format_lost_points(report: Report) -> str:
    return ngettext(
        "{points} AP was lost: no order could use it.",
        "{points} AP were lost: no order could use them.",
        report.lost,
    ).format(points=report.lost)


def _format_past_violation(
    render_context: RenderContext, violation: Violation, has_executed: bool
) -> str:
    """Format `violation` as of the order's execution; stocks and votes have changed since."""
    templates = {
        ViolationCode.SHORT_OF_MATERIAL: _("One more needed {need} {material}, with {have} left.")
        if has_executed
        else _("It needed {need} {material}, and found {have}."),
        ViolationCode.AWAITING_VOTE: _("It waited for the vote on {material}."),
    }
    if violation.reason not in templates:
        return format_violation(violation, render_context.names)
    material = render_context.names.format_invention(violation.details["material"])
    return templates[violation.reason].format(**violation.details | {"material": material})


def _format_order_result(
    render_context: RenderContext, result: OrderResult, order_text: str
) -> str:
    """Format an order's share, point balance and outcome, or why it was dropped."""
    reason = (
        _format_past_violation(render_context, result.violation, bool(result.execution_count))
        if result.violation
        else None
    )
    if result.status is OrderStatus.INVALID:
        # Its share is shown at the order that received it, so that the shares total 100.
        return join_lines(
            order_text, format_subtext(_("Dropped from the queue. {reason}").format(reason=reason))
        )
    heading = f"**{format_percent(result.share * 10)}** {order_text}"
    income = [
        _("share {points}").format(points=result.allotted),
        result.inherited and _("left over {points}").format(points=result.inherited),
        result.banked_before and _("savings {points}").format(points=result.banked_before),
    ]
    expenses = [
        _("spent {points}").format(points=result.spent),
        result.banked and _("saved {points}").format(points=result.banked),
        result.passed and _("passed on {points}").format(points=result.passed),
    ]
    balance_text = " → ".join(
        " + ".join(join_non_breaking(*part.split()) for part in side if part)
        for side in (income, expenses)
    )
    outcome = [
        _format_completion_count(result),
        result.status is OrderStatus.FINISHED and _("Finished."),
        reason,
    ]
    return join_lines(
        heading,
        format_subtext(balance_text),
        format_subtext(" ".join(part for part in outcome if part)),
    )


def _format_completion_count(result: OrderResult) -> str | None:
    """Format the execution count; return None if zero or for Develop, Guard and Overcome."""
    if not result.execution_count or result.action.kind in (
        ActionType.DEVELOP,
        ActionType.GUARD,
        ActionType.OVERCOME,
    ):
        return None
    return ngettext("Done once.", "Done {count} times.", result.execution_count).format(
        count=result.execution_count
    )
