"""Builds question files and inspects their parse results."""

import csv
from io import BytesIO, StringIO

from openpyxl import Workbook

from questions.files import parse_questions
from questions.files.read_options import ReadOptions


def build_csv(rows, delimiter=",", encoding="utf-8"):
    """Return `rows` as CSV bytes."""
    buffer = StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue().encode(encoding)


def build_workbook(rows):
    """Return a workbook with `rows` in its only sheet."""
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


def serialize_workbook(workbook):
    """Return `workbook` as XLSX bytes."""
    buffer = BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def build_xlsx(rows):
    """Return `rows` as XLSX bytes."""
    return serialize_workbook(build_workbook(rows))


def parse_content(content, filename="quiz", **options):
    """Parse `content`, text or bytes, as a question file with the `ReadOptions` fields given."""
    data = content.encode() if isinstance(content, str) else content
    return parse_questions(data, filename, ReadOptions(**options))


def list_options(result):
    """Return each question's options, with the correct one first."""
    return [question.original.options for question in result.questions]


def list_issues(result):
    """Return (row, kind) for each import issue."""
    return [(issue.row, issue.kind.value) for issue in result.issues]


def list_displayed_options(question):
    """Return the options of `question` in its fixed display order."""
    return [question.original.options[index] for index in question.order]
