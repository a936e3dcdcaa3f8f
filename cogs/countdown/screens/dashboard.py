"""A player's dashboard: what changed, what needs a decision, the ratings and the controls."""

from discord import ButtonStyle

from bot.i18n.translation import N_, _, ngettext
from bot.ui.components import (
    build_action_row,
    build_action_rows,
    build_button,
    build_image,
    build_option,
    build_select,
    build_text,
)
from bot.ui.markdown import escape_markdown, truncate_text
from bot.ui.screen import Attachment, Component, Screen
from cogs.countdown import routes
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.controls import build_help_button
from cogs.countdown.screens.common.render_context import (
    RenderContext,
    format_subtext,
    format_warning,
    join_lines,
)
from cogs.countdown.screens.common.status_lines import (
    format_goal,
    format_schedule,
)
from cogs.countdown.screens.common.text_height import (
    BUTTON_ROW_HEIGHT_PIXELS,
    SELECT_ROW_HEIGHT_PIXELS,
    estimate_height,
    fit_lines,
    take_within_height,
)
from cogs.countdown.screens.diplomacy.messages import build_inbox_button
from cogs.countdown.screens.diplomacy.offer_advice import count_advised_public_offers
from cogs.countdown.screens.diplomacy.promises import format_first_breach_warning
from cogs.countdown.screens.orders.forecast import (
    compute_forecast,
    format_lost_points_forecast,
    format_order_heading,
)
from cogs.countdown.screens.orders.queue import build_order_select, build_plan_button
from cogs.countdown.screens.orders.ratings import format_ratings_alt_text
from cogs.countdown.screens.orders.turn_report import format_report_highlights
from cogs.countdown.text.glossary import format_doomsday_clock
from cogs.settings.dm_preferences import (
    DmType,
)
from engine.countdown.model.enums import Control, Phase
from engine.countdown.model.public_state import PublicState
from engine.countdown.views.forecast import Forecast
from engine.countdown.views.view import get_pending_actions

MANAGE_OPTION = "manage"
AUTOPLAY_OPTION = "hand-over"
MESSAGES_OPTION = "messages"
_MAIN_PHASE_TABS = {
    Tab.REPORT: (N_("Report"), "📋"),
    Tab.STANDINGS: (N_("The race"), "🏁"),
    Tab.HONORS: (N_("Honours"), "🏅"),
    Tab.RATINGS: (N_("Ratings and stocks"), "📊"),
    Tab.RESEARCH: (N_("Your research"), "🧪"),
    Tab.MATERIALS: (N_("Catalogue"), "📚"),
    Tab.INTELLIGENCE: (N_("Intelligence"), "🔭"),
}
_ALL_PHASE_TABS = {
    Tab.ABOUT: (N_("About this game"), "📜"),
    Tab.DMS: (N_("Reminders and reports"), "🔔"),
}
_TEXT_HEIGHT_PIXELS = 220
"""The height for all text below the title, with which the dashboard fits a 720-pixel phone."""
_MIN_NEWS_HEIGHT_PIXELS = 107
_MIN_ORDERS_HEIGHT_PIXELS = 63
_SPARE_HEIGHT_PIXELS = 50
"""The height that is left of the 720 pixels when the text has `_TEXT_HEIGHT_PIXELS`."""
_MAX_TITLE_LENGTH = 17
_MAX_CHALLENGE_NAME_LENGTH = 24


def render_dashboard_screen(
    render_context: RenderContext, chart: Attachment | None = None
) -> Screen:
    """Render the viewer's dashboard for the main phase, with the ratings in `chart`.

    The news and the orders are cut to the height that the other text leaves.
    """
    context = render_context.view.own_context
    pending_actions = get_pending_actions(render_context.view)
    forecast = compute_forecast(render_context)
    offer_count = len(pending_actions.offers) + count_advised_public_offers(render_context.view)
    status_lines = _format_status(render_context, forecast)
    next_step = join_lines(
        f"👉 {_format_next_step(render_context, forecast, offer_count)}",
        format_first_breach_warning(render_context),
    )
    # Right after an edit, the Undo button and the orders need the height of the secondary rows.
    secondary_rows = [] if render_context.undo_tab else _build_secondary_rows(render_context)
    free_height = (
        _TEXT_HEIGHT_PIXELS
        - estimate_height(*status_lines, next_step, render_context.format_notice())
        - BUTTON_ROW_HEIGHT_PIXELS * (1 if render_context.undo_tab else len(secondary_rows))
    )
    news_lines, order_lines = _fit_news_and_orders(render_context, free_height)
    is_autoplay = context.project.control is not Control.PERSON
    return render_context.build_screen(
        f"{_shorten_name(context.project.name, _MAX_TITLE_LENGTH)} {context.project.domain}",
        build_text(*status_lines, *news_lines),
        build_text(next_step),
        build_image(chart, format_ratings_alt_text(render_context)) if chart else None,
        build_text(*order_lines),
        None if is_autoplay else build_order_select(render_context, forecast),
        build_action_row(
            None if is_autoplay else build_plan_button(render_context, Tab.HOME),
            build_ready_button(render_context) or render_context.build_thread_button(),
        ),
        build_action_row(
            render_context.build_tab_button(_("Orders"), Tab.QUEUE),
            _build_counted_tab_button(
                render_context, _("Votes"), Tab.VOTES, len(pending_actions.votes)
            ),
            _build_counted_tab_button(render_context, _("Deals"), Tab.DEALS, offer_count),
        ),
        *secondary_rows,
        build_more_select(render_context),
        files=[chart] if chart else (),
    )


