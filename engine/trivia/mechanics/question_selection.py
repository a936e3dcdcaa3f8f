"""Selection of the next charge or duel question, and of its option order.

Sets of questions are bit masks over the indices of the pool.
"""

from engine.game import Event
from engine.rng import create_rng
from engine.trivia.model.compact_question import CompactQuestion
from engine.trivia.model.events import PoolLow
from engine.trivia.model.question import Difficulty
from engine.trivia.model.question_pool import EASY, HARD, MEDIUM, get_difficulty_cycle
from engine.trivia.model.state import (
    HUMAN_CONTROLS,
    Duel,
    PresentedQuestion,
    Seat,
    TriviaState,
)

_DIFFICULTY_PREFERENCE = {EASY: (EASY, MEDIUM), MEDIUM: (MEDIUM, EASY), HARD: (HARD, MEDIUM)}
_STRONG_TABLE_CYCLE = (MEDIUM, HARD, MEDIUM, EASY, HARD)
_MIN_ANSWERS_FOR_ADJUSTMENT = 10
# By the weaker duelist's accuracy. Easier questions would draw the duel, and harder ones would
# reduce the stronger duelist to guessing as well.
_DUEL_CYCLE_BY_MIN_ACCURACY = {0.84: (HARD,), 0.74: (MEDIUM, HARD), 0.56: (MEDIUM,), 0.0: (EASY,)}
# A defender whose accuracy is this much higher gets easy questions, on which luck matters least.
_DEFENDER_ACCURACY_MARGIN = 0.04
# (correct, total), added to a duelist's answers so that the first few do not decide.
_ACCURACY_PRIOR = (4, 6)
_LOW_POOL_QUESTION_COUNT = 20
_MIN_STOCKED_SHARE = 0.2
_QUESTIONS_PER_BLOCK = 24


def assign_charge_question(state: TriviaState, seat: Seat, now: float) -> list[Event]:
    """Give `seat` its next charge question; return `PoolLow` if few unseen ones remain."""
    masks = state.pool.masks
    eligible_mask = masks.charge & ~int(state.duel_seen_mask, 16)
    seen_mask = int(seat.seen_mask, 16)
    unseen_mask = eligible_mask & ~seen_mask
    cycle_mask = seen_mask if unseen_mask else _get_reuse_mask(eligible_mask, seat.reused_mask)

    candidates = _prefer_mask(
        eligible_mask & ~cycle_mask, ~(1 << seat.presented[0]) if seat.question_count else 0
    )
    if seat.true_false_count + 1 > state.tuning.true_false_share * (seat.question_count + 1):
        candidates = _prefer_mask(candidates, ~masks.true_false | masks.pack)
    difficulty = _choose_charge_difficulty(state, cycle_mask.bit_count())
    candidates = _narrow_candidates(
        state, candidates, masks.language.get(seat.language, 0), difficulty
    )
    index = _choose_early_index(candidates, seat.number)

    if unseen_mask:
        seat.seen_mask = f"{cycle_mask | 1 << index:x}"
    else:
        seat.reused_mask = f"{cycle_mask | 1 << index:x}"
    if masks.true_false >> index & 1:
        seat.true_false_count += 1
    seat.question_count += 1
    seat.presented_at = now
    removed_option_count = sum([now - state.started_at >= age for age in state.tuning.trim_after])
    question = state.pool.get_question(index)
    seat.presented = (
        index,
        _choose_option_order(
            question, removed_option_count, state.seed, seat.number, seat.question_count
        ),
    )
    return _request_questions_if_low(state, unseen_mask)


