"""Kill the bot repeatedly during a season of weekly nights, and look for anything doubled.

Kills happen at random times, and as a new public message reaches Discord. The host stops each table
once all of its players have answered, which ranks it as it stands.
"""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from benchmarks.fake_discord import Message
from benchmarks.faults.environment import (
    CONDITION_TIMEOUT_SECONDS,
    FAST_BEHAVIOR,
    FaultTestEnvironment,
)
from benchmarks.report import Report, at_least, at_most
from benchmarks.simulated_players.night_session import NightSession, TableSession
from cogs.seasons import routes as season_routes
from cogs.tournament import routes
from cogs.trivia import routes as trivia_routes
from engine.tournament.mechanics.seating import compute_table_sizes

_RESULTS_HEADING = "Tournament results"
_SEASON_NAME = "Spring league"


@dataclass(frozen=True)
class BenchmarkConfig:
    """The scenario's parameters; each is a command-line flag."""

    players: int = 20
    nights: int = 2
    rounds: int = 2
    kills_per_phase: int = 4
    """Kills after each start of a round, and again after the stop of its tables."""
    seed: int = 0


QUICK_CONFIG = BenchmarkConfig(players=3, nights=1, rounds=1, kills_per_phase=1)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    report = Report(f"Kills during {config.nights} nights of {config.players}")
    rng, table_count = random.Random(config.seed), len(compute_table_sizes(config.players))
    first_posts: dict[Message, tuple[str, set[str]]] = {}
    kill_count = 0

    def record_post(message: Message) -> None:
        if not message.ephemeral_recipient:
            first_posts.setdefault(message, (message.body, set(message.enabled_components)))

    async with FaultTestEnvironment.create_environment(report, directory) as environment:
        environment.discord.add_message_listener(None, record_post)
        night = NightSession(
            environment.discord, FAST_BEHAVIOR, config.players, environment.start_task
        )
        anchor = night.host.send_message(night.channel, "A new season!")
        modal = await night.host.click_unchecked(anchor, season_routes.OPEN_MODAL(1))
        await night.host.submit_modal(
            modal, {"name": _SEASON_NAME, "length": str(config.nights), "drops": ["0"]}
        )
        await night.announce_night(
            schedule={"repeat": ["1"], "role": []}, rounds={"rounds": [str(config.rounds)]}
        )
        for round_index in range(config.nights * config.rounds):
            if round_index % config.rounds == 0:
                card, game_id = await night.fill_night(CONDITION_TIMEOUT_SECONDS)
                environment.start_task(night.start_night(card, game_id))
            await environment.wait_until(
                "a round",
                lambda count=round_index: _count_rounds(environment) > count,  # type: ignore[misc]
            )
            kill_count += await _kill_repeatedly(environment, config.kills_per_phase, rng)
            await environment.wait_until(
                "the tables",
                lambda count=round_index: len(night.tables) >= (count + 1) * table_count,  # type: ignore[misc]
            )
            tables = list(night.tables.values())[-table_count:]
            for table in tables:
                await _wait_for_answers(environment, table)
            stops = [environment.start_task(_stop_table(night, table)) for table in tables]
            kill_count += await _kill_repeatedly(environment, config.kills_per_phase, rng)
            await asyncio.wait(stops)
        await environment.wait_until(
            "the next card",
            lambda: len(_list_subjects(first_posts, routes.START.name)) > config.nights,
        )
        await environment.wait_until(
            "the season's end",
            lambda: environment.inspector.fetch_rows(
                "SELECT 1 FROM seasons WHERE is_finished "
                "AND NOT EXISTS (SELECT 1 FROM outbox_jobs WHERE kind LIKE 'season%')"
            ),
        )
        season_posts = [body for body, _ in first_posts.values() if _SEASON_NAME in body]
        report.add_metric("Season tables posted", len(season_posts), at_least(1))
        environment.require_none("Season tables posted twice", _find_duplicates(season_posts))
        report.add_metric("Kills", kill_count, at_least(1))
        _check_database(environment, config, table_count)
        for metric, route in (
            ("Cards", routes.START),
            ("Standings", routes.FIND_TABLE),
            ("Boards", trivia_routes.LEAVE),
        ):
            duplicates = _find_duplicates(_list_subjects(first_posts, route.name))
            environment.require_none(f"{metric} posted twice", duplicates)
        results_count = sum(_RESULTS_HEADING in body for body, _ in first_posts.values())
        _require_count(report, "Results posted", results_count, config.nights)
        podium_count = sum("Champion: " in body for body, _ in first_posts.values())
        _require_count(report, "Podiums posted", podium_count, config.nights)
        thread_names = [
            channel.name for channel in environment.discord.channels.values() if channel.parent
        ]
        environment.require_none("Threads created twice", _find_duplicates(thread_names))
        environment.check_invariants()
    return report


