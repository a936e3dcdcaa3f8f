"""Splits cells that list several options, and removes labels such as "B) " from options."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from questions.files.cells import MultipartText
from questions.files.tabular.header import parse_option_number
from questions.issues import InvalidQuestionError, IssueKind
from questions.normalization import normalize_whitespace

OptionsByNumber = dict[int, str]
"""A row's non-empty options, keyed by option number."""

_LABEL_PATTERN = re.compile(r"[(\[]?([A-Ha-h1-8])(?:[)\]] ?|[.:] |(?<![0-9]) [-–] )(?=\S)")
_INLINE_LABEL_PATTERN = re.compile(r"[,;|]? (?=\(?[B-Hb-h][.)] )")
_QUOTED_ITEM = r"""(?:"((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)')"""
_QUOTED_LIST_PATTERN = re.compile(rf"\[ ?(?:{_QUOTED_ITEM},? ?)++\]")
_GROUPED_NUMBER_PATTERN = re.compile(r"[^\d,]*\d{1,3}(,\d{3})+[^\d,]*")
_SEPARATORS = ("|", ";", " / ", ", ", ",")
_MAX_LIST_LENGTH = 26


@dataclass(frozen=True, slots=True)
class ListSplitter:
    """Splits the cells of one column at the separator that most of them use."""

    separator: str | None
    usual_count: int

    @classmethod
    def from_cells(cls, cells: Sequence[str]) -> ListSplitter:
        """Infer the separator from a column's non-empty `cells`."""
        plain_cells = [cell for cell in cells if not isinstance(cell, MultipartText)]
        for separator in _SEPARATORS:
            counts = [cell.count(separator) + 1 for cell in plain_cells if separator in cell]
            if counts and 2 * len(counts) >= len(plain_cells):
                return cls(separator, Counter(counts).most_common(1)[0][0])
        return cls(None, 1)

    def split_cell(self, cell: str) -> list[str]:
        """Return the options in `cell`, or raise `InvalidQuestionError` if they are ambiguous."""
        if isinstance(cell, MultipartText):
            return cell.parts[:_MAX_LIST_LENGTH]
        if _QUOTED_LIST_PATTERN.fullmatch(cell):
            items = re.findall(_QUOTED_ITEM, cell)[:_MAX_LIST_LENGTH]
            return [_unescape_item(double or single) for double, single in items]
        parts = _INLINE_LABEL_PATTERN.split(cell, _MAX_LIST_LENGTH)
        if len(parts) > 1 and remove_labels(dict(enumerate(parts, 1))):
            return parts
        if not self.separator:
            return [cell]
        if cell.startswith("[") and cell.endswith("]"):
            cell = cell[1:-1]
        parts = cell.removesuffix(self.separator).split(self.separator, _MAX_LIST_LENGTH)
        # A comma also occurs inside options, as in "Paris, Texas" and "1,000".
        if "," in self.separator and (
            len(parts) > min(self.usual_count, 5) or _GROUPED_NUMBER_PATTERN.fullmatch(cell)
        ):
            raise InvalidQuestionError(IssueKind.AMBIGUOUS_LIST)
        return [part.strip() for part in parts]


def remove_labels(options: OptionsByNumber) -> OptionsByNumber | None:
    """Return the unlabeled `options` keyed by label, or None unless the labels run from A or 1."""
    unlabeled = {}
    for option in options.values():
        if not (match := _LABEL_PATTERN.match(option)):
            return None
        unlabeled[parse_option_number(match[1].lower())] = option[match.end() :]
    if len(options) < 2 or sorted(unlabeled) != list(range(1, len(options) + 1)):
        return None
    return unlabeled


def _unescape_item(item: str) -> str:
    """Decode Unicode, quote, slash and backslash escapes, and normalize whitespace."""
    item = re.sub(r"\\u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), item)
    item = item.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return normalize_whitespace(re.sub(r"""\\(["'\\/])""", r"\1", item))
