"""Screens for Countdown's DMs, and the screen that enables and disables them."""

from collections.abc import Sequence
from functools import partial

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.ui.components import (
    build_action_row,
    build_button,
    build_container_screen,
    build_link_button,
    build_text,
)
from bot.ui.screen import Component, Screen
from bot.ui.truncation import join_within_limit
from cogs.countdown import routes
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import RenderContext
from cogs.countdown.screens.common.status_lines import (
    format_game_options,
    format_game_title,
    format_post_heading,
    format_schedule,
)
from cogs.countdown.screens.dashboard import build_unread_button, format_project_title
from cogs.countdown.screens.orders.queue import build_plan_button
from cogs.countdown.screens.orders.turn_report import format_report
from cogs.settings.dm_preferences import (
    DmType,
    build_disable_dms_button,
    build_dm_section,
)
from cogs.settings.routes import OPEN_USER_SETTINGS
from engine.countdown.views.view import PendingActions


def render_reminder_dm(render_context: RenderContext, pending_actions: PendingActions) -> Screen:
    """Render the DM that lists a player's `pending_actions` before the deadline."""
    vote_count, offer_count = len(pending_actions.votes), len(pending_actions.offers)
    votes_template = ngettext(
        "You have {count} vote to cast.", "You have {count} votes to cast.", vote_count
    )
    offers_template = ngettext(
        "You have {count} offer to answer.", "You have {count} offers to answer.", offer_count
    )
    return build_container_screen(
        build_text(
            (
                f"### 🔔 {format_game_title(render_context.game_id)} · "
                f"{format_project_title(render_context)}"
            ),
            format_schedule(render_context.public_state),
            _("You have no orders.") if pending_actions.empty_queue else None,
            _("You have not voted on the attributes.") if pending_actions.ballot else None,
            votes_template.format(count=vote_count) if vote_count else None,
            offers_template.format(count=offer_count) if offer_count else None,
            ngettext(
                "You have {count} unread message.",
                "You have {count} unread messages.",
                unread_count,
            ).format(count=unread_count)
            if (unread_count := pending_actions.unread_count)
            else None,
        ),
        build_action_row(
            build_plan_button(render_context, Tab.HOME) if pending_actions.empty_queue else None,
            render_context.build_tab_button(_("Votes"), Tab.VOTES, ButtonStyle.primary)
            if vote_count
            else None,
            render_context.build_tab_button(_("Deals"), Tab.DEALS, ButtonStyle.primary)
            if offer_count
            else None,
            build_unread_button(render_context),
        ),
        build_action_row(render_context.build_home_button(), _build_stop_button(DmType.REMINDERS)),
    )


def render_report_dm(render_context: RenderContext, turn: int) -> Screen:
    """Render the DM with the player's report on `turn`."""
    heading = _("### {game}: report on turn {turn}").format(
        game=format_game_title(render_context.game_id), turn=turn
    )
    return build_container_screen(
        build_text(
            heading,
            join_within_limit(format_report(render_context), 3000),
            format_schedule(render_context.public_state),
        ),
        build_action_row(render_context.build_home_button(), _build_stop_button(DmType.REPORTS)),
    )


def render_notice_dm(render_context: RenderContext, body_lines: Sequence[str | None]) -> Screen:
    """Render an announcement as a DM."""
    home_label = _("Results") if render_context.public_state.ending else _("Play")
    return build_container_screen(
        build_text(format_post_heading(render_context.game_id), *body_lines),
        build_action_row(
            render_context.build_tab_button(home_label, Tab.HOME, ButtonStyle.primary),
            render_context.build_tab_button(_("My DMs"), Tab.DMS),
        ),
    )


def render_invitation_dm(
    render_context: RenderContext, guild_id: int, channel_id: int, summary_url: str
) -> Screen:
    """Render the DM that invites a subscriber to a new game."""
    return build_container_screen(
        build_text(
            _("### A new game of Countdown is open"),
            f"<#{channel_id}>",  # Nothing else in a DM identifies the guild.
            *format_game_options(render_context.public_state.options),
            format_schedule(render_context.public_state),
        ),
        build_action_row(
            build_link_button(_("Go to the game"), summary_url),
            build_button(_("Unsubscribe"), routes.SUBSCRIBE(guild_id, False)),
        ),
    )


def render_subscription_screen(guild_id: int, is_enabled: bool) -> Screen:
    """Render the confirmation that new-game DMs are enabled or disabled."""
    if is_enabled:
        return build_container_screen(
            build_text(_("You will get a DM when a game is created here.")),
            build_action_row(build_button(_("Unsubscribe"), routes.SUBSCRIBE(guild_id, False))),
        )
    return build_container_screen(
        build_text(_("You will get no more DMs about that server's new games."))
    )


def render_dm_settings_screen(render_context: RenderContext) -> Screen:
    """Render the toggles for reminder and report DMs."""
    build_custom_id = partial(routes.SET_DMS, render_context.game_id)
    return render_context.build_screen(
        _("Reminders and reports"),
        *(
            build_dm_section(dm_type, is_enabled, build_custom_id(dm_type, not is_enabled, Tab.DMS))
            for dm_type, is_enabled in (
                (DmType.REMINDERS, render_context.reminders_enabled),
                (DmType.REPORTS, render_context.reports_enabled),
            )
        ),
        build_action_row(
            build_button(_("Quiet hours"), OPEN_USER_SETTINGS()), render_context.build_home_button()
        ),
    )


def _build_stop_button(dm_type: DmType) -> Component:
    """Build the button that turns off the recipient's DMs of `dm_type`."""
    return build_disable_dms_button(dm_type, routes.STOP_DMS(dm_type))
