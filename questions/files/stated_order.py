"""Reads and writes the Option Order column."""

import re
from collections.abc import Sequence
from itertools import permutations
lazy from difflib import SequenceMatcher

from engine.trivia.model.question import Question
from questions.option_order import find_fixed_order, keeps_catch_all_last, refers_to_positions

_SEPARATOR = " | "
_NUMBERS_PATTERN = re.compile(r"[0-9 ,;.\-\[\]]+")
_MIN_SIMILARITY = 0.6


def format_stated_order(question: Question) -> str:
    """Return the cell for `question`, which is empty if an import derives the same order.

    The cell lists texts, so that it stays valid when a host swaps the correct answer.
    """
    order, original = question.order, question.original
    if not order or question.is_true_false:
        return ""
    if order == find_fixed_order(original.text, original.options, None):
        return ""
    if any("|" in option for option in original.options):
        return " ".join(str(index + 1) for index in order)
    return _SEPARATOR.join(original.options[index] for index in order)


def parse_stated_order(cell: str, options: Sequence[str]) -> tuple[int, ...] | None:
    """Return the display order that `cell` gives `options`, or None if it does not fit them."""
    if _NUMBERS_PATTERN.fullmatch(cell):
        order = tuple(int(digit) - 1 for digit in re.findall("[0-9]", cell))
    else:
        order = _match_texts([text.strip() for text in cell.split("|")], options)
    if sorted(order) != list(range(len(options))):
        return None
    displayed = [options[index] for index in order]
    return order if refers_to_positions(options) or keeps_catch_all_last(displayed) else None


def _match_texts(texts: Sequence[str], options: Sequence[str]) -> tuple[int, ...]:
    """Return the index in `options` of each of `texts`. One option may be entirely rewritten."""
    if len(texts) != len(options):
        return ()
    if set(texts) == set(options):
        return tuple(map(options.index, texts))
    scores = [[SequenceMatcher(None, text, option).ratio() for option in options] for text in texts]

    def list_scores(order: tuple[int, ...]) -> list[float]:
        """Return the match score of the option that `order` puts at each position."""
        return [scores[position][index] for position, index in enumerate(order)]

    best_order = max(permutations(range(len(options))), key=lambda order: sum(list_scores(order)))
    rewritten_count = sum(score < _MIN_SIMILARITY for score in list_scores(best_order))
    return best_order if rewritten_count <= 1 else ()
