from unittest.mock import Mock

import pytest

from benchmarks.hostile_files import list_costly_files
from benchmarks.question_files import generate_csv
from bot.core import worker_process
from bot.question_bank.files import import_budget
from bot.question_bank.files.import_budget import MIN_GENUINE_QUESTIONS
from bot.question_bank.files.worker_tasks import parse_question_file


@pytest.fixture
def extend_limits(monkeypatch):
    monkeypatch.setattr(worker_process, "extend_limits", mock := Mock())
    return mock


def test_import_of_invalid_rows_keeps_the_initial_limits(extend_limits):
    header, row = generate_csv(1).splitlines(keepends=True)
    parsed_file = parse_question_file(header + row * 2 * MIN_GENUINE_QUESTIONS, "quiz.csv", "en")
    assert (len(parsed_file.questions), extend_limits.call_count) == (1, 0)


def test_import_near_the_extended_limits_loses_only_its_last_rows(extend_limits, monkeypatch):
    monkeypatch.setattr(import_budget, "_CHECK_INTERVAL_SECONDS", 0)
    monkeypatch.setattr(worker_process, "is_near_extended_limits", Mock(side_effect=[False, True]))
    parsed_file = parse_question_file(generate_csv(MIN_GENUINE_QUESTIONS + 5), "quiz.csv", "en")
    assert (len(parsed_file.questions), extend_limits.call_count) == (MIN_GENUINE_QUESTIONS + 2, 1)
    assert len(parsed_file.errors) == 3
    assert all("60 seconds and 1024 MB" in error for error in parsed_file.errors)


async def test_import_of_huge_pictures_is_stopped_at_the_initial_limit(monkeypatch):
    monkeypatch.setattr(worker_process, "MAX_CPU_SECONDS", 1)
    data = list_costly_files()["pictures"]()
    with pytest.raises(worker_process.WorkerProcessError, match="1 s of CPU"):
        await worker_process.run_in_subprocess(parse_question_file, data, "quiz.zip", "en")
