"""A duel's public arena, and the ephemeral panel of a duelist or swarm member."""

from collections.abc import Callable
from functools import partial

from discord import ButtonStyle

from bot.i18n.translation import _, pgettext
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_link_button,
    build_separator,
    build_text,
)
from bot.ui.screen import Component, Screen
from cogs.duels.formatting import (
    find_open_question,
    format_duel_heading,
    format_ready_status,
    format_revealed_question,
    is_duel_over,
    is_in_duel,
)
from cogs.questions.pictures import build_question_picture
from cogs.trivia import routes
from cogs.trivia.game_type import (
    BOARD_SLOT,
    TriviaGame,
    build_slot_url,
    format_seat_name,
    format_seat_names,
    get_arena_slot,
)
from cogs.trivia.screens.panel import render_seat_lost_screen
from cogs.trivia.screens.question import (
    OPTION_LABELS,
    build_answer_buttons,
    build_attribution_text,
    format_options,
    format_question,
    has_long_options,
)
from cogs.trivia.screens.results import RESULTS_SLOT, render_game_over_screen
from engine.trivia.model.state import Control, DuelPhase
from engine.trivia.views.view import create_view
from engine.trivia.views.view_models import ArenaView, QuestionView


def render_arena_screen(
    game: TriviaGame, duel_id: int, needs_ping: Callable[[int], bool]
) -> Screen | None:
    """Render the public view of a duel. Its first post notifies the seats that `needs_ping`.

    If the duel no longer exists, return the game-over screen, or None while the game continues.
    """
    duel = create_view(game.state, None, game.language).find_arena(duel_id)
    if duel is None:
        return _render_game_over_if_ended(game)
    location = game.locations.get(get_arena_slot(duel_id))
    is_first_post = not (location and location.message_id)
    user_ids = {seat: game.participants[seat].user_id for seat in list_human_seats(game, duel)}
    mentions = " ".join(f"<@{user_id}>" for user_id in user_ids.values())
    pinged_user_ids = [user_ids[seat] for seat in user_ids if is_first_post and needs_ping(seat)]
    question, is_over = find_open_question(duel), is_duel_over(duel)
    screen = build_container_screen(
        build_text(
            *format_duel_heading(game, duel),
            mentions if is_first_post or duel.question is None else None,
        ),
        *(
            _build_public_question(game, duel, question)
            if question
            else _build_intermission_components(game, duel)
        ),
        _build_post_duel_buttons(
            game,
            routes.PLAY(game.id),
            build_link_button(_("Scoreboard"), build_slot_url(game, BOARD_SLOT)),
        )
        if is_over
        else build_action_row(_build_enter_button(game, duel)),
        build_attribution_text(duel.question) if duel.question else None,
        color=Color.MUTED if is_over else Color.ERROR,
        mentioned_user_ids=pinged_user_ids,
    )
    # Members of the thread may be notified of every message in it.
    screen.is_silent = not pinged_user_ids
    return screen


def render_duel_panel(
    game: TriviaGame, duel_id: int, seat: int | None, language: str, status_text: str | None
) -> Screen | None:
    """Render the duel as `seat` sees it, or a spectator without a seat if it is None.

    If the duel no longer exists, return the game-over screen, or None while the game continues.
    """
    duel = create_view(game.state, seat, language).find_arena(duel_id)
    if duel is None:
        return _render_game_over_if_ended(game)
    if seat is not None and game.state.get_seat(seat).control is Control.HANDED_OVER:
        return render_seat_lost_screen(game)
    question = find_open_question(duel)
    if question is None:
        body = _build_intermission_components(game, duel)
    elif is_in_duel(duel, seat):
        body = _build_private_question(game, duel, question)
    else:
        body = [
            build_separator(),
            build_text(format_question(question), format_options(question)),
            build_question_picture(question.picture),
        ]
    return build_container_screen(
        build_text(
            *format_duel_heading(game, duel),
            None if seat is None else _format_personal_result(game, duel, seat),
            status_text and f"ℹ️ {status_text}",
        ),
        *body,
        None if seat is None else _build_panel_navigation(game, duel),
        build_attribution_text(duel.question) if duel.question else None,
        color=_get_panel_color(duel),
    )


