"""The lobby screen: players and question selection."""

from collections.abc import Sequence
from dataclasses import dataclass

from discord import ButtonStyle

from bot.i18n.translation import N_, _, ngettext, pgettext, translate_language_name
from bot.interactions.route import parse_argument
from bot.question_bank.packs.repository import Pack
from bot.ui.components import (
    MAX_OPTIONS,
    build_action_row,
    build_button,
    build_container_screen,
    build_option,
    build_select,
    build_separator,
    build_text,
)
from bot.ui.markdown import format_relative_time
from bot.ui.screen import Component, Screen
from cogs.help.routes import HELP
from cogs.questions.attribution import format_attributions
from cogs.questions.category_names import translate_category
from cogs.questions.screens.formatting import format_question_count
from cogs.trivia import routes
from cogs.trivia.game_type import TriviaGame, format_seat_name
from cogs.trivia.screens.question import DIFFICULTY_LABELS
from engine.strength import Strength
from engine.trivia.model.question import Difficulty, QuestionFilter
from engine.trivia.model.question_pool import estimate_question_count
from engine.trivia.model.state import Control
from engine.trivia.model.tuning import MAX_SEATS, MIN_SEATS
from engine.trivia.model.violations import ViolationCode
from engine.trivia.views.view import create_view
from engine.trivia.views.view_models import PlayerView
from questions.selection.index import AvailabilitySummary

REMOVE_COMPUTER_OPTION = "remove"
MIXED_DIFFICULTY_OPTION = "mixed"
MAX_CATEGORY_SELECTS = 3
"""Limits a lobby to 75 categories."""

_STRENGTH_LABELS = {
    Strength.EASY: N_("Easy computer"),
    Strength.MEDIUM: N_("Medium computer"),
    Strength.HARD: N_("Hard computer"),
}


@dataclass(frozen=True)
class LobbyOptions:
    """The categories, packs and question counts available to a lobby."""

    categories: Sequence[str]
    packs: Sequence[Pack]
    availability: AvailabilitySummary
    languages: Sequence[str] = ()
    """The players' languages, for which `availability` was counted."""

    def get_select_categories(self, select_index: int) -> Sequence[str]:
        """Return the categories that select `select_index` offers."""
        return self.categories[select_index * MAX_OPTIONS : (select_index + 1) * MAX_OPTIONS]


def render_lobby_screen(game: TriviaGame, lobby_options: LobbyOptions) -> Screen:
    """Render the lobby: seated players, question selects and the Begin button."""
    public_view = create_view(game.state)
    players, question_filter = public_view.list_players(), public_view.selection
    is_filtered = bool(question_filter.categories or question_filter.packs)
    return build_container_screen(
        build_text(
            "## Singularity",
            _("Answer trivia to build charge, duel your rivals and absorb them all."),
        ),
        build_text(
            "**"
            + _("Players: {count} of {most}").format(count=len(players), most=MAX_SEATS)
            + "**",
            *(_format_player_line(game, player) for player in players),
            "-# " + _format_next_step(game),
        ),
        build_action_row(
            build_button(_("Join"), routes.JOIN(game.id), ButtonStyle.success),
            build_button(pgettext("a game", "Leave"), routes.LEAVE(game.id)),
            build_button(_("Begin"), routes.BEGIN(game.id), ButtonStyle.primary),
        ),
        build_action_row(_build_computer_select(game, players)),
        build_separator(),
        *(
            build_action_row(
                _build_category_select(game, lobby_options, question_filter, select_index)
            )
            for select_index in range(MAX_CATEGORY_SELECTS)
        ),
        build_action_row(_build_pack_select(game, lobby_options, question_filter)),
        build_action_row(_build_difficulty_select(game, question_filter)),
        build_text(
            *_format_availability_notes(lobby_options.availability, question_filter, len(players)),
            (
                lobby_options.availability.sources
                and f"-# {format_attributions(lobby_options.availability.sources)}"
            )
            or None,
            (
                public_view.lobby_expires_at
                and "-# "
                + _("The lobby closes {when}.").format(
                    when=format_relative_time(public_view.lobby_expires_at)
                )
            )
            or None,
        ),
        build_action_row(
            build_button(_("How to play"), HELP("trivia")),
            _build_exclusive_button(game, question_filter) if is_filtered else None,
        ),
    )


def get_difficulty_option_labels() -> dict[str, str]:
    """Return the translated label of each difficulty option, by its value."""
    return {MIXED_DIFFICULTY_OPTION: pgettext("difficulty", "Mixed")} | {
        level.value: _(label) for level, label in DIFFICULTY_LABELS.items()
    }


