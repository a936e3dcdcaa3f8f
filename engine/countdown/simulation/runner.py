"""Simulation of one complete game."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from engine.countdown.computer.player import Negotiator, play_computer_seats
from engine.countdown.computer.strategy import STRATEGIES, Strategy, Style, randomize_strategy
from engine.countdown.lifecycle.creation import create_game
from engine.countdown.lifecycle.presence import record_activity
from engine.countdown.model import default_names, events
from engine.countdown.model.commands import Join, Ready
from engine.countdown.model.enums import ActionType, Control, Domain, Ending
from engine.countdown.model.limits import MAX_ATTRIBUTES, MAX_PEOPLE
from engine.countdown.model.settings import NamedDescription, Settings
from engine.countdown.model.state import CountdownState
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.rules import apply_command
from engine.countdown.simulation.exploit_strategies import (
    create_colluding_negotiator,
    get_strategy_override,
    negotiate_with_no_votes,
)
from engine.countdown.simulation.simulated_player import ABSENT_TURNS, follow_advice
from engine.countdown.simulation.strategy_names import StrategyName
from engine.countdown.views.results import compute_standings
from engine.game import Event, Tick
from engine.rng import create_rng
from engine.strength import Strength

_DOMAINS = tuple(Domain)
TEST_SEAT, HELPER_SEAT = 1, 2


@dataclass(frozen=True)
class SimulationConfig:
    """The parameters of a simulated Countdown game."""

    projects: int = len(_DOMAINS)
    attributes: int = MAX_ATTRIBUTES
    strength: Strength = Strength.MEDIUM
    doomsday: bool = False
    impediment: bool = False
    test_strategy: StrategyName | None = None
    colluding: bool = False
    all_vote_no: bool = False
    tuning: BalanceConfig = field(default_factory=BalanceConfig)


class SimulationResult(NamedTuple):
    """The outcome of one simulated game."""

    ending: Ending | None
    turns: int
    wins: dict[Domain, float]
    """The share of the win by domain. Joint winners split it equally."""
    test_seat_win: float
    pair_win: float
    half_time_win: float
    """The share of the win that went to the leader at half time, averaged over tied leaders."""
    usage_counts: Counter[str]
    """The number of executions of each action type, effect and deal type."""
    half_time_score: int
    """The leader's score at half time, in thousandths."""
    moving_turn_count: int
    """The turns that changed the whole percentage that at least one project shows."""
    proposal_count: int
    counted_proposal_count: int
    passed_proposal_count: int
    style_counts: Counter[Style]
    """The number of projects that played each style. A simulated person has none."""
    style_wins: dict[Style, float]
    is_test_seat_replaced: bool
    """Whether the computer controlled the test seat at the end because of its absence."""
    is_test_seat_rated: bool


def create_simulated_game(
    config: SimulationConfig, seed: int, game_index: int = 0
) -> CountdownState:
    """Return a game at turn 1. The domain of seat 1 rotates with `game_index`."""
    human_count = min(config.projects, MAX_PEOPLE)
    settings = Settings(
        max_people=human_count,
        ratio=(config.projects - human_count, human_count),
        strength=config.strength,
        attribute_count=config.attributes,
        doomsday=NamedDescription(name="Doomsday Clock") if config.doomsday else None,
        impediment=NamedDescription(name="Impediment") if config.impediment else None,
        tuning=config.tuning,
    )
    state, rng = create_game(settings, seed, 0), create_rng(seed, "table")
    first_domain = _DOMAINS[game_index % len(_DOMAINS)]
    other_domains = rng.sample(
        [domain for domain in _DOMAINS if domain is not first_domain], len(_DOMAINS) - 1
    )
    for index, name in enumerate(rng.sample(default_names.PROJECT_NAMES, human_count)):
        apply_command(
            state, Join(name=name, domain=[first_domain, *other_domains][index % len(_DOMAINS)]), 0
        )
    for project in state.board.human_projects:
        apply_command(state, Ready(seat=project.seat), 0)
    apply_command(state, Tick(), state.deadline or 0)
    return state


def play_turns(state: CountdownState, config: SimulationConfig) -> Iterator[list[Event]]:
    """Play all seats as `config` specifies, and yield each turn's events."""
    strategies, negotiators = _assign_strategies(state, config)
    absent_turns = ABSENT_TURNS.get(config.test_strategy)
    while (now := state.deadline) is not None:
        turn_events = []
        if absent_turns is not None and state.board.turn not in absent_turns:
            turn_events += follow_advice(state, TEST_SEAT, now)
        for seat in strategies:
            record_activity(state, seat, now)
        turn_events += play_computer_seats(state, strategies, negotiators)
        yield turn_events + apply_command(state, Tick(), now)


