"""Channel announcements: phase and schedule changes, vacant seats and reported messages."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.i18n.translation import _
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_text,
)
from bot.ui.markdown import format_date_time
from bot.ui.screen import Screen
from cogs.countdown import routes
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import RenderContext
from cogs.countdown.screens.common.status_lines import (
    format_challenges,
    format_post_heading,
    format_schedule,
)
from cogs.countdown.screens.public.game_summary import format_attributes
from cogs.countdown.screens.seats import build_claim_button, format_absence
from cogs.countdown.screens.signup.lobby import format_suggestion_tally
from engine.countdown.model.enums import Phase


def format_resumption(is_deadline_moved: bool) -> str:
    """Return the sentence that says that a pause has ended, and whether the deadline moved."""
    if is_deadline_moved:
        return _("The pause is over, and the deadline has moved to make up for it.")
    return _("The pause is over. The deadline is unchanged.")


def format_extension(previous_deadline: float, deadline: float) -> str:
    """Return the sentence that says from when to when a turn was extended."""
    return _("The turn is extended from {previous} to {deadline}.").format(
        previous=format_date_time(previous_deadline), deadline=format_date_time(deadline)
    )


def render_vacancy_screen(render_context: RenderContext, seat: int) -> Screen | None:
    """Render the post about the vacant or offered `seat`, or None if that is obsolete."""
    public_state = render_context.public_state
    is_offered = seat in public_state.offered_seats
    if public_state.phase is Phase.OVER or not (is_offered or seat in public_state.vacancies):
        return None
    return build_container_screen(
        build_text(
            format_post_heading(render_context.game_id),
            _("The computer plays **{project}**.").format(
                project=render_context.names.format_project(seat)
            ),
            format_absence(public_state, seat),
        ),
        build_action_row(build_claim_button(render_context)) if is_offered else None,
    )


def render_report_notice_screen(game_id: int) -> Screen:
    """Render the post that tells moderators of a report. It names no player."""
    return build_container_screen(
        build_text(
            format_post_heading(game_id),
            _("A private message has been reported. Only moderators can see it."),
        ),
        build_action_row(build_button(_("Reported messages"), routes.SHOW_REPORTS(game_id))),
    )


def format_pre_game_announcement(render_context: RenderContext) -> list[str | None]:
    """Return the lines that announce the start of the Pre-Game."""
    return [
        _("**The Pre-Game has begun.**"),
        *format_suggestion_tally(render_context.public_state),
        format_schedule(render_context.public_state),
    ]


def format_first_turn_announcement(render_context: RenderContext) -> list[str | None]:
    """Return the lines that announce the first turn."""
    return [
        _("**The race is on.** Press **Play**, then **Suggest a plan**."),
        format_attributes(render_context),
        *format_challenges(render_context.public_state),
        format_schedule(render_context.public_state),
    ]


def render_announcement_screen(
    render_context: RenderContext,
    body_lines: Sequence[str | None],
    mentioned_user_ids: Sequence[int] = (),
) -> Screen:
    """Render a short channel announcement that mentions `mentioned_user_ids`."""
    is_over = render_context.public_state.phase is Phase.OVER
    return build_container_screen(
        build_text(
            format_post_heading(render_context.game_id),
            *body_lines,
            " ".join(f"<@{user_id}>" for user_id in mentioned_user_ids),
        ),
        None
        if is_over
        else build_action_row(
            render_context.build_tab_button(_("Play"), Tab.HOME, ButtonStyle.primary),
            render_context.build_thread_button(),
        ),
        color=Color.MUTED if is_over else Color.BRAND,
        mentioned_user_ids=mentioned_user_ids,
    )
