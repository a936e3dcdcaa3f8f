"""The screens of `/season`, and the table that is posted after a night."""

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.ratings.leaderboard_reader import ENTRIES_PER_PAGE
from bot.repositories.seasons import SeasonTable
from bot.ui.components import (
    Color,
    build_action_row,
    build_action_rows,
    build_button,
    build_container_screen,
    build_role_select,
    build_text,
)
from bot.ui.markdown import escape_markdown
from bot.ui.screen import Component, Screen
from bot.ui.truncation import join_within_limit
from cogs.profiles.formatting import build_tab_button
from cogs.profiles.routes import GAME_LEADERBOARD
from cogs.seasons import routes
from cogs.seasons.formatting import format_period, format_progress, format_standing
from engine.seasons.season import Season
from engine.tournament.rules import RULES

_LEADER_COUNT = 3
_MAX_CHAMPIONS_LENGTH = 500


def render_no_season_screen(*, is_host: bool) -> Screen:
    """Render the screen of a guild without seasons."""
    return build_container_screen(
        build_text(
            "## 🏁 " + _("Seasons"),
            _("A season adds up the points of several tournament nights."),
            None if is_host else _("This server has none yet. A host can start one here."),
        ),
        build_action_row(_build_new_season_button(1) if is_host else None),
    )


def render_season_screen(
    table: SeasonTable, user_id: int, time_zone: str, *, is_host: bool
) -> Screen:
    """Render the guild's newest season for `user_id`, with its controls if `is_host`."""
    season, buttons = table.season, [_build_table_button(table.season)]
    if is_host and season.is_finished:
        buttons += [
            _build_new_season_button(season.number + 1),
            build_button(_("Delete"), routes.CONFIRM_END(season.number)),
        ]
    elif is_host:
        buttons += [
            build_button(_("Edit"), routes.OPEN_MODAL(season.number)),
            build_button(_("Champion role"), routes.SHOW_ROLE(season.number)),
            build_button(_("End or delete"), routes.CONFIRM_END(season.number)),
        ]
    drop_template = ngettext(
        "Each player's worst night is dropped.",
        "Each player's {count} worst nights are dropped.",
        season.drop_count,
    )
    is_running = not season.is_finished
    return build_container_screen(
        build_text(
            _format_heading(season),
            f"-# {format_period(season, time_zone)}",
            format_progress(table),
            drop_template.format(count=season.drop_count)
            if season.drop_count and is_running and len(table.nights) < 2
            else None,
            _format_role_line(season) if is_running else _format_champions(table),
        ),
        build_text(*(format_standing(row, user_id) for row in table.standings[:_LEADER_COUNT]))
        or build_text(
            _("Every tournament in the season counts. `/tournament list` shows the next.")
            if is_running
            else None
        ),
        *build_action_rows(buttons, 2),
    )


def render_table_post_screen(table: SeasonTable) -> Screen:
    """Render the first page of `table` for the channel, with the champions if it is final."""
    season = table.season
    return build_container_screen(
        build_text(
            _format_heading(season),
            _format_champions(table) if season.is_finished else None,
            f"-# {format_progress(table)}",
        ),
        build_text(*map(format_standing, table.standings[:ENTRIES_PER_PAGE])),
        build_action_row(_build_table_button(season)),
    )


def render_form_error_screen(number: int, message: str) -> Screen:
    """Render why the modal of season `number` was rejected."""
    return build_container_screen(
        build_text(f"⚠️ {message}"),
        build_action_row(
            build_button(_("Try again"), routes.OPEN_MODAL(number, True), ButtonStyle.primary),
            build_button(_("Back"), routes.SHOW()),
        ),
        color=Color.WARNING,
    )


def render_role_screen(season: Season, problem: str | None) -> Screen:
    """Render the choice of the champion role, with the `problem` of the latest choice."""
    number, is_nightly = season.number, season.is_role_nightly
    return build_container_screen(
        build_text(
            "## " + _("Champion role"),
            _format_role_line(season)
            or _("Choose a role, and I move it to each new champion. It is optional."),
            problem and f"⚠️ {problem}",
        ),
        build_action_row(
            build_role_select(routes.SELECT_ROLE(number), _("No role"), selected_id=season.role_id)
        ),
        build_action_row(
            build_tab_button(
                _("Each season"), routes.SET_ROLE_MODE(number, False), is_active=not is_nightly
            ),
            build_tab_button(
                _("Each night"), routes.SET_ROLE_MODE(number, True), is_active=is_nightly
            ),
        ),
        build_action_row(build_button(_("Back"), routes.SHOW())),
        color=Color.WARNING if problem else Color.BRAND,
    )


def render_end_confirmation_screen(season: Season, *, can_end: bool) -> Screen:
    """Render the choice to delete `season` or, if `can_end`, to end it now."""
    return build_container_screen(
        build_text(
            _format_heading(season),
            _("**End it now** posts the final standings and names the champion.")
            if can_end
            else None,
            _("Deleting removes the season. The results of its nights stay."),
        ),
        build_action_row(
            build_button(_("End it now"), routes.END(season.number), ButtonStyle.danger)
            if can_end
            else None,
            build_button(_("Delete"), routes.DELETE(season.number), ButtonStyle.danger),
            build_button(_("Back"), routes.SHOW()),
        ),
        color=Color.ERROR,
    )


def render_ending_screen(season: Season) -> Screen:
    """Render the confirmation that a host has ended `season`."""
    message = _("The season ends now. A night that has already begun still counts.")
    return build_container_screen(
        build_text(_format_heading(season), message),
        build_action_row(build_button(_("Back"), routes.SHOW())),
    )


def _build_new_season_button(number: int) -> Component:
    return build_button(_("New season"), routes.OPEN_MODAL(number), ButtonStyle.success)


def _build_table_button(season: Season) -> Component:
    return build_button(_("Full standings"), GAME_LEADERBOARD(RULES.name, 0, season.number))


def _format_heading(season: Season) -> str:
    return f"## 🏁 {escape_markdown(season.name)}"


def _format_role_line(season: Season) -> str | None:
    """Format who gets the champion role, or return None if the season has none."""
    if season.role_id is None:
        return None
    if season.is_role_nightly:
        template = _("Each night's champion gets {role}.")
    else:
        template = _("The season's champion gets {role}.")
    return template.format(role=f"<@&{season.role_id}>")


def _format_champions(table: SeasonTable) -> str:
    """Format the end-of-season line with the names of all rank-1 players."""
    names = [f"**{escape_markdown(row.name)}**" for row in table.standings if row.rank == 1]
    if not names:
        return _("The season is over.")
    template = ngettext(
        "The season is over. Its champion: {names}",
        "The season is over. Its champions: {names}",
        len(names),
    )
    return "👑 " + template.format(names=join_within_limit(names, _MAX_CHAMPIONS_LENGTH, ", "))