def _assign_strategies(
    state: CountdownState, config: SimulationConfig
) -> tuple[dict[int, Strategy], dict[int, Negotiator]]:
    """Return the strategies and negotiators of the joined seats, except a simulated person's."""
    seats = [
        seat
        for seat in state.list_seats_by_tie_break()
        if state.board.projects[seat].joined_by_person
    ]
    strategies = dict.fromkeys(seats, STRATEGIES[config.strength])
    negotiators: dict[int, Negotiator] = (
        dict.fromkeys(seats, negotiate_with_no_votes) if config.all_vote_no else {}
    )
    if config.test_strategy in ABSENT_TURNS:
        del strategies[TEST_SEAT]
    elif config.test_strategy:
        strategies[TEST_SEAT], negotiators[TEST_SEAT] = get_strategy_override(
            config.test_strategy, config.strength
        )
    if config.colluding:
        negotiators |= dict.fromkeys(
            (TEST_SEAT, HELPER_SEAT), create_colluding_negotiator(TEST_SEAT, HELPER_SEAT)
        )
    return strategies, negotiators


def simulate_game(config: SimulationConfig, seed: int, game_index: int = 0) -> SimulationResult:
    """Simulate one game to its end, and return its outcome."""
    state = create_simulated_game(config, seed, game_index)
    board, usage_counts = state.board, Counter[str]()
    for turn_events in play_turns(state, config):
        usage_counts.update(_iterate_usage_keys(state, turn_events))
    win_shares = {seat: 1 / len(board.winners) for seat in board.winners}
    wins = dict.fromkeys((project.domain for project in board.projects.values()), 0.0)
    for seat, win_share in win_shares.items():
        wins[board.projects[seat].domain] += win_share
    half_time_scores = board.history[board.turn // 2].scores
    leaders = [
        seat for seat, score in half_time_scores.items() if score == max(half_time_scores.values())
    ]
    styles = {
        seat: randomize_strategy(strategy, state.private_states[seat].strategy_seed).style
        for seat, strategy in _assign_strategies(state, config)[0].items()
    }
    shown_percentages = [
        [score // 10 for score in snapshot.scores.values()] for snapshot in board.history
    ]
    test_standing = next(row for row in compute_standings(board) if row.seat == TEST_SEAT)
    return SimulationResult(
        ending=board.ending,
        turns=board.turn,
        wins=wins,
        test_seat_win=win_shares.get(TEST_SEAT, 0),
        pair_win=win_shares.get(TEST_SEAT, 0) + win_shares.get(HELPER_SEAT, 0),
        half_time_win=sum(win_shares.get(seat, 0) for seat in leaders) / len(leaders),
        usage_counts=usage_counts,
        half_time_score=half_time_scores[leaders[0]],
        moving_turn_count=sum(old != new for old, new in pairwise(shown_percentages)),
        proposal_count=board.proposals_made,
        counted_proposal_count=board.proposals_made - len(board.proposals),
        passed_proposal_count=len(board.materials) + len(board.innovations),
        style_counts=Counter(styles.values()),
        style_wins={
            style: sum(win_shares.get(seat, 0) for seat in styles if styles[seat] is style)
            for style in Style
        },
        is_test_seat_replaced=board.projects[TEST_SEAT].control is Control.ABSENT,
        is_test_seat_rated=test_standing.has_played_half(board.turn),
    )


def _iterate_usage_keys(state: CountdownState, turn_events: list[Event]) -> Iterator[str]:
    """Yield a key for each action type, effect, deal, license and revocation used this turn."""
    for private_state in state.private_states.values():
        for result in private_state.report.order_results if private_state.report else ():
            if result.execution_count or (
                result.spent and result.action.kind is ActionType.DEVELOP
            ):
                yield result.action.kind
                if result.action.kind is ActionType.UTILIZE:
                    yield from state.board.innovations[result.action.innovation or 0].effects
    for event in turn_events:
        if isinstance(event, events.DealStruck):
            yield event.kind
        elif isinstance(event, events.LicenseTaken):
            yield "licence"
        elif isinstance(event, events.LicenseRevoked):
            yield "revocation"
