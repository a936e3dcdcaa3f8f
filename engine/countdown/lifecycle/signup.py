"""Joining, and the transitions from sign-up to the first turn (§1.1.3, §1.2)."""

from collections import Counter

from engine.countdown.lifecycle.absence import find_former_seat_violation
from engine.countdown.lifecycle.creation import count_computer_projects, has_enough_projects
from engine.countdown.lifecycle.pregame import (
    finalize_attributes,
    is_ballot_contested,
    tally_suggestions,
    validate_suggestions,
)
from engine.countdown.lifecycle.schedule import end_game, open_turn
from engine.countdown.mechanics.text_validation import (
    choose_unique_name,
    clean_name,
    compute_name_key,
    is_name_taken,
)
from engine.countdown.mechanics.vetting import grant_open_source_innovations
from engine.countdown.model import commands, default_names, events
from engine.countdown.model.enums import Control, Domain, Ending, Phase
from engine.countdown.model.limits import MAX_START_DELAY_SECONDS
from engine.countdown.model.private_state import PrivateState, ProjectContext
from engine.countdown.model.public_state import Project, PublicState
from engine.countdown.model.state import CountdownState, LateJoinTotals
from engine.countdown.model.violations import (
    Violation,
    ViolationCode,
    create_violation,
    raise_if_violation,
)
from engine.countdown.turn.resolution import create_snapshot
from engine.game import Event, RuleViolationError
from engine.rng import create_rng


def count_enrolled_players(board: PublicState) -> int:
    """Return the number of projects that joined as a person's."""
    return sum(project.joined_by_person for project in board.projects.values())


def find_join_violation(board: PublicState) -> Violation | None:
    """Return why no person can join the game now, or None."""
    if board.phase is Phase.OVER:
        return create_violation(ViolationCode.WRONG_PHASE, phase=board.phase)
    if board.phase is not Phase.SIGN_UP and not board.options.late_starts:
        return create_violation(ViolationCode.NO_LATE_STARTS)
    if count_enrolled_players(board) >= board.options.seats:
        return create_violation(ViolationCode.GAME_FULL, limit=board.options.seats)
    return None


def join_game(state: CountdownState, command: commands.Join, now: float) -> list[Event]:
    """Add a person's project.

    Without a start date, filling the last seat starts the Pre-Game.
    """
    board, options = state.board, state.board.options
    raise_if_violation(find_former_seat_violation(state, command.former_keys, None))
    raise_if_violation(find_join_violation(board))
    if command.domain not in options.allowed_domains:
        raise RuleViolationError(ViolationCode.DOMAIN_NOT_ALLOWED, allowed=options.allowed_domains)
    name = clean_name(command.name)
    if is_name_taken(name, (project.name for project in board.projects.values())):
        raise RuleViolationError(ViolationCode.NAME_TAKEN)
    is_late = board.phase is not Phase.SIGN_UP
    suggestions = () if is_late else validate_suggestions(board, command.suggestions)
    seat = _add_project(state, name, command.domain, Control.PERSON)
    state.private_states[seat].suggestions = suggestions
    if command.is_creator:
        state.creator_seat = seat
    new_events: list[Event] = [events.Joined(seat=seat, late=is_late)]
    if is_late:
        _add_computer_projects(state)
    elif options.start_at is None and count_enrolled_players(board) == options.seats:
        new_events += begin_pre_game(state, now)
    return new_events


def _add_project(state: CountdownState, name: str, domain: Domain, control: Control) -> int:
    """Create a project with its starting state, grow any active impediment; return its seat."""
    board, seat, attribute_count = state.board, state.next_seat, state.board.options.attribute_count
    project = Project(
        seat, name, domain, control, [1] * attribute_count, first_turn=max(1, board.turn)
    )
    project.joined_by_person = control is Control.PERSON
    private_state = PrivateState(
        [0] * attribute_count,
        strategy_seed=create_rng(state.seed, "quirk", compute_name_key(name)).getrandbits(32),
    )
    context = ProjectContext(board, project, private_state, {})
    if state.late_join_totals:
        _apply_late_join_values(state, context, state.late_join_totals)
    grant_open_source_innovations(context, board.turn)
    board.projects[seat], state.private_states[seat] = project, private_state
    state.tie_break_keys[seat] = create_rng(state.seed, "lot", compute_name_key(name)).getrandbits(
        48
    )
    state.next_seat += 1
    if board.impediment and board.is_impeded and board.phase is Phase.MAIN:
        board.impediment.size += board.tuning.impediment_per_project
        board.impediment.remaining += board.tuning.impediment_per_project
    return seat