def list_human_seats(game: TriviaGame, duel: ArenaView) -> list[int]:
    """Return the seats of the duelists and swarm members that a human controls."""
    human_seats = {
        player.seat
        for player in create_view(game.state).list_players()
        if player.control is Control.PERSON
    }
    sides = (duel.attacker, duel.defender)
    involved_seats = [side.seat for side in sides] + [seat for side in sides for seat in side.swarm]
    return [seat for seat in involved_seats if seat in human_seats and seat in game.participants]


def _render_game_over_if_ended(game: TriviaGame) -> Screen | None:
    """Render the game-over screen, or return None if the game has not ended."""
    summary = create_view(game.state).find_summary()
    return render_game_over_screen(game, summary) if summary else None


def _build_intermission_components(game: TriviaGame, duel: ArenaView) -> list[Component | None]:
    """Build the ready status or revealed answer that shows while no question is open."""
    closed_question = duel.question if duel.correct_option is not None else None
    lines = (
        format_revealed_question(game, duel, closed_question)
        if closed_question
        else format_ready_status(game, duel)
    )
    picture = build_question_picture(closed_question.picture) if closed_question else None
    return [build_separator(), build_text(*lines), picture] if lines else []


def _build_public_question(
    game: TriviaGame, duel: ArenaView, question: QuestionView
) -> list[Component | None]:
    """Build the question, who has answered and, if a swarm has a human, suggestion buttons."""
    sides = (duel.attacker, duel.defender)
    answered_seats = [side.seat for side in sides if side.committed]
    answered_text = "🔒 " + _("Answered: {names}").format(
        names=format_seat_names(game, answered_seats)
    )
    components = [
        build_separator(),
        build_text(
            format_question(question),
            format_options(question),
            "-# " + (answered_text if answered_seats else _("Nobody has answered yet.")),
        ),
        build_question_picture(question.picture, is_open=True),
    ]
    if any(seat in game.participants for side in sides for seat in side.swarm):
        build_suggest_id = partial(routes.SUGGEST, game.id, duel.id, duel.round)
        components.append(build_text("💡 " + _("Swarm: suggest an answer to your leader.")))
        components += build_answer_buttons(question, build_suggest_id, use_letter_labels=True)
    return components


def _build_private_question(
    game: TriviaGame, duel: ArenaView, question: QuestionView
) -> list[Component | None]:
    """Build the question with buttons that commit for a duelist or suggest for others."""
    use_letter_labels = has_long_options(question) or duel.suggestion_counts is not None
    route = routes.COMMIT if duel.own_side else routes.SUGGEST
    selected_option = duel.own_side.pick if duel.own_side else duel.suggestion
    return [
        build_separator(),
        build_text(
            format_question(question),
            format_options(question) if use_letter_labels else None,
            _format_answer_hint(duel),
        ),
        build_question_picture(question.picture, is_open=True),
        *build_answer_buttons(
            question,
            partial(route, game.id, duel.id, duel.round),
            use_letter_labels=use_letter_labels,
            selected_option=selected_option,
            disabled=not (duel.can_commit or duel.can_suggest),
        ),
    ]


def _format_answer_hint(duel: ArenaView) -> str:
    """Return the hint under the question: one short line, so the buttons do not move."""
    if duel.can_commit and duel.suggestion_counts:
        ranked_counts = sorted(
            zip(OPTION_LABELS, duel.suggestion_counts, strict=False), key=lambda pair: -pair[1]
        )
        counts_text = " ".join(f"**{letter}**×{count}" for letter, count in ranked_counts if count)
        template = _("Swarm says: {counts}") if counts_text else _("No word from your swarm yet.")
        return "💡 " + template.format(counts=counts_text)
    if duel.can_commit:
        return "-# " + _("Your first answer is final.")
    if duel.own_side and duel.own_side.pick_by_computer:
        return "-# 🤖 " + _("The computer answered for you.")
    if duel.own_side:
        return "-# 🔒 " + _("Locked in. Waiting for your rival.")
    if not duel.can_suggest:
        return "-# 🔒 " + _("Your leader has already answered.")
    if duel.suggestion is None:
        return "-# 💡 " + _("Suggest an answer. It costs nothing.")
    return "-# 💡 " + _("Suggested. You can still change it.")