def select_duel_question(state: TriviaState, duel: Duel) -> tuple[PresentedQuestion, list[Event]]:
    """Mark the next question of `duel` as used; return it and any `PoolLow` event.

    It prefers one that no seat has seen, taking it from the charge questions if necessary.
    """
    masks = state.pool.masks
    used_mask = int(state.duel_seen_mask, 16)
    unseen_mask = masks.four_options & ~used_mask
    language_mask = -1
    for seat in state.seats:
        unseen_mask &= ~int(seat.seen_mask, 16)
        if seat.control in HUMAN_CONTROLS:
            language_mask &= masks.language.get(seat.language, 0)

    if state.table:
        # Other tables share the charge questions, and the arena would reveal them.
        unseen_mask = _prefer_mask(unseen_mask, masks.duel)
    difficulty = choose_duel_difficulty(state, duel)
    asked_mask = _get_reuse_mask(masks.four_options, duel.asked_mask)
    candidates = (
        _prefer_mask(unseen_mask, masks.duel | masks.difficulty[difficulty])
        if unseen_mask
        else _get_reusable_duel_mask(state, duel, asked_mask)
    )
    candidates = _narrow_candidates(state, candidates, language_mask, difficulty)
    index = _choose_early_index(_prefer_mask(candidates, masks.duel), 0)

    duel.asked_mask = f"{asked_mask | 1 << index:x}"
    if unseen_mask:
        state.duel_seen_mask = f"{used_mask | 1 << index:x}"
    else:
        reused_mask = _get_reuse_mask(masks.four_options, state.duel_reused_mask)
        state.duel_reused_mask = f"{reused_mask | 1 << index:x}"
        # The arena is public, so the question is no longer new to any seat.
        for seat in state.seats:
            seat.seen_mask = f"{int(seat.seen_mask, 16) | 1 << index:x}"
    state.duel_question_count += 1
    order = _choose_option_order(
        state.pool.get_question(index), 0, state.seed, "duel", state.duel_question_count
    )
    # Duels can use up one difficulty long before the pool. If the pool has few of it, so has the
    # bank, and a request would only add the others.
    difficulty_mask = masks.difficulty[difficulty]
    is_well_stocked = difficulty_mask.bit_count() >= _MIN_STOCKED_SHARE * len(state.pool.questions)
    supply_mask = difficulty_mask if is_well_stocked and not state.table else masks.duel
    return (index, order), _request_questions_if_low(state, unseen_mask & supply_mask)


def choose_duel_difficulty(state: TriviaState, duel: Duel) -> Difficulty:
    """Return the host's difficulty or, if it is mixed, one that suits the duelists' accuracy."""
    if state.selection.difficulty:
        return state.selection.difficulty
    prior_correct, prior_total = _ACCURACY_PRIOR
    counts = [state.get_seat(side.seat).answers for side in duel.sides]
    attacker_accuracy, defender_accuracy = (
        (correct + prior_correct) / (total + prior_total) for correct, total in counts
    )
    if defender_accuracy > attacker_accuracy + _DEFENDER_ACCURACY_MARGIN:
        return EASY
    cycle = next(
        cycle
        for min_accuracy, cycle in _DUEL_CYCLE_BY_MIN_ACCURACY.items()
        if min(attacker_accuracy, defender_accuracy) >= min_accuracy
    )
    return cycle[duel.round % len(cycle)]


def update_easing(state: TriviaState) -> None:
    """Set `state.is_eased` when accuracy falls below `ease_below`, and clear it at `ease_until`."""
    correct_count, answer_count = state.answers
    threshold = state.tuning.ease_until if state.is_eased else state.tuning.ease_below
    state.is_eased = (
        answer_count >= _MIN_ANSWERS_FOR_ADJUSTMENT and correct_count < threshold * answer_count
    )


def _get_reusable_duel_mask(state: TriviaState, duel: Duel, asked_mask: int) -> int:
    """Return the best questions for `duel` outside `asked_mask`, when some seat has seen each."""
    four_options_mask = state.pool.masks.four_options
    candidates = four_options_mask & ~asked_mask
    # Otherwise one reveal would answer another duel's question, or this duel's next one.
    for active_duel in state.duels:
        if active_duel.round:
            candidates = _prefer_mask(candidates, ~(1 << active_duel.presented[0]))
    duel_seen_mask = seen_mask = int(state.duel_seen_mask, 16)
    for side in duel.sides:
        seen_mask |= int(state.get_seat(side.seat).seen_mask, 16)
    candidates = _prefer_mask(candidates, ~seen_mask)
    candidates = _prefer_mask(
        candidates, ~_get_reuse_mask(four_options_mask, state.duel_reused_mask)
    )
    # Both duelists have seen a duel question, but perhaps only one has seen a charge question.
    return _prefer_mask(candidates, duel_seen_mask)


