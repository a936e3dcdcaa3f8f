"""Move selection for computer players, from a seat's view and a simulated answer.

A computer player does not read questions. The engine supplies an answer that is correct with a
configured probability.
"""

from collections.abc import Callable, Sequence
from random import Random

from engine.strength import Strength
from engine.trivia.model.commands import Answer, Attack, Commit, PlayerCommand, Ready, Suggest
from engine.trivia.model.state import DuelPhase
from engine.trivia.views.view import View
from engine.trivia.views.view_models import ArenaView, TargetView

# The probability of attacking the target with the largest stake instead of a random one.
_LARGEST_TARGET_PROBABILITY = {Strength.EASY: 0.3, Strength.MEDIUM: 0.5, Strength.HARD: 0.8}
# A leader changes its answer only for an option with at least two more suggestions.
_OWN_VOTE_WEIGHT = 1.5


def choose_move(
    view: View, strength: Strength, get_answer: Callable[[], int], rng: Random
) -> PlayerCommand | None:
    """Return the seat's next command, or None while it is waiting in a duel.

    `get_answer` returns the index of the option that the seat believes is correct.
    """
    panel = view.get_panel()
    if panel.duel is not None:
        arena = view.find_arena(panel.duel)
        return _choose_duel_move(arena, panel.seat, get_answer) if arena else None
    if panel.can_attack and panel.collective.queued_target is None:
        target = _choose_target(view.list_targets(), strength, rng)
        return Attack(seat=panel.seat, target=target.seat)
    return Answer(seat=panel.seat, question_number=panel.question_number, option=get_answer())


def choose_suggestion(
    arena: ArenaView, seat: int, get_answer: Callable[[], int]
) -> PlayerCommand | None:
    """Return a `Suggest` command, or None if `seat` cannot suggest or already has."""
    if not arena.can_suggest or arena.suggestion is not None:
        return None
    return Suggest(seat=seat, duel=arena.id, round=arena.round, option=get_answer())


def _choose_duel_move(
    arena: ArenaView, seat: int, get_answer: Callable[[], int]
) -> PlayerCommand | None:
    """Return Ready, a Commit that weighs suggestions against the seat's answer, or None."""
    if arena.phase is DuelPhase.READY:
        return Ready(seat=seat, duel=arena.id)
    if not arena.can_commit:
        return None
    option = get_answer()
    if arena.suggestion_counts:
        votes: list[float] = list(arena.suggestion_counts)
        votes[option] += _OWN_VOTE_WEIGHT
        option = votes.index(max(votes))
    return Commit(seat=seat, duel=arena.id, round=arena.round, option=option)


def _choose_target(targets: Sequence[TargetView], strength: Strength, rng: Random) -> TargetView:
    """Pick a random target, preferring idle ones and, by `strength`, the largest stake."""
    if rng.random() < _LARGEST_TARGET_PROBABILITY[strength]:
        max_stake = max(target.stake for target in targets)
        targets = [target for target in targets if target.stake == max_stake]
    return rng.choice([target for target in targets if not target.is_busy] or targets)
