"""Infers a table's key convention from its headings and all its rows, and applies it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.trivia.model.question import MAX_OPTIONS
from questions.files.collector import ParseResultBuilder
from questions.files.read_options import KeyConvention
from questions.files.tabular.answer_key import (
    AnswerCandidates,
    AnswerStyle,
    parse_answer_candidates,
)
from questions.files.tabular.header import KeyHints
from questions.files.tabular.heading_names import OPTION_HEADING_PATTERN
from questions.files.tabular.option_lists import OptionsByNumber
from questions.issues import InvalidQuestionError, IssueKind
from questions.normalization import fold_case_and_accents

_DIGIT_PATTERN = re.compile(r"(\d)(?:[.,]0+)?")
_NUMBER_PATTERN = re.compile(r"-?[0-9][0-9.,]*")
_OPTION_REFERENCE_PATTERN = re.compile(rf"({OPTION_HEADING_PATTERN})\b|\(?[a-d1-4]( ?[:)]| [-–]) ")
_STYLES_BY_CONVENTION = {
    KeyConvention.TEXT: AnswerStyle.TEXT,
    KeyConvention.LETTER: AnswerStyle.LETTER,
    KeyConvention.FROM_ONE: AnswerStyle.POSITION,
    KeyConvention.FROM_ZERO: AnswerStyle.POSITION,
}
_FIRST_POSITIONS = {KeyConvention.FROM_ZERO: 0}
_MAJORITY_RATIO = 5
"""The ratio of supporting to contradicting rows above which the latter count as typos."""


@dataclass(slots=True)
class AnswerKey:
    """A row's answer cell, with either all its `options` or only its `incorrect` ones."""

    answer: str
    options: OptionsByNumber
    incorrect: list[str]
    error_kind: IssueKind | None = None
    candidates: AnswerCandidates = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class AnswerColumn:
    """How a table's answer cells refer to its options."""

    convention: KeyConvention | None = None
    """Set if the host chose it, or if the option columns hold only incorrect answers."""
    styles: frozenset[AnswerStyle] = frozenset()
    """The styles of the unambiguous rows."""
    is_first_position_unknown: bool = False
    has_unmatched_answers: bool = False
    is_mostly_unmatched: bool = False

    def resolve_options(self, key: AnswerKey) -> tuple[list[str], tuple[int, ...], bool]:
        """Return (options, correct indexes, whether the options are in display order).

        Raises `InvalidQuestionError` if the correct option is missing or ambiguous.
        """
        if key.error_kind:
            raise InvalidQuestionError(key.error_kind)
        if key.options and self.convention is KeyConvention.FIRST:
            return (
                [key.options.get(min(1, *key.options), ""), *_list_later_options(key.options)],
                (0,),
                False,
            )
        if not key.answer:
            raise InvalidQuestionError(IssueKind.NO_ANSWER)
        if not key.options or self.convention is KeyConvention.SEPARATE:
            return [key.answer, *key.incorrect, *key.options.values()], (0,), False
        numbers = range(min(1, *key.options), max(key.options) + 1)
        options = [key.options.get(number, "") for number in numbers]
        return options, tuple(map(numbers.index, self._resolve_numbers(key))), True

    def _resolve_numbers(self, key: AnswerKey) -> tuple[int, ...]:
        """Return the correct options' numbers; raise if the answer is ambiguous or matches none."""
        candidates = key.candidates
        if self.convention:
            style = _STYLES_BY_CONVENTION[self.convention]
            if numbers := candidates.get(style) or candidates.get(AnswerStyle.HEADING):
                return numbers
            candidates = {}
        if (
            self.is_first_position_unknown
            and (AnswerStyle.POSITION in candidates or _DIGIT_PATTERN.fullmatch(key.answer))
            and not (self.styles == {AnswerStyle.TEXT} and AnswerStyle.TEXT in candidates)
        ):
            raise InvalidQuestionError(IssueKind.COUNTS_FROM_ZERO)
        if not candidates:
            raise InvalidQuestionError(IssueKind.ANSWER_NOT_AN_OPTION, answer=key.answer)
        if not self._may_be_missing_text(key):
            if len(set(candidates.values())) == 1:
                return next(iter(candidates.values()))
            if len(self.styles) == 1 and self.styles <= candidates.keys():
                return candidates[next(iter(self.styles))]
        raise InvalidQuestionError(IssueKind.AMBIGUOUS_ANSWER, answer=key.answer)

    def _may_be_missing_text(self, key: AnswerKey) -> bool:
        """Return True if a letter or number could be an answer that the options omit."""
        if self.is_mostly_unmatched:
            return key.candidates.keys() <= {AnswerStyle.LETTER, AnswerStyle.POSITION}
        is_text_column = self.styles <= {AnswerStyle.TEXT} and (
            bool(self.styles) or self.has_unmatched_answers
        )
        return is_text_column and _resembles_options(key)


