"""CPU time of the Countdown engine, with a computer player in every seat."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.report import Report, at_most
from benchmarks.speed.timing import measure_cpu_ms
from engine.countdown.computer.player import play_computer_seats
from engine.countdown.computer.strategy import STRATEGIES
from engine.countdown.model.state import CountdownState
from engine.countdown.simulation.runner import (
    SimulationConfig,
    create_simulated_game,
    play_turns,
    simulate_game,
)
from engine.countdown.turn.resolution import resolve_turn


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    games: int = 9
    late_turns: int = 5


QUICK_CONFIG = BenchmarkConfig(games=1)


async def run_benchmark(config: BenchmarkConfig, _directory: Path) -> Report:
    """Run the benchmark and return its report."""
    report = Report("Countdown's engine")
    game_ms = [
        measure_cpu_ms(partial(simulate_game, SimulationConfig(), seed))
        for seed in range(config.games)
    ]
    report.add_rounds("A whole default game: ms", game_ms, at_most(1000))
    for projects in (7, 20):
        samples = list(_measure_late_turns(SimulationConfig(projects=projects), config))
        for step in samples[0]:
            targets = [at_most(20)] if step == "resolve ms" else []
            value = median(sample[step] for sample in samples)
            report.add_metric(f"A late turn of {projects} projects: {step}", value, *targets)
    return report


def _measure_late_turns(
    simulation: SimulationConfig, config: BenchmarkConfig
) -> Iterator[dict[str, float]]:
    for seed in range(config.games):
        final_state = create_simulated_game(simulation, seed)
        snapshots = [final_state.model_dump_json() for _ in play_turns(final_state, simulation)]
        for state_json in snapshots[-config.late_turns - 1 : -1]:
            state = CountdownState.model_validate_json(state_json)
            strategies = dict.fromkeys(
                state.list_seats_by_tie_break(), STRATEGIES[simulation.strength]
            )
            yield {
                "load ms": measure_cpu_ms(partial(CountdownState.model_validate_json, state_json)),
                "plan ms": measure_cpu_ms(partial(play_computer_seats, state, strategies)),
                "resolve ms": measure_cpu_ms(partial(resolve_turn, state)),
                "save ms": measure_cpu_ms(state.model_dump_json),
                "kB": len(state_json) / 1000,
            }
