"""The `singularity simulate tournament` command."""

import json
from typing import Annotated
lazy from statistics import median

import typer

from bot.cli.app import simulate
from bot.cli.progress import track_progress
from bot.core.errors import OperatorError
lazy from engine.rng import create_rng
lazy from engine.tournament.model import settings
lazy from engine.tournament.simulation import simulate_night

MAX_NIGHTS = 10_000

_SUMMARY_TEMPLATE = """\
{nights} nights of {players} players.
Minutes: median {median_minutes}, nine in ten within {p90_minutes}, longest {longest_minutes}.
{under_an_hour_rate:.0%} of nights took under an hour.
{time_limit_rate:.0%} of tables reached the time limit.
The strongest player was champion in {strongest_champion_rate:.1%} of nights, \
{times_chance} times as often as by chance."""


@simulate.command(name="tournament")
def simulate_tournament(
    nights: Annotated[int, typer.Option(min=1, max=MAX_NIGHTS, help="Number of nights.")] = 100,
    players: Annotated[int, typer.Option(help="Players in each night.")] = 24,
    rounds: Annotated[int, typer.Option(help="Rounds in each night.")] = 2,
    minutes: Annotated[int, typer.Option(help="The time limit of a round.")] = 25,
    seed: Annotated[int, typer.Option(help="The same seed gives the same output.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print statistics as JSON.")] = False,
) -> None:
    """Play tournaments between computer players and report their length and fairness."""
    for option, value, minimum, maximum in (
        ("--players", players, settings.MIN_PLAYERS, settings.MAX_PLAYERS),
        ("--rounds", rounds, 1, settings.MAX_ROUNDS),
        ("--minutes", minutes, settings.MIN_ROUND_MINUTES, settings.MAX_ROUND_MINUTES),
    ):
        if not minimum <= value <= maximum:
            raise OperatorError(f"{option} must be from {minimum} to {maximum}, not {value}.")
    results = [
        simulate_night(players, rounds, minutes, create_rng(seed, "night", index).getrandbits(62))
        for index in track_progress(range(nights), "Playing", nights)
    ]
    durations = sorted(night.seconds / 60 for night in results)
    champion_rate = sum(night.champion_skill_rank == 1 for night in results) / nights
    timed_out_count = sum(night.timed_out_table_count for night in results)
    statistics = {
        "nights": nights,
        "players": players,
        "median_minutes": round(median(durations), 1),
        "p90_minutes": round(durations[(9 * nights - 1) // 10], 1),
        "longest_minutes": round(durations[-1], 1),
        "under_an_hour_rate": round(sum(duration < 60 for duration in durations) / nights, 3),
        "time_limit_rate": round(timed_out_count / sum(night.table_count for night in results), 3),
        "strongest_champion_rate": round(champion_rate, 3),
        "times_chance": round(champion_rate * players, 1),
    }
    typer.echo(json.dumps(statistics) if as_json else _SUMMARY_TEMPLATE.format(**statistics))
