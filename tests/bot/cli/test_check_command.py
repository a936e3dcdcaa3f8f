import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from bot.question_bank.files.issue_messages import format_located_issue
from questions.issues import ImportIssue, IssueKind

ROOT = Path(__file__).parents[3]
SAMPLE_CSV = "Question,A,B,Answer\nWhere?,Bogotá,Lima,A\nWhich?,x,y,Омск\n"


def run_check_command(path, *flags, **environment):
    command = [sys.executable, "-m", "bot", "questions", "check", str(path), *flags]
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, check=False
    )


@pytest.fixture
def quiz_path(tmp_path):
    path = tmp_path / "quiz.csv"
    path.write_bytes(SAMPLE_CSV.encode())
    return path


def test_json_output_contains_questions_and_issues(quiz_path):
    result = run_check_command(quiz_path, "--json")
    report = json.loads(result.stdout)
    [question], [issue] = report["questions"], report["problems"]
    assert (question["correct_answer"], question["incorrect_answers"]) == ("Bogotá", ["Lima"])
    assert (issue["row"], issue["kept"], result.returncode) == (3, False, 0)
    assert "Омск" in issue["message"]


def test_report_prints_with_limited_terminal_encoding(quiz_path):
    assert run_check_command(quiz_path, PYTHONIOENCODING="cp1252").stdout.decode(
        "cp1252"
    ).splitlines() == [
        "error  Row 3: The answer “????” is not one of the options.",
        "hint   --key takes one of: text, letter, from-1, from-0, separate, first",
        "1 playable question, 0 translations, 1 error, 0 notes",
    ]


def test_flags_choose_encoding_key_and_columns(quiz_path):
    quiz_path.write_bytes("1;Kim?;Atatürk;Erdoğan\n".encode("cp1254"))
    assert b"B: Kim?" in run_check_command(quiz_path).stdout
    flags = "--encoding cp1254 --key from-0 --question-column B --answer-column 1 --no-header"
    result = run_check_command(quiz_path, "--json", *flags.split(), "--option-columns", "C,D")
    report = json.loads(result.stdout)
    assert (report["questions"][0]["correct_answer"], report["problems"]) == ("Erdoğan", [])


def test_file_without_valid_questions_exits_with_1(quiz_path):
    quiz_path.write_bytes(b"")
    result = run_check_command(quiz_path, "--json")
    assert (result.returncode, json.loads(result.stdout)["questions"]) == (1, [])


def test_missing_file_prints_error_without_traceback(tmp_path):
    result = run_check_command(tmp_path / "absent.csv")
    assert result.returncode == 1
    assert result.stderr.startswith(b"singularity: cannot read")


def test_every_issue_kind_has_unique_short_message():
    names = ["limit", "line", "column", "first", "second", "count", "length", "option", "answer"]
    details = dict.fromkeys([*names, "value", "name", "words"], "{x}" * 1000)
    details |= {"encoding": "Windows-1252", "first": 150_000}
    messages = {
        format_located_issue(ImportIssue(kind, 7, details, sheet="One")) for kind in IssueKind
    }
    assert len(messages) == len(IssueKind)
    assert all(text.startswith("Sheet One, row 7: ") and len(text) < 250 for text in messages)