def infer_answer_column(
    keys: Sequence[AnswerKey], hints: KeyHints, builder: ParseResultBuilder
) -> AnswerColumn:
    """Return the convention of `keys`, set their candidates, and report any assumption."""
    keys = [key for key in keys if key.options and key.answer]
    if convention := builder.options.key_convention:
        builder.layout.is_key_uncertain = True
        by_position = _STYLES_BY_CONVENTION.get(convention) is AnswerStyle.POSITION
        _set_candidates(keys, _FIRST_POSITIONS.get(convention, 1), by_position=by_position)
        return AnswerColumn(convention)
    first_position, is_proven = _infer_first_position(keys, hints)
    _set_candidates(keys, 0 if first_position == 0 else 1, by_position=hints.by_position)
    unmatched = [key for key in keys if not key.candidates and not _is_invalid_label(key)]
    is_mostly_unmatched = not hints.by_position and len(unmatched) > max(1, len(keys) // 2)
    if is_mostly_unmatched and _are_options_all_incorrect(keys):
        builder.add_file_warning(IssueKind.ANSWERS_SEPARATE)
        return AnswerColumn(KeyConvention.SEPARATE)
    styles = {
        style
        for key in keys
        if len(key.candidates) == 1 and (hints.by_position or not _resembles_options(key))
        for style in key.candidates
    } - {AnswerStyle.HEADING}
    uses_positions = AnswerStyle.POSITION in styles or not styles
    if first_position is not None and not is_proven and uses_positions:
        builder.add_file_warning(IssueKind.FIRST_POSITION_ASSUMED, first=first_position)
    return AnswerColumn(
        styles=frozenset(styles),
        is_first_position_unknown=first_position is None,
        has_unmatched_answers=any(not _NUMBER_PATTERN.fullmatch(key.answer) for key in unmatched),
        is_mostly_unmatched=is_mostly_unmatched,
    )


def _list_later_options(options: OptionsByNumber) -> list[str]:
    """List the options except the first, which is numbered 0 or 1."""
    return [option for number, option in options.items() if number != min(1, *options)]


def _set_candidates(keys: Sequence[AnswerKey], first_position: int, *, by_position: bool) -> None:
    """Set each key's `candidates` to the possible interpretations of its answer."""
    for key in keys:
        key.candidates = parse_answer_candidates(
            key.answer, key.options, first_position, by_position=by_position
        )


def _infer_first_position(keys: Sequence[AnswerKey], hints: KeyHints) -> tuple[int | None, bool]:
    """Return (the first option's position or None if ambiguous, whether the file proves it).

    An answer of 0 proves 0, and an answer equal to the option count proves 1.
    """
    position_count = possible_zero_count = 0
    proof_counts = [0, 0]
    for key in keys:
        if not (match := _DIGIT_PATTERN.fullmatch(key.answer)) or 0 in key.options:
            continue
        position = int(match[1])
        is_text = not hints.by_position and key.answer in key.options.values()
        if position == 0 and (is_text or (not hints.by_position and _are_all_numeric(key.options))):
            possible_zero_count += 1
        elif not is_text and position <= max(key.options):
            position_count += 1
            proof_counts[0] += position == 0
            proof_counts[1] += position == max(key.options)
    if (stated := hints.first_position) is not None:
        return (stated if proof_counts[stated] >= proof_counts[1 - stated] else None), True
    if not position_count:
        return 1, True
    if proof_counts[1] and proof_counts[1] >= _MAJORITY_RATIO * proof_counts[0]:
        return 1, True
    if proof_counts[0] and proof_counts[0] >= _MAJORITY_RATIO * proof_counts[1]:
        # Among answers that are mostly text, "0" is more likely a text that matches no option.
        text_count = sum(not _DIGIT_PATTERN.fullmatch(key.answer) for key in keys)
        return (0 if position_count > text_count else None), True
    is_ambiguous = any(proof_counts) or possible_zero_count
    return (None if is_ambiguous else hints.default_first_position), False


def _are_options_all_incorrect(keys: Sequence[AnswerKey]) -> bool:
    """Return True if no row has `MAX_OPTIONS` options, and few answers resemble an option."""
    if any(len(key.options) >= MAX_OPTIONS for key in keys):
        return False
    return _MAJORITY_RATIO * sum(map(_refers_to_option, keys)) < len(keys)


def _refers_to_option(key: AnswerKey) -> bool:
    """Return True if the answer seems meant to name or repeat one of the options."""
    answer = fold_case_and_accents(key.answer)
    return bool(_OPTION_REFERENCE_PATTERN.match(answer)) or any(
        option == answer
        or (min(len(option), len(answer)) > 3 and (option in answer or answer in option))
        for option in map(fold_case_and_accents, key.options.values())
    )


def _are_all_numeric(options: OptionsByNumber) -> bool:
    """Return True if every option is a number."""
    return all(map(_NUMBER_PATTERN.fullmatch, options.values()))


def _is_invalid_label(key: AnswerKey) -> bool:
    """Return True for a letter or position that is out of range, beside longer options."""
    return len(key.answer) == 1 and not (
        _are_all_numeric(key.options) or all(len(option) == 1 for option in key.options.values())
    )


def _resembles_options(key: AnswerKey) -> bool:
    """Return True for a position among numbers, or a letter among single letters."""
    if len(key.candidates) != 1:
        return False
    if AnswerStyle.POSITION in key.candidates:
        return _are_all_numeric(key.options)
    return AnswerStyle.LETTER in key.candidates and all(
        len(option) == 1 and option.isalpha() for option in key.options.values()
    )
