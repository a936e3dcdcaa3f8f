"""Accumulates a workbook's rows, and enforces the limits on what they expand to."""

from questions.files import limits
from questions.files.cells import Cells, Row
from questions.files.pictures.resolver import AnchoredPictures


class SheetCollector:
    """The non-empty rows of each sheet. A shared or repeated value counts at every use."""

    def __init__(self) -> None:
        self.sheets: dict[str, list[Row]] = {}
        self.pictures: dict[str, AnchoredPictures] = {}
        self._row_count = self._cell_count = self._character_count = 0

    def add_row(self, sheet_name: str, number: int, cells: Cells) -> None:
        """Add row `number` if it has `cells`, or raise `InvalidQuestionError` past a limit."""
        if not cells:
            return
        self._row_count += 1
        self._cell_count += len(cells)
        limits.check_row_count(self._row_count)
        limits.check_cell_count(self._cell_count)
        self.sheets.setdefault(sheet_name, []).append(Row(number, cells))

    def count_characters(self, count: int) -> None:
        """Add `count` characters of unnormalized text, or raise past the limit."""
        self._character_count += count
        limits.check_character_count(self._character_count)
