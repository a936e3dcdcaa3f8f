"""The private screens of an attempt's questions and their answers."""

from functools import partial

from discord import ButtonStyle

from bot.games.game import Game
from bot.i18n.translation import _, current_language, pgettext
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_text,
)
from bot.ui.markdown import escape_markdown, format_relative_time
from bot.ui.screen import Component, Screen
from cogs.daily import routes
from cogs.daily.formatting import format_outcome_marks, format_seconds
from cogs.questions.pictures import build_question_picture
from cogs.trivia.screens.question import (
    build_answer_buttons,
    build_attribution_text,
    format_options,
    format_question,
    has_long_options,
)
from engine.daily.attempt import AttemptState
from engine.daily.quiz import QUESTION_COUNT
from engine.daily.views import AnswerView, find_open_question, get_answer_view
from engine.trivia.views.view_models import QuestionView

type Attempt = Game[AttemptState]


def render_attempt_screen(attempt: Attempt) -> Screen | None:
    """Render the open question of `attempt`, or else its latest outcome, or else None."""
    if question := find_open_question(attempt.state, current_language.get()):
        return _render_question_screen(attempt, question)
    answer_count = len(attempt.state.answers)
    if not answer_count:
        return None
    if attempt.state.is_over:
        label, custom_id = _("My result"), routes.RESULT(attempt.id)
    else:
        label, custom_id = _("Next question"), routes.NEXT(attempt.id, answer_count)
    return _render_answer_screen(
        attempt, answer_count - 1, build_button(label, custom_id, ButtonStyle.success)
    )


def render_review_screen(attempt: Attempt, index: int) -> Screen:
    """Render the outcome of question `index` of the finished `attempt`."""
    return _render_answer_screen(
        attempt,
        index,
        build_button("◀", routes.REVIEW(attempt.id, index - 1), disabled=not index),
        build_button(_("My result"), routes.RESULT(attempt.id)),
        build_button(
            "▶", routes.REVIEW(attempt.id, index + 1), disabled=index + 1 == QUESTION_COUNT
        ),
    )


def _render_question_screen(attempt: Attempt, question: QuestionView) -> Screen:
    """Render the open `question` with its time limit, picture and answer buttons."""
    index, deadline = len(attempt.state.answers), attempt.state.answer_deadline
    if deadline is None:
        timer_text = _("I was interrupted, so this question has no time limit.")
    else:
        timer_text = _("Time is up {when}.").format(when=format_relative_time(deadline))
    use_letter_labels = has_long_options(question)
    return build_container_screen(
        build_text(_format_progress(attempt, index), f"⏱️ {timer_text}"),
        build_text(format_question(question)),
        build_question_picture(question.picture, is_open=True),
        build_text(format_options(question)) if use_letter_labels else None,
        *build_answer_buttons(
            question, partial(routes.ANSWER, attempt.id, index), use_letter_labels=use_letter_labels
        ),
        build_attribution_text(question),
    )


def _render_answer_screen(attempt: Attempt, index: int, *buttons: Component) -> Screen:
    """Render question `index`, its outcome and explanation, `buttons` and a Report button."""
    view = get_answer_view(attempt.state, index, current_language.get())
    return build_container_screen(
        build_text(_format_progress(attempt, index)),
        build_text(format_question(view.question)),
        build_question_picture(view.question.picture),
        build_text(
            *_format_outcome_lines(view),
            view.explanation and f"💡 {escape_markdown(view.explanation)}",
        ),
        build_action_row(
            *buttons,
            build_button(
                pgettext("report a question", "Report"),
                routes.REPORT(attempt.id, index),
                emoji="🚩",
            ),
        ),
        build_attribution_text(view.question),
        color=Color.SUCCESS if view.answer.is_correct else Color.ERROR,
    )


def _format_progress(attempt: Attempt, index: int) -> str:
    """Format the question number and the outcome marks of the answers so far."""
    title = _("Question {number} of {length}").format(number=index + 1, length=QUESTION_COUNT)
    return f"**{title}** {format_outcome_marks(attempt.state.answers)}"


def _format_outcome_lines(view: AnswerView) -> list[str]:
    """Format the correct answer with the time taken, the wrong pick or the timeout."""
    correct_text = f"**{escape_markdown(view.correct_option)}**"
    if view.answer.is_correct:
        seconds = view.answer.seconds
        return [f"✅ {correct_text}" + ("" if seconds is None else f" · {format_seconds(seconds)}")]
    if view.picked_option is None:
        pick_text = "⏱️ " + _("Your time ran out.")
    else:
        pick_text = "❌ " + _("You said: {answer}").format(
            answer=escape_markdown(view.picked_option)
        )
    return [pick_text, _("The answer: {answer}").format(answer=correct_text)]