def _apply_late_join_values(
    state: CountdownState, context: ProjectContext, totals: LateJoinTotals
) -> None:
    """Set each value to the lower of last turn's average and the current minimum."""
    projects, private_states = state.board.projects.values(), state.private_states.values()
    is_university = context.project.domain is Domain.EDU
    for attribute, total in enumerate(totals.ratings):
        lowest = min(project.ratings[attribute] for project in projects)
        context.project.ratings[attribute] = min(total // totals.project_count, lowest)
    for material, total in totals.production.items():
        lowest = min(project.production.get(material, 0) for project in projects)
        if rating := min(total // totals.project_count, lowest):
            context.project.production[material] = 0 if is_university else rating
    for material, total in totals.stocks.items():
        lowest = min(private_state.stocks.get(material, 0) for private_state in private_states)
        context.private_state.add_stock(material, min(total // totals.project_count, lowest))


def _add_computer_projects(state: CountdownState) -> None:
    """Add computer projects up to the configured count, each in a least-used allowed domain."""
    board = state.board
    human_count = count_enrolled_players(board)
    while len(board.projects) < human_count + count_computer_projects(board.options, human_count):
        rng = state.create_turn_rng("computer", len(board.projects))
        domain_counts = Counter(project.domain for project in board.projects.values())
        allowed = board.options.allowed_domains
        domain = min(rng.sample(allowed, len(allowed)), key=domain_counts.__getitem__)
        candidate_names = rng.sample(default_names.PROJECT_NAMES, len(default_names.PROJECT_NAMES))
        name = choose_unique_name(
            candidate_names, (project.name for project in board.projects.values())
        )
        _add_project(state, name, domain, Control.COMPUTER)


def leave_game(state: CountdownState, seat: int) -> list[Event]:
    """Remove the project at `seat` during sign-up."""
    del state.board.projects[seat], state.private_states[seat], state.tie_break_keys[seat]
    return [events.Left(seat=seat)]


def find_start_violation(board: PublicState, now: float) -> Violation | None:
    """Return why the creator cannot start the Pre-Game at `now`, or None."""
    options, allowed_from = board.options, board.created_at + MAX_START_DELAY_SECONDS
    if board.phase is not Phase.SIGN_UP:
        return create_violation(ViolationCode.WRONG_PHASE, phase=board.phase)
    if not board.human_projects or not has_enough_projects(options, count_enrolled_players(board)):
        return create_violation(ViolationCode.TOO_FEW_PROJECTS)
    if now < allowed_from and options.is_daily and not options.practice:
        return create_violation(
            ViolationCode.TOO_EARLY_TO_START, at=options.start_at or allowed_from
        )
    return None


def close_sign_up(state: CountdownState, now: float) -> list[Event]:
    """End sign-up at its deadline by starting the Pre-Game or dissolving the game.

    It dissolves if it has no start date or too few projects.
    """
    board = state.board
    if (
        board.options.start_at
        and board.human_projects
        and has_enough_projects(board.options, count_enrolled_players(board))
    ):
        return begin_pre_game(state, now)
    return end_game(board, Ending.DISSOLVED)


def begin_pre_game(state: CountdownState, now: float) -> list[Event]:
    """Tally the suggestions, add the computer projects and start the Pre-Game.

    A practice game with an uncontested ballot continues to the main phase.
    """
    board = state.board
    tally_suggestions(state)
    _add_computer_projects(state)
    board.phase = Phase.PRE_GAME
    open_turn(board, now)
    start_event = events.PreGameBegan(deadline=board.due)
    if board.options.practice and not is_ballot_contested(board):
        return [start_event, *begin_main_phase(state, now)]
    return [start_event]


def begin_main_phase(state: CountdownState, now: float) -> list[Event]:
    """Finalize the attributes, size the Impediment and open turn 1."""
    board = state.board
    finalize_attributes(state)
    if board.impediment:
        size = board.tuning.impediment_per_project * len(board.projects)
        board.impediment.size = board.impediment.remaining = size
    board.history.append(create_snapshot(board))
    board.phase, board.turn = Phase.MAIN, 1
    for private_state in state.private_states.values():
        private_state.is_active_this_turn = False
    open_turn(board, now)
    return [events.MainPhaseBegan(deadline=board.due)]
