import asyncio
import json
import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture
def run_questions_cli(opentdb, tmp_path):
    """A function that runs `singularity questions` and returns (status, stdout, stderr)."""
    environment = os.environ | {
        "PYTHONPATH": str(ROOT),
        "DATABASE_URL": f"sqlite:///{tmp_path / 'questions.db'}",
        "OPENTDB_URL": opentdb.url,
        "OPENTDB_INTERVAL": "0.003",
    }

    async def run_command(*arguments):
        pipe = asyncio.subprocess.PIPE
        command = sys.executable, "-m", "bot", "questions", *arguments
        process = await asyncio.create_subprocess_exec(
            *command, cwd=tmp_path, env=environment, stdout=pipe, stderr=pipe
        )
        output, errors = await process.communicate()
        return process.returncode, output.decode(), errors.decode()

    return run_command


async def test_sync_then_export_yields_each_question_decoded_once(run_questions_cli):
    exit_code, output, errors = await run_questions_cli("sync")
    assert (exit_code, errors) == (0, "")
    assert "273 questions (273 new)" in output
    assert "CC BY-SA 4.0" in output

    exit_code, output, _ = await run_questions_cli("export", "--source", "opentdb")
    exported = {line["question"]: line for line in map(json.loads, output.splitlines())}
    assert (exit_code, len(exported), len(output.splitlines())) == (0, 273, 273)
    line = exported['Is "4" of Entertainment: Musicals & Theatres written &pi; or π? ']
    assert line["correct_answer"] == "Café 4"
    assert line["incorrect_answers"] == ["One", "Two", "Three"]
    assert (line["category"], line["difficulty"]) == (
        "Entertainment: Musicals & Theatres",
        "medium",
    )
    assert "CC BY-SA 4.0" in line["credit"]


async def test_sync_fails_with_clear_error_if_api_stays_down(run_questions_cli, opentdb):
    opentdb.fault = lambda number: "down"
    exit_code, _, errors = await run_questions_cli("sync")
    assert exit_code == 1
    warning, final_error = errors.splitlines()
    assert "HTTP 503" in warning
    assert "Gave up" in final_error
    assert opentdb.url in final_error


async def test_bundled_export_includes_category_difficulty_and_credit(run_questions_cli):
    exit_code, output, _ = await run_questions_cli("export", "--source", "bundled")
    lines = [json.loads(line) for line in output.splitlines()]
    assert exit_code == 0
    assert lines
    for line in lines:
        assert line["category"]
        assert line["difficulty"] in ("easy", "medium", "hard")
        assert "model-written" in line["credit"]
