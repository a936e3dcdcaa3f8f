"""Recognizes the corrected versions of questions, whose IDs change with their text."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

from engine.trivia.model.question import Question

_MIN_TEXT_SIMILARITY = 0.8
_MAX_COMPARED_TEXTS = 50


def find_successors(removed: Iterable[Question], added: Iterable[Question]) -> dict[str, Question]:
    """Return the question in `added` that corrects each one in `removed`, by the latter's ID.

    A successor keeps two of the text, the answer and the picture, and a changed text is similar.
    """
    groups: defaultdict[tuple[str | None, ...], list[Question]] = defaultdict(list)
    for question in added:
        for key in _list_keys(question):
            groups[key].append(question)
    successors = {}
    for question in removed:
        for key in _list_keys(question):
            candidates = groups.get(key, [])
            if key[0] is None and len(candidates) <= _MAX_COMPARED_TEXTS:
                by_text = {candidate.original.text: candidate for candidate in candidates}
                texts = get_close_matches(question.original.text, by_text, 1, _MIN_TEXT_SIMILARITY)
                candidates = [by_text[text] for text in texts]
            if len(candidates) == 1:
                successors[question.id] = candidates[0]
                break
    return successors


def is_corrected(old: Question, new: Question, language: str | None) -> bool:
    """Return True if `new` differs from `old` in its original or as shown in `language`."""
    return (old.original, old.order, old.get_translation(language or old.language)) != (
        new.original,
        new.order,
        new.get_translation(language or new.language),
    )


def has_aligned_options(old: Question, new: Question) -> bool:
    """Return True if a translation of `old` fits `new`: one option at most was retyped."""
    old_options, new_options = old.original.options, new.original.options
    return (
        len(old_options) == len(new_options)
        and sum(first != second for first, second in zip(old_options, new_options, strict=True)) < 2
        and bool(get_close_matches(old_options[0], new_options[:1], 1, _MIN_TEXT_SIMILARITY))
    )


def _list_keys(question: Question) -> list[tuple[str | None, ...]]:
    """Return (text, answer, picture) three times, each with another part left out."""
    text, answer, picture = question.original.text, question.original.options[0], question.picture
    return [(text, answer, None), (text, None, picture), (None, answer, picture)]
