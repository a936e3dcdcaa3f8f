"""The modals that edit a night's settings, and their parsers."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from itertools import batched
from typing import Any

lazy from babel.dates import format_skeleton

from bot.core.errors import StaleComponentError, UserFacingError
from bot.core.time_zones import format_zone, parse_clock_time
from bot.i18n.translation import _, current_language, ngettext, pgettext
from bot.interactions.context import InteractionContext
from bot.interactions.route import parse_argument
from bot.question_bank.packs.repository import Pack
from bot.ui.components import MAX_OPTIONS, build_option, build_role_select, build_select
from bot.ui.modals import build_modal_field, build_text_input
from bot.ui.screen import Component
from cogs.questions.category_names import translate_category
from cogs.trivia.screens.lobby import (
    MAX_CATEGORY_SELECTS,
    MIXED_DIFFICULTY_OPTION,
    get_difficulty_option_labels,
    parse_difficulty_option,
)
from engine.tournament.model.settings import MAX_ROUNDS, TournamentSettings, to_local_time
from engine.trivia.model.question import QuestionFilter

_ROUND_COUNTS = range(1, MAX_ROUNDS + 1)
_ROUND_MINUTES = (5, 10, 15, 20, 25, 30, 45, 60)
_FILL_COUNTS = (0, 4, 8, 16, 24, 32)
# A select has 25 options, so a month of days takes two.
_WEEK_OFFSETS = range(5)


def build_schedule_fields(
    settings: TournamentSettings, time_zone: str, now: float
) -> list[Component]:
    """Build the fields for the start in `time_zone`, its repetition and the role to notify."""
    today, start = to_local_time(now, time_zone), to_local_time(settings.starts_at, time_zone)
    week_offset, day_offset = divmod(max(0, (start.date() - today.date()).days), 7)
    days = [today + timedelta(days=offset) for offset in range(7)]
    day_labels = {day.date(): format_local_day(day) for day in days}
    week_labels = {
        count: ngettext("{count} week later", "{count} weeks later", count).format(count=count)
        for count in _WEEK_OFFSETS
    } | {0: _("On that day")}
    time_hint = _("Such as 19:45, in {zone}. /settings changes the time zone.")
    repeat_labels = {0: _("Once"), 1: _("Every week")}
    return [
        _build_choice_field(_("Day"), "day", day_labels, days[day_offset].date()),
        _build_choice_field(_("Week"), "week", week_labels, week_offset),
        build_modal_field(
            pgettext("of day", "Time"),
            build_text_input("time", f"{start:%H:%M}", max_length=8),
            time_hint.format(zone=format_zone(time_zone)),
        ),
        _build_choice_field(_("Repeat"), "repeat", repeat_labels, int(settings.is_weekly)),
        build_modal_field(
            _("Role to notify"), build_role_select("role", selected_id=settings.role_id)
        ),
    ]


def parse_schedule_fields(ctx: InteractionContext) -> dict[str, Any]:
    """Return the changed settings; raise `UserFacingError` if the time is unreadable."""
    if (clock_time := parse_clock_time(ctx.get_text_input("time"))) is None:
        raise UserFacingError(_("Write the time on a 24-hour clock, such as 19:45."))
    try:
        day = date.fromisoformat(ctx.get_text_input("day"))
        day += timedelta(weeks=_parse_choice(ctx, "week", _WEEK_OFFSETS))
    except ValueError, OverflowError:
        raise StaleComponentError from None
    role_text = ctx.get_text_input("role")
    return {
        "local_start": datetime.combine(day, clock_time),
        "time_zone": ctx.guild_settings.time_zone,
        "is_weekly": bool(_parse_choice(ctx, "repeat", (0, 1))),
        "role_id": parse_argument(int, role_text) if role_text else None,
    }


def build_round_fields(settings: TournamentSettings) -> list[Component]:
    """Build the fields for the number of rounds, their time limit and the computers."""
    round_labels = {count: str(count) for count in _ROUND_COUNTS}
    minute_labels = {minutes: format_minutes(minutes) for minutes in _ROUND_MINUTES}
    fill_labels = {
        count: _("Computers fill it to {count} players").format(count=count)
        for count in _FILL_COUNTS
    } | {0: _("No computers")}
    return [
        _build_choice_field(_("Rounds"), "rounds", round_labels, settings.round_count),
        _build_choice_field(
            _("Time limit of a round"), "minutes", minute_labels, settings.round_minutes
        ),
        _build_choice_field(_("Computers"), "computers", fill_labels, settings.fill_count),
    ]


def parse_round_fields(ctx: InteractionContext) -> dict[str, Any]:
    """Return the changed settings."""
    return {
        "round_count": _parse_choice(ctx, "rounds", _ROUND_COUNTS),
        "round_minutes": _parse_choice(ctx, "minutes", _ROUND_MINUTES),
        "fill_count": _parse_choice(ctx, "computers", _FILL_COUNTS),
    }


def build_question_fields(
    question_filter: QuestionFilter, categories: Sequence[str], packs: Sequence[Pack]
) -> list[Component]:
    """Build the fields for the available `categories` and `packs`, and the difficulty."""
    fields = [
        _build_multiple_choice_field(
            _("Add categories") if index else _("Categories (none means all)"),
            f"categories{index}",
            {category: translate_category(category) for category in batch},
            question_filter.categories,
        )
        for index, batch in enumerate(batched(categories, MAX_OPTIONS, strict=False))
    ][:MAX_CATEGORY_SELECTS]
    if pack_labels := {pack.id: pack.name for pack in packs[:MAX_OPTIONS]}:
        fields.append(
            _build_multiple_choice_field(
                _("This server's packs"), "packs", pack_labels, question_filter.packs
            )
        )
    level_labels = get_difficulty_option_labels()
    level = question_filter.difficulty or MIXED_DIFFICULTY_OPTION
    return [*fields, _build_choice_field(_("Difficulty"), "difficulty", level_labels, level)]


def parse_question_fields(
    ctx: InteractionContext, categories: Sequence[str], packs: Sequence[Pack]
) -> dict[str, Any]:
    """Return the changed settings, ignoring values that are not in `categories` or `packs`."""
    selected_categories = {
        category
        for index in range(MAX_CATEGORY_SELECTS)
        for category in ctx.get_selected_values(f"categories{index}")
    }
    question_filter = QuestionFilter(
        categories=tuple(category for category in categories if category in selected_categories),
        packs=tuple(pack.id for pack in packs if str(pack.id) in ctx.get_selected_values("packs")),
        difficulty=parse_difficulty_option(ctx.get_text_input("difficulty")),
    )
    return {"question_filter": question_filter}


def format_local_day(local_time: datetime) -> str:
    """Return the weekday and date in the current language, for labels that take no markup."""
    return format_skeleton("MMMEd", local_time, locale=current_language.get())


def format_minutes(minutes: int) -> str:
    """Return `minutes` with its translated unit."""
    return ngettext("{count} minute", "{count} minutes", minutes).format(count=minutes)


def _build_choice_field[T](label: str, name: str, labels: Mapping[T, str], current: T) -> Component:
    """Build a modal field that selects one of `labels`, with `current` preselected."""
    return build_modal_field(label, build_select(name, _build_options(labels, [current])))


def _build_multiple_choice_field[T](
    label: str, name: str, labels: Mapping[T, str], current: Iterable[T]
) -> Component:
    """Build a modal field that selects any of `labels`, with `current` preselected."""
    options = _build_options(labels, current)
    return build_modal_field(
        label, build_select(name, options, min_values=0, max_values=MAX_OPTIONS)
    )


def _build_options[T](labels: Mapping[T, str], current: Iterable[T]) -> list[Component]:
    """Build an option for each {value: label} in `labels`, selected if it is in `current`."""
    return [
        build_option(label, value, selected=value in current) for value, label in labels.items()
    ]


def _parse_choice(ctx: InteractionContext, name: str, choices: Sequence[int]) -> int:
    """Parse field `name` as an int; raise StaleComponentError if it is not in `choices`."""
    if (value := parse_argument(int, ctx.get_text_input(name))) not in choices:
        raise StaleComponentError
    return value
