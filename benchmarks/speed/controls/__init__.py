"""Latency and CPU time of every command, autocomplete and component, in a small and a large guild.

A moderator runs each command and uses every component, on one bot process and then on another.
Latency lasts from the interaction until its result is shown. CPU time is that of the bot process
in the same interval. CLI commands are timed last. `--parts` takes a comma-separated selection of
packs, daily, trivia, menus, countdown, tournament and cli.
"""

from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.fake_discord import BotProcess, FakeDiscordServer, Limits
from benchmarks.faults.fuzzer import iterate_leaf_commands, list_route_names
from benchmarks.report import Report, at_least, at_most
from benchmarks.simulated_players import PlayerBehavior, PlayStatistics, TriviaSession
from benchmarks.speed.controls.cli_commands import time_cli_commands
from benchmarks.speed.controls.guild_data import SMALL_CONFIG, BenchmarkConfig, seed_guild
from benchmarks.speed.controls.ui_crawler import Timing, remove_label
from benchmarks.speed.controls.walkthrough import FILE_CONTROLS, STEPS_BY_PART, time_all_controls
from cogs.trivia.routes import STOP

_MAX_MS = 100
_CLI_PART = "cli"

QUICK_CONFIG = BenchmarkConfig(
    packs=3,
    rows=1000,
    small_pack_rows=30,
    pictures=10,
    played=10,
    players=50,
    countdowns=3,
    reports=30,
    entrants=12,
    nights=4,
    messages=30,
    downloads=200,
    rounds=1,
)


class _GuildResult(NamedTuple):
    timings: dict[str, list[Timing]]
    """By command or route, with any label."""
    command_names: list[str]
    """The registered commands."""


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    part_names = [*STEPS_BY_PART, _CLI_PART]
    if config.parts and not set(config.parts.split(",")) <= set(part_names):
        raise SystemExit(f"--parts is {config.parts!r}; expected some of {','.join(part_names)}")
    report = Report("Median latency in ms: large guild (small guild), and the large guild's CPU")
    small_config = replace(SMALL_CONFIG, parts=config.parts)
    small = (await _measure_guild(report, small_config, directory / "small")).timings
    large, command_names = await _measure_guild(report, config, directory / "large")
    # Some screens exist in one guild only, such as an empty list.
    timings = small | large
    for name in sorted(timings, key=lambda name: -_compute_max_cpu_ms(timings[name])):
        samples, spread = timings[name], ""
        if name in small:
            spread = (
                f" ({_compute_median_ms(small[name]):,.1f}, "
                f"CPU {_compute_median_cpu_ms(small[name]):,.1f})"
            )
        spread += (
            f", CPU {_compute_median_cpu_ms(samples):,.1f}, "
            f"at most {_compute_max_cpu_ms(samples):,.1f}"
        )
        report.add_metric(name, _compute_median_ms(samples), spread=spread)
    if controls := {key: timings[key] for key in timings if not key.startswith("singularity")}:
        _add_summary(report, controls)
    if not config.parts:
        for label, names in ("Commands", command_names), ("Routes", list_route_names()):
            missing = sorted(set(names) - set(map(remove_label, timings)))
            report.add_metric(f"{label} not timed", len(missing), at_most(0, required=False))
            report.notes += [f"{label} not timed: {' '.join(missing)}"] if missing else []
    return report


def _add_summary(report: Report, timings: dict[str, list[Timing]]) -> None:
    """Add the median of all controls, and the slowest of those that handle no file."""
    goal = at_most(_MAX_MS, required=False)
    name_count = len(set(map(remove_label, timings)))
    report.add_metric("Commands, autocompletes and routes timed", name_count, at_least(1))
    report.add_metric("  their median", median(map(_compute_median_ms, timings.values())), goal)
    report.add_metric("  their median CPU", median(map(_compute_median_cpu_ms, timings.values())))
    names = [name for name in timings if remove_label(name) not in FILE_CONTROLS]
    for label, compute_ms in (
        ("latency", _compute_median_ms),
        ("CPU", _compute_median_cpu_ms),
        ("CPU of one use", _compute_max_cpu_ms),
    ):
        value, slowest = max((compute_ms(timings[name]), name) for name in names)
        report.add_metric(f"  highest {label} without a file", value, goal, spread=f" ({slowest})")
    # A refusal is cheaper than the work that it refuses, so the reader must know of it.
    report.notes += [
        f"Timed only with a notice: {name}: {samples[0].notice[:70]}"
        for name, samples in timings.items()
        if all(timing.notice for timing in samples)
    ]


async def _measure_guild(report: Report, config: BenchmarkConfig, directory: Path) -> _GuildResult:
    """Seed a guild of the size `config`, and time its selected parts on a new bot process."""
    async with (
        FakeDiscordServer(Limits(rates={})) as discord,
        BotProcess.for_singularity(discord, directory) as bot,
    ):
        session = TriviaSession(
            discord, PlayerBehavior(answer_seconds=0.1, accuracy=0.8), PlayStatistics(), seats=2
        )
        await session.start_game()
        # Only the menus read finished games, and playing one takes half a minute.
        if config.includes_part("menus"):
            await session.play_game()
        else:
            assert session.board
            await session.users[0].click_unchecked(session.board, STOP(session.game_id))
        await bot.stop()
        await seed_guild(bot.database_path, session, config)
        await bot.start()
        timings = await time_all_controls(bot, session, config)
        report.add_error_metrics(bot)
        await bot.stop()
        if config.includes_part(_CLI_PART):
            timings |= await time_cli_commands(bot, config)
        commands = discord.commands[None].values()
    names = [f"/{name}" for item in commands for name, _ in iterate_leaf_commands(item)]
    return _GuildResult(timings, names)


def _compute_median_ms(samples: list[Timing]) -> float:
    return 1000 * median(timing.latency_seconds for timing in samples)


def _compute_median_cpu_ms(samples: list[Timing]) -> float:
    return 1000 * median(timing.cpu_seconds for timing in samples)


def _compute_max_cpu_ms(samples: list[Timing]) -> float:
    return 1000 * max(timing.cpu_seconds for timing in samples)