def _format_personal_result(game: TriviaGame, duel: ArenaView, seat: int) -> str | None:
    """Describe the consequence of the duel's result for `seat`, or return None."""
    if duel.winner is None:
        return None
    if summary := create_view(game.state).find_summary():
        return (
            "🏆 " + _("One collective holds every model, and you are in it!")
            if summary.winners
            else None
        )
    attacker = duel.attacker.seat
    collective = create_view(game.state, seat).get_panel().collective
    if duel.winner == seat == attacker == collective.leader:
        growth_template = _("Your collective grows! Your next attack needs {need} charge.")
        return "🎉 " + growth_template.format(need=collective.required_charge)
    if duel.winner == attacker == collective.leader:
        absorbed_template = _(
            "You play for {leader}. Keep answering: all win together, and your score ranks you."
        )
        return absorbed_template.format(leader=format_seat_name(game, attacker))
    return _("Your charge is spent. Build it up and try again.") if seat == attacker else None


def _get_panel_color(duel: ArenaView) -> Color:
    """Return WARNING before the reveal, MUTED for a non-duelist, else SUCCESS or ERROR."""
    if duel.correct_option is None:
        return Color.WARNING
    if duel.own_side is None:
        return Color.MUTED
    is_success = (
        duel.own_side.pick == duel.correct_option
        if duel.winner is None
        else duel.winner == duel.own_side.seat
    )
    return Color.SUCCESS if is_success else Color.ERROR


def _build_panel_navigation(game: TriviaGame, duel: ArenaView) -> Component | None:
    """Build the back, refresh and report buttons that apply, or the post-duel buttons."""
    back_custom_id = routes.PLAY(game.id, duel.id)
    if is_duel_over(duel):
        report_button = _build_report_button(game, duel, _("Report question"))
        return _build_post_duel_buttons(game, back_custom_id, report_button)
    # Panels get no updates after a restart, so one without active buttons needs Refresh.
    is_waiting = not (duel.can_commit or duel.can_suggest)
    return build_action_row(
        None if duel.own_side else build_button(_("Back to questions"), back_custom_id),
        build_button(_("Refresh"), routes.ENTER(game.id, duel.id)) if is_waiting else None,
        _build_report_button(game, duel, pgettext("report a question", "Report"))
        if duel.phase is DuelPhase.REVEAL
        else None,
    )


def _build_report_button(game: TriviaGame, duel: ArenaView, label: str) -> Component | None:
    """Build the button that reports the question of `duel`, or return None if it has none."""
    if duel.question is None:
        return None
    return build_button(label, routes.REPORT_IN_DUEL(game.id, duel.id, duel.question.id))


def _build_enter_button(game: TriviaGame, duel: ArenaView) -> Component:
    """Build the button that opens the duel panel, labeled Ready in the ready phase."""
    if duel.phase is DuelPhase.READY:
        return build_button(
            pgettext("duel", "Ready"), routes.ENTER(game.id, duel.id), ButtonStyle.success
        )
    return build_button(_("Open my duel panel"), routes.ENTER(game.id, duel.id))


def _build_post_duel_buttons(
    game: TriviaGame, play_custom_id: str, extra_button: Component | None
) -> Component | None:
    """Build a results link if the game is over, else Keep playing and `extra_button`."""
    if game.state.is_over:
        return build_action_row(
            build_link_button(_("See the results"), build_slot_url(game, RESULTS_SLOT))
        )
    return build_action_row(
        build_button(_("Keep playing"), play_custom_id, ButtonStyle.success), extra_button
    )