def parse_difficulty_option(value: str) -> Difficulty | None:
    """Return the difficulty of option `value`, or None for mixed; raise if `value` is unknown."""
    return None if value == MIXED_DIFFICULTY_OPTION else parse_argument(Difficulty, value)


def _format_next_step(game: TriviaGame) -> str:
    """Return the lobby's prompt to begin, to join or to add a player."""
    violation = create_view(game.state).find_start_violation()
    if violation is None:
        return _("Join in! The host presses **Begin** when everyone is here.")
    if violation.reason == ViolationCode.NO_PERSON:
        return _("Press **Join** to take a seat.")
    return _("Wait for a friend to join, or add a computer.")


def _format_player_line(game: TriviaGame, player: PlayerView) -> str:
    if player.control is Control.COMPUTER:
        return f"{format_seat_name(game, player.seat)} · {_(_STRENGTH_LABELS[player.strength])}"
    return f"👤 {format_seat_name(game, player.seat)}"


def _build_computer_select(game: TriviaGame, players: Sequence[PlayerView]) -> Component:
    """Build the select that adds a computer by strength or removes one."""
    options = [
        build_option(_(label), strength, emoji="🤖") for strength, label in _STRENGTH_LABELS.items()
    ]
    if any(player.control is Control.COMPUTER for player in players):
        options.append(build_option(_("Remove a computer"), REMOVE_COMPUTER_OPTION, emoji="➖"))
    return build_select(routes.CHANGE_COMPUTERS(game.id), options, _("Add computer"))


def _build_category_select(
    game: TriviaGame,
    lobby_options: LobbyOptions,
    question_filter: QuestionFilter,
    select_index: int,
) -> Component | None:
    """Build category select `select_index`, or return None if it has no categories."""
    options = [
        build_option(
            translate_category(category), category, selected=category in question_filter.categories
        )
        for category in lobby_options.get_select_categories(select_index)
    ]
    if not options:
        return None
    is_unfiltered = not (question_filter.categories or question_filter.packs)
    placeholder = (
        _("Categories: all") if is_unfiltered and not select_index else _("Add categories")
    )
    return build_select(
        routes.CATEGORIES(game.id, select_index),
        options,
        placeholder,
        min_values=0,
        max_values=MAX_OPTIONS,
    )


def _build_pack_select(
    game: TriviaGame, lobby_options: LobbyOptions, question_filter: QuestionFilter
) -> Component | None:
    """Build the select of the guild's packs, or return None if it has none."""
    options = [
        build_option(
            pack.name,
            pack.id,
            format_question_count(pack.question_count),
            selected=pack.id in question_filter.packs,
        )
        for pack in lobby_options.packs[:MAX_OPTIONS]
    ]
    if not options:
        return None
    return build_select(
        routes.PACKS(game.id),
        options,
        _("This server's packs"),
        min_values=0,
        max_values=MAX_OPTIONS,
    )


def _build_difficulty_select(game: TriviaGame, question_filter: QuestionFilter) -> Component:
    selected_level = question_filter.difficulty or MIXED_DIFFICULTY_OPTION
    options = [
        build_option(
            _("Difficulty: {level}").format(level=label), level, selected=level == selected_level
        )
        for level, label in get_difficulty_option_labels().items()
    ]
    return build_select(routes.DIFFICULTY(game.id), options)


def _build_exclusive_button(game: TriviaGame, question_filter: QuestionFilter) -> Component:
    """Build the button that toggles whether only the selected questions are used."""
    label = _("Allow other questions") if question_filter.alone else _("Use only these questions")
    return build_button(label, routes.SET_EXCLUSIVE(game.id, not question_filter.alone))


def _format_availability_notes(
    availability: AvailabilitySummary, question_filter: QuestionFilter, seat_count: int
) -> list[str]:
    """Return subtext on the question count, a small selection and missing translations."""
    notes = [format_question_count(availability.question_count)]
    is_small = availability.question_count < estimate_question_count(MAX_SEATS)
    if question_filter.alone and (question_filter.categories or question_filter.packs):
        notes.append(_("Only these are played, and they repeat if they run out."))
    elif is_small:
        notes.append(_("They come first, then others from the whole bank."))
    if is_small:
        notes.append(
            _("A table of {players} needs about {count} questions.").format(
                players=max(seat_count, MIN_SEATS), count=estimate_question_count(seat_count)
            )
        )
    for code, count in availability.counts_by_language.items():
        if count * 2 < availability.question_count:
            template = ngettext(
                "Most are not in {language}: only {count} is.",
                "Most are not in {language}: only {count} are.",
                count,
            )
            notes.append(template.format(language=translate_language_name(code), count=count))
    return [f"-# {line}" for line in notes]
