"""`python -m benchmarks <name>`. Exits with status 1 if a required target is missed."""

import argparse
import dataclasses
import gc
import importlib
import sys
import tempfile
from pathlib import Path
from types import ModuleType
from typing import Any

import uvloop

from benchmarks.baselines import red
from benchmarks.isolation import isolate_network

BENCHMARKS = {
    "cpu": "benchmarks.speed.cpu",
    "throughput": "benchmarks.speed.throughput",
    "games": "benchmarks.speed.full_games",
    "boards": "benchmarks.speed.boards",
    "startup": "benchmarks.speed.startup",
    "memory": "benchmarks.speed.memory",
    "guilds": "benchmarks.speed.scale.guild_cache",
    "bot-token": "benchmarks.speed.scale.bot_token_rate",
    "responses": "benchmarks.speed.scale.lean_session",
    "ageing": "benchmarks.speed.late_game_cost",
    "history": "benchmarks.speed.history",
    "community": "benchmarks.speed.community",
    "controls": "benchmarks.speed.controls",
    "countdown-engine": "benchmarks.speed.countdown_engine",
    "countdown-turns": "benchmarks.speed.countdown_turns",
    "countdown-messages": "benchmarks.speed.countdown_messages",
    "countdown-screens": "benchmarks.speed.countdown_screens",
    "tournament": "benchmarks.speed.tournament",
    "tournament-kills": "benchmarks.faults.tournament_kills",
    "kills": "benchmarks.faults.kills",
    "presses": "benchmarks.faults.presses",
    "network": "benchmarks.faults.network",
    "removals": "benchmarks.faults.removals",
    "storage": "benchmarks.faults.storage",
    "markup": "benchmarks.faults.markup",
    "neighbors": "benchmarks.faults.neighbors",
    "clocks": "benchmarks.faults.clocks",
    "slow-disk": "benchmarks.speed.slow_disk",
    "files": "benchmarks.faults.files",
    "disk": "benchmarks.faults.stored_data.disk",
    "backups": "benchmarks.faults.stored_data.backups",
    "restores": "benchmarks.faults.stored_data.restores",
}
"""Each module defines `BenchmarkConfig`, `QUICK_CONFIG` and `run_benchmark`."""


def parse_arguments(modules: dict[str, ModuleType]) -> argparse.Namespace:
    """Parse the command line, with one flag for each `BenchmarkConfig` field."""
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--quick", action="store_true", help="run a short smoke test")
    common.add_argument("--json", action="store_true", help="print each report as a line of JSON")
    common.add_argument("--keep", type=Path, help="keep logs and databases in this directory")
    parser = argparse.ArgumentParser("python -m benchmarks")
    subparsers = parser.add_subparsers(dest="name", required=True)
    subparsers.add_parser("all", parents=[common], help="Run every benchmark.")
    for name, module in modules.items():
        summary = str(module.__doc__).splitlines()[0]
        command = subparsers.add_parser(
            name, parents=[common], help=summary, description=module.__doc__
        )
        for field in dataclasses.fields(module.BenchmarkConfig):
            field_type: Any = field.type
            flag = "--" + field.name.replace("_", "-")
            command.add_argument(flag, type=field_type, help=f"default: {field.default}")
    return parser.parse_args()


def run_and_report(name: str, module: ModuleType, options: argparse.Namespace) -> bool:
    """Run one benchmark and print its report. Return True if it missed a required target."""
    config = module.QUICK_CONFIG if options.quick else module.BenchmarkConfig()
    overrides = {key: getattr(options, key, None) for key in dataclasses.asdict(config)}
    config = dataclasses.replace(
        config, **{key: value for key, value in overrides.items() if value is not None}
    )
    with tempfile.TemporaryDirectory() as temp_directory:
        output_directory = options.keep and tempfile.mkdtemp(
            prefix=f"{name}-", dir=options.keep.resolve()
        )
        report = uvloop.run(module.run_benchmark(config, Path(output_directory or temp_directory)))
    report.notes.append(str(config))
    if options.json:
        sys.stdout.write(report.encode_json(name) + "\n")
    else:
        report.print_report()
    return bool(report.has_failed)


def main() -> None:
    """Run the benchmarks named on the command line."""
    modules = {name: importlib.import_module(path) for name, path in BENCHMARKS.items()}
    options = parse_arguments(modules)
    selected = modules if options.name == "all" else {options.name: modules[options.name]}
    if any(hasattr(module, "RedBotUnderTest") for module in selected.values()):
        red.install_red()
    isolate_network()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    # A full garbage collection would pause the fake server and inflate the bot's latency.
    gc.set_threshold(10_000, 10, 1_000_000)
    missed = [run_and_report(name, module, options) for name, module in selected.items()]
    raise SystemExit(any(missed))


if __name__ == "__main__":
    main()
