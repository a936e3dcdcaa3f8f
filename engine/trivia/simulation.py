"""Simulation of complete games between computer players in virtual time."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, partial
from itertools import zip_longest
from math import inf
from random import Random

from engine.game import Tick
from engine.rng import create_rng
from engine.strength import Strength
from engine.trivia.computer.strategy import choose_move, choose_suggestion
from engine.trivia.mechanics.cooldown import RECENT_ANSWER_COUNT, find_cooldown_end, is_above_chance
from engine.trivia.model.commands import AddComputer, Begin, ExtendPool, TakeSeat
from engine.trivia.model.compact_question import CompactQuestion, QuestionBatch
from engine.trivia.model.question import (
    Difficulty,
    Question,
    QuestionFilter,
    QuestionText,
    Source,
)
from engine.trivia.model.question_pool import MAX_POOL_QUESTIONS, get_requested_counts
from engine.trivia.model.state import Control, EndReason, PresentedQuestion, TriviaState
from engine.trivia.model.tuning import Accuracy, BalanceConfig
from engine.trivia.rules import apply_command, create_game
from engine.trivia.views.view import create_view

MAX_GAME_SECONDS = 6 * 3600
_DISRUPTOR_SEAT = 0
_POLL_INTERVAL_SECONDS = 2.0


class Disruptor(Enum):
    """A simulated person who plays badly on purpose."""

    RANDOM_CLICKER = auto()
    """Answers at random from the start."""
    SABOTEUR = auto()
    """Plays normally until absorbed, and then answers and suggests only wrong options."""
    EVASIVE_SABOTEUR = auto()
    """A saboteur who answers a charge question correctly when a miss would be at chance level."""


_CLICK_INTERVAL_SECONDS = {
    Disruptor.RANDOM_CLICKER: 0.7,
    Disruptor.SABOTEUR: 2.1,
    Disruptor.EVASIVE_SABOTEUR: 0.7,
}


@dataclass(frozen=True)
class SimulationConfig:
    """The parameters of a simulated trivia game."""

    players: int = 8
    strength: Strength = Strength.MEDIUM
    difficulty: Difficulty | None = None
    disruptor: Disruptor | None = None
    accuracies: tuple[Accuracy, ...] = ()
    """One per player, assigned to seats at random. If empty, `strength` sets the accuracy."""


@dataclass(frozen=True)
class SimulationResult:
    """The outcome of one simulated game."""

    finished: bool
    seconds: float
    duel_count: int
    answer_count: int
    correct_count: int
    question_count: int
    """The charge questions of the seat that saw the most, plus all duel questions."""
    founder_accuracy: Accuracy | None
    """The Founder's entry in `SimulationConfig.accuracies`, if there is one."""


def simulate_game(config: SimulationConfig, seed: int) -> SimulationResult:
    """Simulate one game until it ends or `MAX_GAME_SECONDS` pass; return its outcome."""
    rng = create_rng(seed, "simulation")
    # Seats move in order within a tick, so a fixed assignment would bias the Founder rate.
    accuracies = tuple(rng.sample(config.accuracies, len(config.accuracies)))
    selection = QuestionFilter(difficulty=config.difficulty)
    tuning = BalanceConfig(needs_person=False, seat_accuracies=accuracies)
    state = create_game(seed, 0, tuning, selection)
    for _ in range(config.players):
        apply_command(state, AddComputer(strength=config.strength), 0)
    apply_command(state, Begin(batch=generate_questions(selection)), 0)

    now, next_click_at = 0.0, 0.0 if config.disruptor else inf
    while state.deadline is not None and now < MAX_GAME_SECONDS:
        now = min(state.deadline, next_click_at)
        if config.disruptor and now == next_click_at:
            next_click_at = _play_disruptor(state, config.disruptor, now, rng)
        else:
            apply_command(state, Tick(), now)
        if state.has_requested_questions and not state.is_over:
            pool_size = len(state.pool.questions)
            if pool_size < MAX_POOL_QUESTIONS:
                batch = generate_questions(selection, f"{pool_size}-")
                apply_command(state, ExtendPool(batch=batch), now)
    is_won = state.end_reason is EndReason.WON
    return SimulationResult(
        finished=is_won,
        seconds=now,
        duel_count=state.duels_started,
        answer_count=state.answers[1],
        correct_count=state.answers[0],
        question_count=max(seat.question_count for seat in state.seats) + state.duel_question_count,
        founder_accuracy=accuracies[state.seats[0].leader] if is_won and accuracies else None,
    )


def _play_disruptor(state: TriviaState, disruptor: Disruptor, now: float, rng: Random) -> float:
    """Make the move of `disruptor`, if it has one at `now`, and return the time of its next.

    The disruptor first takes over its seat from the computer; a saboteur only once absorbed.
    """
    seat = state.get_seat(_DISRUPTOR_SEAT)
    if seat.control is Control.COMPUTER:
        if disruptor is not Disruptor.RANDOM_CLICKER and seat.leader == seat.number:
            return now + _POLL_INTERVAL_SECONDS
        apply_command(state, TakeSeat(seat=seat.number), now)

    def choose_option(presented: PresentedQuestion) -> int:
        """Return the displayed index of the option that `disruptor` picks for `presented`."""
        order = presented[1]
        if disruptor is Disruptor.RANDOM_CLICKER:
            return order.index(rng.choice(order))
        must_be_correct = (
            disruptor is Disruptor.EVASIVE_SABOTEUR
            and presented == seat.presented
            and not is_above_chance((*seat.recent_answers, -len(order))[-RECENT_ANSWER_COUNT:])
        )
        return order.index("0" if must_be_correct else max(order))

    view = create_view(state, seat.number)
    leader_duel = state.find_seat_duel(seat.leader)
    if leader_duel and (arena := view.find_arena(leader_duel.id)):
        get_suggestion = partial(choose_option, leader_duel.presented)
        if suggestion := choose_suggestion(arena, seat.number, get_suggestion):
            apply_command(state, suggestion, now)
    duel, cooldown_end = state.find_seat_duel(seat.number), find_cooldown_end(state, seat) or 0
    if duel is None and cooldown_end > now:
        return min(cooldown_end, now + _POLL_INTERVAL_SECONDS)
    get_answer = partial(choose_option, (duel or seat).presented)
    if command := choose_move(view, Strength.EASY, get_answer, rng):
        apply_command(state, command, now)
    return now + _CLICK_INTERVAL_SECONDS[disruptor]


@cache
def generate_questions(selection: QuestionFilter, id_prefix: str = "") -> QuestionBatch:
    """Return a batch of synthetic four-option questions, sized for `selection`."""
    questions_by_difficulty = [
        [
            CompactQuestion.from_question(
                generate_question(f"{id_prefix}{difficulty}-{index}", difficulty)
            )
            for index in range(count)
        ]
        for difficulty, count in get_requested_counts(selection).items()
    ]
    return QuestionBatch(
        selected=tuple(
            question
            for row in zip_longest(*questions_by_difficulty)
            for question in row
            if question
        )
    )


def generate_question(question_id: str, difficulty: Difficulty) -> Question:
    """Return a synthetic English question whose correct option is "right"."""
    text = QuestionText(
        text=f"Question {question_id}?", options=("right", "wrong 1", "wrong 2", "wrong 3")
    )
    return Question(
        id=question_id,
        category="synthetic",
        difficulty=difficulty,
        source=Source.BUNDLED,
        wordings={"en": text},
    )
