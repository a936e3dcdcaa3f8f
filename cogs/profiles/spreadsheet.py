"""Writes a leaderboard as an .xlsx file."""

from io import BytesIO

lazy from xlsxwriter import Workbook  # type: ignore[import-untyped]

from bot.games.leaderboard_source import LeaderboardSheet
from bot.i18n.translation import _

_NAME_WIDTH_CHARACTERS = 26
_VALUE_WIDTH_CHARACTERS = 14


def build_leaderboard_workbook(sheet: LeaderboardSheet) -> bytes:
    """Return `sheet` as a workbook in which no name can become a formula, link or number."""
    buffer = BytesIO()
    with Workbook(buffer, {"in_memory": True}) as workbook:
        worksheet = workbook.add_worksheet(_("Leaderboard"))
        worksheet.freeze_panes(1, 2)
        text_format = workbook.add_format({"num_format": "@"})
        heading_format = workbook.add_format({"num_format": "@", "bold": True})
        worksheet.set_column(1, 2, _NAME_WIDTH_CHARACTERS)
        worksheet.set_column(3, 2 + len(sheet.headings), _VALUE_WIDTH_CHARACTERS)
        for column, heading in enumerate([_("Place"), _("Name"), _("Discord id"), *sheet.headings]):
            worksheet.write_string(0, column, heading, heading_format)
        for row_index, (rank, name, user_id, values) in enumerate(sheet.rows, 1):
            worksheet.write_number(row_index, 0, rank)
            # XlsxWriter would embed "<r>...</r>" as XML.
            cell = f"{name} " if name.endswith("</r>") else name
            worksheet.write_string(row_index, 1, cell, text_format)
            # As a number, an ID would be rounded to 15 digits.
            worksheet.write_string(row_index, 2, str(user_id), text_format)
            worksheet.write_row(row_index, 3, values)
    return buffer.getvalue()