def _get_reuse_mask(eligible_mask: int, reused_hex: str) -> int:
    """Return the questions already reused in this cycle, or 0 if the cycle is complete.

    Each cycle repeats the choices of the first, so the least recently seen question returns first.
    """
    cycle_mask = int(reused_hex, 16)
    return cycle_mask if eligible_mask & ~cycle_mask else 0


def _choose_charge_difficulty(state: TriviaState, presented_count: int) -> Difficulty:
    """Return EASY when easing applies, else the next difficulty of the normal or strong cycle."""
    if state.is_eased:
        return EASY
    correct_count, answer_count = state.answers
    is_strong_table = (
        state.selection.difficulty is None
        and answer_count >= _MIN_ANSWERS_FOR_ADJUSTMENT
        and correct_count > state.tuning.harden_above * answer_count
    )
    cycle = _STRONG_TABLE_CYCLE if is_strong_table else get_difficulty_cycle(state.selection)
    return cycle[presented_count % len(cycle)]


def _narrow_candidates(
    state: TriviaState, candidates: int, language_mask: int, difficulty: Difficulty
) -> int:
    """Filter `candidates` by each preference in turn, skipping any that leaves none."""
    masks = state.pool.masks
    # A selected pack takes priority even where it is untranslated.
    if state.selection.packs:
        candidates = _prefer_mask(_prefer_mask(candidates, masks.selected), masks.pack)
    candidates = _prefer_mask(_prefer_mask(candidates, language_mask), masks.selected)
    # A pack is played in full, so difficulty only orders it and must not bring repeats forward.
    candidates = _prefer_mask(candidates, masks.pack & ~masks.recent)
    for nearest in _DIFFICULTY_PREFERENCE[difficulty]:
        candidates = _prefer_mask(candidates, masks.difficulty[nearest])
    return _prefer_mask(candidates, ~masks.recent)


def _prefer_mask(candidates: int, preferred: int) -> int:
    """Return the bits of `candidates` that are in `preferred`, or all of them if none is."""
    return candidates & preferred or candidates


def _choose_early_index(candidates: int, seat: int) -> int:
    """Return one of the lowest indices in `candidates`.

    All seats advance through the pool together, which uses fewer questions. Each starts a block at
    its own offset, so that they do not get the same question at the same time.
    """
    block_start = _get_lowest_index(candidates) // _QUESTIONS_PER_BLOCK * _QUESTIONS_PER_BLOCK
    offset = seat * 7 % _QUESTIONS_PER_BLOCK
    rest_of_block = ((1 << _QUESTIONS_PER_BLOCK) - (1 << offset)) << block_start
    return _get_lowest_index(_prefer_mask(candidates, rest_of_block))


def _get_lowest_index(candidates: int) -> int:
    """Return the index of the lowest set bit of `candidates`."""
    return (candidates & -candidates).bit_length() - 1


def _choose_option_order(
    question: CompactQuestion, removed_option_count: int, seed: int, *labels: object
) -> str:
    """Return option indices as digits: the fixed order, or a shuffle less the removed options."""
    # Its options may refer to each other, so none is removed.
    if question.order is not None:
        return "".join(map(str, question.order))
    wrong_options = "123"[: question.option_count - 1]
    rng = create_rng(seed, "options", *labels)
    displayed = rng.sample(wrong_options, max(1, len(wrong_options) - removed_option_count))
    displayed.insert(rng.randrange(len(displayed) + 1), "0")
    return "".join(displayed)


def _request_questions_if_low(state: TriviaState, unseen_mask: int) -> list[Event]:
    """Return PoolLow and set the request flag if few questions are unseen and it is unset."""
    if state.has_requested_questions or unseen_mask.bit_count() > _LOW_POOL_QUESTION_COUNT:
        return []
    state.has_requested_questions = True
    return [PoolLow()]