def is_ready_effective(public_state: PublicState) -> bool:
    """Return True if Ready can end the current phase or turn early."""
    return public_state.phase is not Phase.MAIN or public_state.options.runs_on_ready


def format_project_title(render_context: RenderContext) -> str:
    """Format the name and domain of the viewer's project."""
    project = render_context.own_project
    return f"{render_context.names.format_project(project.seat)} {project.domain}"


def build_ready_button(render_context: RenderContext) -> Component | None:
    """Build the Ready toggle or, while the computer plays, the button that ends autoplay.

    Return None if Ready would have no effect.
    """
    project = render_context.own_project
    if project.control is not Control.PERSON:
        return build_button(
            _("Take my project back"),
            routes.SET_AUTOPLAY(render_context.game_id, False),
            ButtonStyle.primary,
        )
    if not is_ready_effective(render_context.public_state):
        return None
    custom_id = routes.READY(
        render_context.game_id,
        render_context.public_state.phase,
        render_context.public_state.turn,
        not project.ready,
    )
    if project.ready:
        return build_button(_("Not ready"), custom_id)
    has_pending_actions = get_pending_actions(render_context.view)
    style = ButtonStyle.secondary if has_pending_actions else ButtonStyle.success
    return build_button(
        _("Ready"), custom_id, style, disabled=bool(render_context.public_state.paused)
    )


def build_unread_button(render_context: RenderContext) -> Component | None:
    """Build the button that shows the inbox, or None if no message is unread."""
    mailbox = render_context.private_state.mailbox
    return build_inbox_button(render_context) if mailbox.unread_counts else None


def build_reminders_button(render_context: RenderContext) -> Component | None:
    """Build the button that enables reminders; None if they are on or this is practice."""
    if render_context.reminders_enabled or render_context.public_state.options.practice:
        return None
    custom_id = routes.SET_DMS(render_context.game_id, DmType.REMINDERS, True, Tab.HOME)
    return build_button(_("Remind me by DM"), custom_id, ButtonStyle.primary, emoji="🔔")


def build_more_select(render_context: RenderContext) -> Component | None:
    """Build the row with the select for secondary tabs, autoplay and management."""
    public_state = render_context.public_state
    tabs = (
        _MAIN_PHASE_TABS | _ALL_PHASE_TABS if public_state.phase is Phase.MAIN else _ALL_PHASE_TABS
    )
    options = [build_option(_(name), tab, emoji=emoji) for tab, (name, emoji) in tabs.items()]
    is_human_controlled = render_context.own_project.control is Control.PERSON
    if public_state.phase is not Phase.SIGN_UP and not public_state.options.practice:
        options.insert(0, build_option(_("Messages"), MESSAGES_OPTION, emoji="✉️"))
        if is_human_controlled:
            description = _("Until you take your project back")
            options.append(
                build_option(_("Let the computer play"), AUTOPLAY_OPTION, description, emoji="🤖")
            )
        options.append(
            build_option(_("Away until…"), Tab.AWAY, _("Plan an absence, or resign"), emoji="🧳")
        )
    if render_context.can_manage:
        options.append(build_option(_("Manage the game"), MANAGE_OPTION, emoji="🛠️"))
    return build_action_row(
        build_select(routes.SELECT_MENU_ITEM(render_context.game_id), options, _("More…"))
    )


def _build_counted_tab_button(
    render_context: RenderContext, label: str, tab: Tab, pending_count: int
) -> Component:
    """Build a tab button, highlighted and showing `pending_count` if that is nonzero."""
    if pending_count:
        return render_context.build_tab_button(
            f"{label} ({pending_count})", tab, ButtonStyle.primary
        )
    return render_context.build_tab_button(label, tab)


def _build_secondary_rows(render_context: RenderContext) -> list[Component]:
    """Build the rows for unread messages, the thread and, in the first turn, help and reminders."""
    is_first_turn = render_context.private_state.report is None
    buttons = [
        build_unread_button(render_context),
        build_help_button() if is_first_turn else None,
        # Without a Ready button, the first row has room for the link.
        build_ready_button(render_context) and render_context.build_thread_button(),
        build_reminders_button(render_context) if is_first_turn else None,
    ]
    return build_action_rows(buttons, 2)


