"""Selection of the game's attributes in the Pre-Game (§1.2.1)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from engine.countdown.mechanics.text_validation import clean_name, compute_name_key, is_name_taken
from engine.countdown.model.commands import CastBallot
from engine.countdown.model.public_state import Attribute, AttributeSource, Candidate, PublicState
from engine.countdown.model.state import CountdownState
from engine.countdown.model.violations import ViolationCode
from engine.game import RuleViolationError


def validate_suggestions(board: PublicState, suggestions: Sequence[str]) -> tuple[str, ...]:
    """Return normalized `suggestions` without duplicates or existing attributes.

    Raise `RuleViolationError` if a name is invalid or they exceed the open slots.
    """
    unique_names: dict[str, str] = {}
    for name in map(clean_name, suggestions):
        if not is_name_taken(name, (attribute.name for attribute in board.attributes)):
            unique_names.setdefault(compute_name_key(name), name)
    if len(unique_names) > board.open_slots:
        raise RuleViolationError(ViolationCode.TOO_MANY_ATTRIBUTES, limit=board.open_slots)
    return tuple(unique_names.values())


def tally_suggestions(state: CountdownState) -> None:
    """Count all suggestions, promote the most frequent and put the next on the ballot."""
    board = state.board
    spellings: dict[str, list[str]] = defaultdict(list)
    for private_state in state.private_states.values():
        for name in validate_suggestions(board, private_state.suggestions):
            spellings[compute_name_key(name)].append(name)
    board.tally = [
        Candidate(max(sorted(variants), key=variants.count), len(variants))
        for _, variants in sorted(spellings.items(), key=lambda item: (-len(item[1]), item[0]))
    ]
    for count, group in groupby(board.tally, key=lambda candidate: candidate.suggested_by):
        tied = list(group)
        if count < 2 or len(tied) > board.open_slots:
            for candidate in tied:
                candidate.on_ballot = board.open_slots > 0
            return
        for candidate in tied:
            candidate.promoted = True
        _fill_attribute_slots(
            board, (candidate.name for candidate in tied), AttributeSource.PLAYERS
        )


def is_ballot_contested(board: PublicState) -> bool:
    """Return True if the ballot has more candidates than there are open slots."""
    return sum(candidate.on_ballot for candidate in board.tally) > board.open_slots


def cast_ballot(state: CountdownState, command: CastBallot) -> None:
    """Validate and store the seat's Pre-Game votes."""
    board, indices = state.board, tuple(sorted(set(command.candidates)))
    if not all(0 <= index < len(board.tally) and board.tally[index].on_ballot for index in indices):
        raise RuleViolationError(ViolationCode.NOT_ON_BALLOT)
    if len(indices) > board.open_slots:
        raise RuleViolationError(ViolationCode.TOO_MANY_ATTRIBUTES, limit=board.open_slots)
    state.private_states[command.seat].ballot = indices


def finalize_attributes(state: CountdownState) -> None:
    """Fill the open attribute slots by vote, then from past games, then built-in names."""
    board, rng = state.board, state.create_turn_rng("attributes")
    votes = Counter(
        choice for private_state in state.private_states.values() for choice in private_state.ballot
    )
    for choice, count in votes.items():
        board.tally[choice].votes = count
    ranked = rng.sample(board.tally, len(board.tally))
    ranked.sort(key=lambda candidate: (-candidate.votes, not candidate.on_ballot))
    _fill_attribute_slots(board, (candidate.name for candidate in ranked), AttributeSource.PLAYERS)
    for pool in (state.past_attributes, board.effective_vocabulary.attributes):
        _fill_attribute_slots(board, rng.sample(pool, len(pool)), AttributeSource.RANDOM)
    state.past_attributes = ()


def _fill_attribute_slots(
    board: PublicState, candidate_names: Iterable[str], origin: AttributeSource
) -> None:
    """Append an attribute for each unused name in `candidate_names` while slots are open."""
    for name in candidate_names:
        if board.open_slots and not is_name_taken(
            name, (attribute.name for attribute in board.attributes)
        ):
            board.attributes.append(Attribute(name, "", origin))