async def _kill_repeatedly(
    environment: FaultTestEnvironment, count: int, rng: random.Random
) -> int:
    """Kill and restart the bot `count` times, and return `count`."""

    def kill_on_new_post(message: Message) -> None:
        if not message.ephemeral_recipient and not message.data["edited_timestamp"]:
            environment.bot.kill()

    for index in range(count):
        is_timed = index % 2
        if not is_timed:
            remove_listener = environment.discord.add_message_listener(None, kill_on_new_post)
        with suppress(TimeoutError):
            await environment.discord.wait_until(
                lambda: not environment.bot.is_running, rng.uniform(0, 1) if is_timed else 4
            )
        remove_listener()
        environment.bot.kill()
        await environment.bot.start()
    return count


async def _wait_for_answers(environment: FaultTestEnvironment, table: TableSession) -> None:
    query = (
        "SELECT DISTINCT seat FROM game_events WHERE game_id = ? AND type_name = 'Answered' "
        "AND NOT data ->> 'by_computer'"
    )
    await environment.wait_until(
        "an answer from every player",
        lambda: len(environment.inspector.fetch_rows(query, table.game_id)) == len(table.users),
    )


async def _stop_table(night: NightSession, table: TableSession) -> None:
    assert table.board is not None
    board, deadline = table.board, time.monotonic() + CONDITION_TIMEOUT_SECONDS
    await night.repeat_until(
        lambda: night.host.click_unchecked(board, trivia_routes.STOP(table.game_id)),
        lambda: table.is_over or time.monotonic() > deadline,
        interval_seconds=1,
    )


def _count_rounds(environment: FaultTestEnvironment) -> int:
    query = "SELECT game_id FROM game_events WHERE type_name = 'RoundDue'"
    return len(environment.inspector.fetch_rows(query))


def _check_database(
    environment: FaultTestEnvironment, config: BenchmarkConfig, table_count: int
) -> None:
    report, fetch_rows = environment.report, environment.inspector.fetch_rows
    round_count = config.nights * config.rounds
    game_counts = Counter(kind for (kind,) in fetch_rows("SELECT kind FROM games"))
    _require_count(
        report, "Nights, with the next one", game_counts["tournament"], config.nights + 1
    )
    _require_count(report, "Rounds", _count_rounds(environment), round_count)
    _require_count(report, "Tables", game_counts["trivia"], round_count * table_count)
    awards = [
        (game_id, msgspec.json.decode(data))
        for game_id, data in fetch_rows(
            "SELECT game_id, data FROM game_events WHERE type_name = 'PointsAwarded'"
        )
    ]
    _require_count(report, "Awards of points", len(awards), round_count * config.players)
    seats, awarded_points = environment.inspector.load_seats(), Counter[tuple[int, int]]()
    for game_id, award in awards:
        awarded_points[game_id, seats[game_id, award["seat"]]] += award["points"]
    rows = fetch_rows("SELECT game_id, user_id, points, is_champion FROM tournament_results")
    environment.require_none(
        "Stored totals that differ from the awards",
        map(str, awarded_points.items() ^ {(row[:2], row[2]) for row in rows}),
    )
    _require_count(report, "Champions", sum(row[3] for row in rows), config.nights)


def _require_count(report: Report, metric: str, count: int, expected_count: int) -> None:
    report.add_metric(metric, count, at_least(expected_count), at_most(expected_count))


def _list_subjects(first_posts: dict[Message, tuple[str, set[str]]], route_name: str) -> list[str]:
    """Return the custom ID of `route_name` from each message that was posted with one."""
    return [
        custom_id
        for _, custom_ids in first_posts.values()
        for custom_id in custom_ids
        if custom_id.startswith(f"{route_name}:")
    ]


def _find_duplicates(values: Iterable[Hashable]) -> list[str]:
    return [str(value) for value, count in Counter(values).items() if count > 1]
