"""The `simulate tournament` command."""

import json

import pytest
from typer.testing import CliRunner

import bot.cli.commands.simulate_tournament  # noqa: F401
from bot.cli.app import app
from bot.core.errors import OperatorError


def run_simulate_command(arguments):
    command = ["simulate", "tournament", "--nights", "2", *arguments.split()]
    return CliRunner().invoke(app, command, catch_exceptions=False).stdout


def test_statistics_same_seed_are_identical():
    first, repeated, other = (
        run_simulate_command(f"--players 9 --minutes 5 --json --seed {seed}") for seed in (1, 1, 2)
    )
    assert first == repeated != other
    # Two rounds with their start timeouts and a break, and at most one long duel after each.
    assert 10 < json.loads(first)["longest_minutes"] < 12 + 2 * 4


def test_cli_without_json_prints_text_summary():
    assert run_simulate_command("--players 2").startswith("2 nights of 2 players.")


def test_cli_invalid_round_count_names_allowed_range():
    with pytest.raises(OperatorError, match="--rounds must be from 1 to 4, not 5"):
        run_simulate_command("--rounds 5")
