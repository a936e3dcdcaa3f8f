"""Resolves a row's answer, given as a letter, position or text, to option numbers."""

import re
from enum import IntEnum, auto

from questions.files.cells import MultipartText
from questions.files.tabular.header import parse_option_number
from questions.files.tabular.heading_names import OPTION_HEADING_PATTERN
from questions.files.tabular.option_lists import OptionsByNumber
from questions.normalization import fold_case, fold_case_and_accents


class AnswerStyle(IntEnum):
    """The ways in which an answer cell can refer to an option."""

    TEXT = auto()
    LETTER = auto()
    POSITION = auto()
    HEADING = auto()
    """For example "Option 2", which a host can use to resolve an ambiguity."""


AnswerCandidates = dict[AnswerStyle, tuple[int, ...]]
"""The option numbers that an answer refers to, for each style in which it is valid."""

_SEPARATOR = r"[ ,;/&+|]+"
_STYLE_PATTERNS = {
    AnswerStyle.LETTER: re.compile(rf"\(?([a-h](?:{_SEPARATOR}[a-h])*)[.),]?"),
    AnswerStyle.POSITION: re.compile(rf"\(?([0-9](?:{_SEPARATOR}[0-9])*)[.),]?"),
    AnswerStyle.HEADING: re.compile(
        rf"(?:{OPTION_HEADING_PATTERN}|opt|ans)[ _]?([a-h0-9](?:,[a-h0-9])*)"
    ),
}
_ZERO_DECIMALS_PATTERN = re.compile(r"(?<=^[0-9])[.,]0+$")
_LABELED_TEXT_PATTERN = re.compile(r"\(?([a-h1-9]) ?(?:[.:-] |\) ?)(.+)")


def match_option_text(answer: str, options: OptionsByNumber) -> tuple[int, ...]:
    """Return a 1-tuple with the number of the option equal to `answer`, or `()`.

    Without an exact match, a unique case-insensitive match is used.
    """
    for number, option in options.items():
        if option == answer:
            return (number,)
    folded_answer = fold_case(answer)
    # Folding merges at most two characters into one, so longer options need no comparison.
    max_length = 2 * len(folded_answer)
    matches = {
        option: number
        for number, option in options.items()
        if len(option) <= max_length and fold_case(option) == folded_answer
    }
    return tuple(matches.values()) if len(matches) == 1 else ()


def parse_answer_candidates(
    answer: str, options: OptionsByNumber, first_position: int, *, by_position: bool
) -> AnswerCandidates:
    """Return the options that `answer` could refer to, for each answer style.

    `first_position` is 0 or 1. With `by_position`, a number is always read as a position.
    """
    candidates: AnswerCandidates = {}
    normalized = _ZERO_DECIMALS_PATTERN.sub("", fold_case_and_accents(answer))
    if by_position:
        # In locales with a decimal comma, a spreadsheet stores "1,3" as the number 1.3.
        normalized = normalized.replace(".", ",")
    for style, pattern in _STYLE_PATTERNS.items():
        if match := pattern.fullmatch(normalized):
            numbers = tuple(map(parse_option_number, re.split(_SEPARATOR, match[1])))
            if style is AnswerStyle.LETTER and 0 in options:
                numbers = tuple(number - 1 for number in numbers)
            elif style is AnswerStyle.POSITION and 0 not in options:
                numbers = tuple(number + 1 - first_position for number in numbers)
            if all(number in options for number in numbers):
                candidates[style] = numbers
            if by_position and style is AnswerStyle.POSITION:
                return candidates
    if numbers := match_option_text(answer, options) or (
        () if candidates else _parse_compound_answer(answer, options)
    ):
        candidates[AnswerStyle.TEXT] = numbers
    return candidates


def _parse_compound_answer(answer: str, options: OptionsByNumber) -> tuple[int, ...]:
    """Parse "B) Paris", if its label and text agree, or a list such as "Paris; Rome"."""
    if match := _LABELED_TEXT_PATTERN.fullmatch(fold_case(answer)):
        number = parse_option_number(match[1])
        if fold_case(options.get(number, "")) == match[2]:
            return (number,)
    texts = (
        answer.parts[:10]
        if isinstance(answer, MultipartText)
        else re.split(r" ?[;|] ?|, ", answer, maxsplit=9)
    )
    parts = [match_option_text(text, options) for text in texts]
    return tuple(part[0] for part in parts) if all(parts) else ()
