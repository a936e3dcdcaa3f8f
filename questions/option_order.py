"""Detects options that must not be shuffled, in English, Spanish and Turkish."""

import hashlib
import re
from collections.abc import Sequence

from questions.normalization import fold_case_and_accents

TRUE_FALSE_PAIRS = (
    ("true", "false"),
    ("yes", "no"),
    ("verdadero", "falso"),
    ("cierto", "falso"),
    ("si", "no"),
    ("dogru", "yanlis"),
    ("evet", "hayir"),
)

_ALL_OF_THE_ABOVE_PATTERN = re.compile(
    r"(all|both|any|either)( \w+)? (of )?(the above|above|these|them|those)\b"
    r"|all (three|four|the|of the) (options|answers|choices)\b|(both|all three)\W*$"
    r"|tod[ao]s (l[ao]s )?(\w+ )?(anteriores|opciones|ell[ao]s|est[ao]s|son correctas)\b"
    r"|(amb[ao]s|hepsi|tumu|her ikisi( de)?)\W*$|yukaridakilerin (hepsi|tumu)"
)
_NONE_OF_THE_ABOVE_PATTERN = re.compile(
    r"(none|neither) (of )?(the above|above|these|them|those|the (options|answers|choices))\b"
    r"|ningun[ao] (de (l[ao]s )?(\w+ )?(anteriores|opciones|ell[ao]s|est[ao]s)|es correcta)\b"
    r"|(neither|hicbiri)\W*$|yukaridakilerin hicbiri|yukaridakilerden hicbiri"
)
_OPTION_LABEL = r"\(?[a-e1-5]\)?"
_POSITION_REFERENCE_PATTERN = re.compile(
    r"(?!\d,\d)"  # a decimal comma
    r"((both|only|neither|either|options?|answers?|solo|tanto|ni|hem|ne|yalniz) )*"
    rf"{_OPTION_LABEL}((,? (and|or|nor|y|o|ni|como|ve|veya|hem|ne)( de)? |, ?| ?& ?)"
    rf"{_OPTION_LABEL})+"
    r"( (only|are \w+|son \w+))?\W*$"
    r"|(both|neither) of the above|the (first|last) two\b"
)


def find_true_false_order(options: Sequence[str]) -> tuple[int, int] | None:
    """Return the indexes of (true, false) in `options`, or None for other options."""
    if len(options) != 2:
        return None
    first, second = (fold_case_and_accents(option).rstrip(".") for option in options)
    if (first, second) in TRUE_FALSE_PAIRS:
        return (0, 1)
    return (1, 0) if (second, first) in TRUE_FALSE_PAIRS else None


def refers_to_positions(options: Sequence[str]) -> bool:
    """Return True if some, but not all, options refer to others, as in "A and C"."""
    reference_count = sum(
        bool(_POSITION_REFERENCE_PATTERN.match(fold_case_and_accents(option))) for option in options
    )
    return 0 < reference_count < len(options)


def find_fixed_order(
    text: str, options: Sequence[str], correct_index: int | None
) -> tuple[int, ...] | None:
    """Return the required display order of `options`, or None if they can be shuffled.

    The correct answer is `options[0]`, and `correct_index` is its index in the author's order.
    """
    folded_options = list(map(fold_case_and_accents, options))
    if correct_index is not None and refers_to_positions(folded_options):
        return (*range(1, correct_index + 1), 0, *range(correct_index + 1, len(options)))
    ranks = list(map(_compute_rank, folded_options))
    if not any(ranks):
        return None

    def compute_sort_key(index: int) -> tuple[int, bytes]:
        """Return the option's rank, then a hash of the question and option as the tiebreaker."""
        # Derived only from the text, so that the order does not reveal the correct option.
        return ranks[index], hashlib.blake2b(f"{text}\n{options[index]}".encode()).digest()

    return tuple(sorted(range(len(options)), key=compute_sort_key))


def keeps_catch_all_last(displayed_options: Sequence[str]) -> bool:
    """Return True unless an option such as "All of the above" precedes an ordinary one."""
    flags = [_compute_rank(fold_case_and_accents(option)) > 0 for option in displayed_options]
    return flags == sorted(flags)


def _compute_rank(option: str) -> int:
    """Return 2 for a "none of the above" option, 1 for "all of the above", and 0 otherwise."""
    if _NONE_OF_THE_ABOVE_PATTERN.match(option):
        return 2
    return 1 if _ALL_OF_THE_ABOVE_PATTERN.match(option) else 0
