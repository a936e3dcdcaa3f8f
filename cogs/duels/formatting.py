"""Text that the arena and the duel panel share."""

from bot.i18n.translation import _
from bot.ui.markdown import format_relative_time, join_non_breaking
from cogs.questions.screens.formatting import format_explanation
from cogs.trivia.error_messages import format_pause_reason
from cogs.trivia.game_type import (
    TriviaGame,
    format_seat_name,
    format_seat_names,
    quote_public_buttons,
)
from cogs.trivia.screens.board import format_duel_result
from cogs.trivia.screens.question import format_options, format_question
from cogs.trivia.screens.targets import format_duel_terms
from engine.trivia.mechanics.duel_history import DuelResult
from engine.trivia.model.state import DuelPhase
from engine.trivia.views.view import create_view
from engine.trivia.views.view_models import ArenaView, QuestionView

_MAX_EXPLANATION_LENGTH = 150
"""A reveal lasts a few seconds, and must fit a phone with its picture."""


def is_duel_over(duel: ArenaView) -> bool:
    """Return True if `duel` has ended."""
    return duel.phase is DuelPhase.OVER


def is_in_duel(duel: ArenaView, seat: int | None) -> bool:
    """Return True if `seat` is a duelist of `duel`, or in the swarm of one."""
    return any(seat == side.seat or seat in side.swarm for side in (duel.attacker, duel.defender))


def find_open_question(duel: ArenaView) -> QuestionView | None:
    """Return the question that `duel` is accepting answers to, or None."""
    return duel.question if duel.phase is DuelPhase.QUESTION else None


def format_duel_heading(game: TriviaGame, duel: ArenaView) -> list[str | None]:
    """Return the lines with the duel's score, question number and status."""
    attacker, defender = duel.attacker, duel.defender
    score = f"{attacker.points}–{defender.points}"
    question_counter = _("Question {number} of {length}").format(
        number=duel.question_number, length=duel.length
    )
    terms = format_duel_terms(duel.stake, duel.length)
    return [
        (
            f"### ⚔️ {format_seat_name(game, attacker.seat)} "
            f"{score} {format_seat_name(game, defender.seat)}"
        ),
        f"-# {question_counter if duel.question_number else terms}",
        _format_duel_status(game, duel),
    ]


def format_ready_status(game: TriviaGame, duel: ArenaView) -> list[str | None]:
    """Return each duelist's readiness and the scoring rule; empty after the ready phase."""
    if duel.phase is not DuelPhase.READY:
        return []
    status_lines = [
        ("✅ " + _("{name} is ready.") if side.ready else "⏳ " + _("Waiting for {name}.")).format(
            name=format_seat_name(game, side.seat)
        )
        for side in (duel.attacker, duel.defender)
    ]
    rules_template = _("Score by being right when your rival is wrong. A tie goes to {defender}.")
    return [
        *status_lines,
        "-# " + rules_template.format(defender=format_seat_name(game, duel.defender.seat)),
    ]


def format_revealed_question(
    game: TriviaGame, duel: ArenaView, question: QuestionView
) -> list[str | None]:
    """Return the lines of a closed `question` with its answer and both duelists' picks."""
    sides = (duel.attacker, duel.defender)
    marks = []
    for option in range(len(question.options)):
        picker_seats = [side.seat for side in sides if side.pick == option]
        mark = " ✅" if option == duel.correct_option else " ❌" if picker_seats else ""
        marks.append(
            join_non_breaking(mark, "←", format_seat_names(game, picker_seats))
            if picker_seats
            else mark
        )
    unanswered_seats = [side.seat for side in sides if side.pick is None]
    unanswered_text = "⌛ " + _("No answer: {names}").format(
        names=format_seat_names(game, unanswered_seats)
    )
    return [
        format_question(question),
        format_options(question, marks),
        format_explanation(duel.explanation, _MAX_EXPLANATION_LENGTH),
        unanswered_text if unanswered_seats else None,
    ]


def _format_duel_status(game: TriviaGame, duel: ArenaView) -> str:
    """Format the duel's result, pause reason, deadline or round outcome."""
    attacker, defender = duel.attacker, duel.defender
    if duel.winner is not None:
        result = DuelResult(
            0, attacker.seat, defender.seat, attacker.points, defender.points, duel.stake
        )
        return f"🏁 **{format_duel_result(game, result)}**"
    if duel.deadline is None:
        return quote_public_buttons(game, format_pause_reason(create_view(game.state).paused or ""))
    relative_deadline = format_relative_time(duel.deadline)
    match duel.phase:
        case DuelPhase.READY:
            return "⏱️ " + _("Starts {when}, or when both are ready.").format(when=relative_deadline)
        case DuelPhase.QUESTION:
            return "⏱️ " + _("Time runs out {when}.").format(when=relative_deadline)
    correct_seats = [side.seat for side in (attacker, defender) if side.pick == duel.correct_option]
    if len(correct_seats) == 1:
        return "🎯 " + _("**{name}** scores!").format(name=format_seat_name(game, correct_seats[0]))
    return "🤝 " + (_("Both right: no point.") if correct_seats else _("Both wrong: no point."))