def _shorten_name(name: str, max_length: int) -> str:
    """Truncate `name` to `max_length` and escape its Markdown."""
    return escape_markdown(truncate_text(name, max_length))


def _format_status(render_context: RenderContext, forecast: Forecast) -> list[str | None]:
    """Return the lines for the rank, action points, deadline, Challenges and channel.

    Right after an edit, the Challenges leave their height to the orders.
    """
    public_state, rank = render_context.public_state, render_context.compute_own_rank()
    rank_text = _("Place {place} of {count} · **{points} AP** a turn").format(
        place=rank, count=len(public_state.projects), points=forecast.report.points.total
    )
    challenges = []
    if clock := public_state.doomsday:
        challenges.append(("🕛", clock.name, format_doomsday_clock(clock.seconds)))
    if (impediment := public_state.impediment) and public_state.is_impeded:
        challenges.append(("🧱", impediment.name, f"{impediment.remaining}/{impediment.size}"))
    return [
        format_subtext(rank_text),
        format_subtext(format_schedule(public_state, with_date=False)),
        *(
            format_subtext(f"{emoji} {_shorten_name(name, _MAX_CHALLENGE_NAME_LENGTH)} {value}")
            for emoji, name, value in challenges
            if not render_context.undo_tab
        ),
        render_context.channel_warning and format_warning(render_context.channel_warning),
    ]


def _fit_news_and_orders(
    render_context: RenderContext, height_pixels: int
) -> tuple[list[str], list[str]]:
    """Return the news lines and the order lines that fit `height_pixels` together.

    The news has priority, except right after an edit of the orders.
    """
    private_state = render_context.private_state
    news_lines = format_report_highlights(render_context)
    if not (news_lines or private_state.queue or private_state.report):
        intro_lines = [
            f"-# {format_goal()}",
            f"-# {_('AP are action points: your ratings added up.')}",
        ]
        # An empty queue has no select, and the introduction may use the spare height.
        return take_within_height(
            intro_lines, height_pixels + SELECT_ROW_HEIGHT_PIXELS + _SPARE_HEIGHT_PIXELS
        ), []
    order_lines = [
        f"-# {format_order_heading(render_context, order)}" for order in private_state.queue
    ]
    if render_context.undo_tab:
        order_lines = fit_lines(order_lines, max(height_pixels, _MIN_ORDERS_HEIGHT_PIXELS))
        return fit_lines(
            news_lines, height_pixels - estimate_height(*order_lines), _format_news_overflow
        ), order_lines
    news_lines = fit_lines(
        news_lines, max(height_pixels, _MIN_NEWS_HEIGHT_PIXELS), _format_news_overflow
    )
    return news_lines, fit_lines(order_lines, height_pixels - estimate_height(*news_lines))


def _format_news_overflow(count: int) -> str:
    template = ngettext(
        "…and {count} more in your Report", "…and {count} more in your Report", count
    )
    return template.format(count=count)


def _format_next_step(render_context: RenderContext, forecast: Forecast, offer_count: int) -> str:
    """Return the player's most urgent prompt, or a note that the computer is playing."""
    context = render_context.view.own_context
    pending_actions = get_pending_actions(render_context.view)
    if context.project.control is not Control.PERSON:
        if return_turn := render_context.public_state.return_turns.get(context.project.seat):
            return _("The computer is playing for you until turn {turn}.").format(turn=return_turn)
        return _("The computer is playing for you.")
    vote_count = len(pending_actions.votes)
    if pending_actions.empty_queue:
        return _("You have no orders. Press **Suggest a plan**, or pick your own under **Orders**.")
    is_unrevised = not context.private_state.edits and not context.project.ready
    # Orders come last, because an accepted offer changes the suggested plan.
    decisions = [
        offer_count
        and ngettext("{count} offer", "{count} offers", offer_count).format(count=offer_count),
        vote_count
        and ngettext("{count} vote", "{count} votes", vote_count).format(count=vote_count),
        _("new orders") if is_unrevised else None,
    ]
    if vote_count or offer_count:
        return _("**To decide:** {decisions}.").format(
            decisions=", ".join(text for text in decisions if text)
        )
    if lost_text := format_lost_points_forecast(forecast):
        return lost_text
    if is_unrevised:
        return _("Your orders stand. **Suggest a plan** brings them up to date.")
    if not is_ready_effective(render_context.public_state):
        return _("Nothing more to do: your orders run at the deadline.")
    if context.project.ready:
        return _("You are ready. Your orders stand until you change them.")
    return _("Press **Ready** if these suit you.")
