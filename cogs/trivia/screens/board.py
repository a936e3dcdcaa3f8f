"""The board: the public message of a game in progress."""

from discord import ButtonStyle

from bot.i18n.translation import _, pgettext
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_link_button,
    build_section,
    build_separator,
    build_text,
)
from bot.ui.markdown import format_progress_bar, format_score
from bot.ui.screen import Component, Screen
from cogs.help.routes import HELP
from cogs.trivia import routes
from cogs.trivia.error_messages import format_pause_reason
from cogs.trivia.game_type import (
    BOARD_SLOT,
    SHORT_NAME_LENGTH,
    TriviaGame,
    build_slot_url,
    format_seat_name,
    format_seat_names,
    get_arena_slot,
)
from cogs.trivia.screens import table_status
from cogs.trivia.screens.scores import build_scores_button
from engine.trivia.mechanics.duel_history import DuelResult
from engine.trivia.views.view import create_view
from engine.trivia.views.view_models import ArenaView, CollectiveView


def render_board_screen(game: TriviaGame) -> Screen:
    """Render the collectives, active duels and recent duel results."""
    public_view = create_view(game.state)
    board = public_view.get_board()
    covered_text = _("The computer is playing for {names}.").format(
        names=format_seat_names(game, board.autoplay_seats)
    )
    # Empty bars would scroll the mention off a phone's screen.
    collectives = () if game.state.is_gated else board.collectives
    return build_container_screen(
        build_text(
            table_status.format_heading(game),
            public_view.paused and format_pause_reason(public_view.paused),
            table_status.format_awaited_players(game),
            table_status.format_clock_status(game),
        ),
        *(build_text(*_format_collective(game, collective)) for collective in collectives),
        build_separator() if board.duels or board.recent_results else None,
        *(_build_active_duel(game, duel) for duel in board.duels),
        build_text(
            *(
                f"-# {format_duel_result(game, result)}"
                for result in reversed(board.recent_results)
            ),
        ),
        build_text(
            f"-# {covered_text}" if board.autoplay_seats else None,
            "-# " + _("Press **Play** to get your questions."),
        ),
        build_action_row(
            build_play_button(game),
            build_button(_("Rules"), HELP("trivia")),
            build_button(pgettext("a game", "Leave"), routes.LEAVE(game.id)),
        ),
        build_action_row(
            build_scores_button(game),
            build_button(_("Take a seat"), routes.TAKE_SEAT(game.id))
            if board.has_open_seat
            else table_status.build_parent_link(game),
        ),
        color=Color.WARNING if public_view.paused else Color.BRAND,
        mentioned_user_ids=table_status.list_awaited_user_ids(game),
    )


def render_moved_screen(game: TriviaGame) -> Screen:
    """Render the final content of a board or arena that a newer message has replaced."""
    return build_container_screen(
        build_text(_("This game has moved to {channel}.").format(channel=f"<#{game.channel_id}>")),
        build_action_row(build_link_button(_("Open it"), build_slot_url(game, BOARD_SLOT))),
        color=Color.MUTED,
    )


def build_play_button(game: TriviaGame) -> Component:
    """Build the button that opens the user's panel."""
    return build_button(
        pgettext("verb", "Play"), routes.PLAY(game.id), ButtonStyle.success, emoji="▶️"
    )


def format_charge_bar(collective: CollectiveView, max_width: int = 10) -> str:
    """Format the collective's charge as a bar of at most `max_width` cells and a ratio."""
    charge, required_charge = collective.charge, collective.required_charge
    return (
        f"{format_progress_bar(charge, required_charge, min(required_charge, max_width))} "
        f"{charge}/{required_charge}"
    )


def format_duel_result(game: TriviaGame, result: DuelResult) -> str:
    """Return one sentence with the outcome and score of a finished duel."""
    attacker_points, defender_points = result.attacker_points, result.defender_points
    if not result.attacker_won:
        template = _("{defender} held off {attacker}, {score}.")
    elif result.stake > 1:
        template = _("{attacker} absorbed the collective of {defender}, {score}.")
    else:
        template = _("{attacker} absorbed {defender}, {score}.")
    return template.format(
        attacker=format_seat_name(game, result.attacker),
        defender=format_seat_name(game, result.defender),
        score=format_score(attacker_points, defender_points)
        if result.attacker_won
        else format_score(defender_points, attacker_points),
    )


def _format_collective(game: TriviaGame, collective: CollectiveView) -> list[str]:
    """Return a line of the collective's members and a line of its charge and status."""
    swarm = [seat for seat in collective.members if seat != collective.leader]
    leader = f"**{format_seat_name(game, collective.leader)}**"
    if collective.duel is not None:
        status_suffix = " · ⚔️ " + _("in a duel")
    elif collective.queued_target is not None:
        target = format_seat_name(game, collective.queued_target, SHORT_NAME_LENGTH)
        status_suffix = " · ⏳ " + _("attacks {name} next").format(name=target)
    else:
        status_suffix = (
            " · ⚡ " + _("can attack") if collective.charge >= collective.required_charge else ""
        )
    return [
        f"👑 {leader} + {format_seat_names(game, swarm)}" if swarm else leader,
        format_charge_bar(collective, 5) + status_suffix,
    ]


def _build_active_duel(game: TriviaGame, duel: ArenaView) -> Component | None:
    """Build the score of `duel`, with a link to its arena or a button for a private view."""
    attacker, defender = duel.attacker, duel.defender
    score_text = format_score(attacker.points, defender.points)
    line = (
        f"⚔️ {format_seat_name(game, attacker.seat)} **"
        f"{score_text}** {format_seat_name(game, defender.seat)}"
    )
    slot, link_label = get_arena_slot(duel.id), pgettext("a duel", "Watch")
    if slot in game.locations:
        return build_text(f"{line} · [{link_label}]({build_slot_url(game, slot)})")
    return build_section(build_button(link_label, routes.ENTER(game.id, duel.id)), line)
