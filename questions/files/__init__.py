"""Parses uploaded question files, and writes packs as editable workbooks."""

lazy from questions.files.parse_result import ParseResult, Translation
lazy from questions.files.reader import parse_questions
lazy from questions.files.writer import build_pack_workbook, build_template_workbook

__all__ = [
    "ParseResult",
    "Translation",
    "build_pack_workbook",
    "build_template_workbook",
    "parse_questions",
]
