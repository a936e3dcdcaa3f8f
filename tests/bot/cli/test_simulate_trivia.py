"""The `simulate trivia` command."""

import json

import pytest
from typer.testing import CliRunner

import bot.cli.commands.simulate_trivia  # noqa: F401
from bot.cli.app import app
from bot.core.errors import OperatorError


def run_simulate_command(arguments):
    command = ["simulate", "trivia", "--games", "3", *arguments.split()]
    return CliRunner().invoke(app, command, catch_exceptions=False)


def test_statistics_are_deterministic_for_seed():
    first, repeated, other = (
        run_simulate_command(f"--players 3 --json --seed {seed}").stdout for seed in (1, 1, 2)
    )
    assert first == repeated != other
    statistics = json.loads(first)
    assert statistics["games"] == statistics["finished"] == 3
    assert 0 < statistics["median_minutes"] <= statistics["longest_minutes"]


def test_cli_without_json_prints_text_summary():
    result = run_simulate_command("--players 2 --masher --strength hard --difficulty easy")
    assert result.stdout.startswith("3 of 3 games finished.")


def test_cli_invalid_player_count_names_allowed_range():
    with pytest.raises(OperatorError, match="--players must be from 2 to 8, not 9"):
        run_simulate_command("--players 9")


def test_cli_mixed_table_reports_founder_rate_of_best_player():
    arguments = "--players 3 --json --accuracy 1,1,1 --accuracy 0.3,0.3,0.3"
    assert json.loads(run_simulate_command(arguments).stdout)["best_founder_rate"] == 1


def test_cli_single_accuracy_applies_to_every_player():
    statistics = json.loads(run_simulate_command("--players 3 --json --accuracy .9,.9,.9").stdout)
    assert statistics["accuracy"] == pytest.approx(0.9, abs=0.06)
    assert "best_founder_rate" not in statistics


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("--accuracy 97,88,62", "three fractions from 0.25"),
        ("--accuracy 0.9,0.8", "not '0.9,0.8'"),
        ("--accuracy nan,1,1", "three fractions"),
        ("--players 2" + " --accuracy 1,1,1" * 3, "given 3 times, but --players is 2"),
        ("--masher --saboteur", "cannot be combined"),
    ],
)
def test_cli_invalid_options_name_the_cause(arguments, expected_message):
    with pytest.raises(OperatorError, match=expected_message):
        run_simulate_command(arguments)
