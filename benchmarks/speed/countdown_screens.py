"""CPU time of every Countdown screen, in a late game of 20 projects and in the largest.

The late game is simulated up to its second-to-last turn. The largest game is constructed, with 60
materials and 60 innovations known to every project, and maximum-length names.
"""

import statistics
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.fixtures.all_screens import build_screen_renderers
from benchmarks.fixtures.largest_game import SEAT, create_largest_game
from benchmarks.report import Report, at_most
from benchmarks.speed.timing import measure_cpu_ms
from cogs.countdown.screens.common.charts import render_recap_chart, render_standings_chart
from cogs.countdown.screens.common.render_context import RenderContext
from engine.countdown.computer.planner import suggest_plan
from engine.countdown.model.state import CountdownState
from engine.countdown.rules import apply_command
from engine.countdown.simulation.runner import SimulationConfig, create_simulated_game, play_turns
from engine.countdown.views.view import create_view


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    seed: int = 1
    rounds: int = 9
    listed: int = 6


QUICK_CONFIG = BenchmarkConfig(rounds=3)


async def run_benchmark(config: BenchmarkConfig, _directory: Path) -> Report:
    """Run the benchmark and return its report."""
    report = Report("Countdown's screens, in ms of CPU")
    for name, state in (
        ("Late game", _simulate_late_game(config.seed)),
        ("Largest game", create_largest_game()),
    ):
        board, player_view = state.board, create_view(state, SEAT)
        render_context, state_json = RenderContext(1, player_view, {}), state.model_dump_json()
        report.notes.append(
            f"{name}: turn {board.turn}, {len(board.materials)} materials,"
            f" {len(board.innovations)} innovations, {len(state_json) // 1000} kB"
        )
        times = {
            screen: measure_cpu_ms(partial(render, render_context), config.rounds)
            for screen, render in build_screen_renderers(player_view).items()
        }
        report.add_metric(
            f"{name}: median of {len(times)} screens", statistics.median(times.values())
        )
        for screen in sorted(times, key=times.__getitem__, reverse=True)[: config.listed]:
            report.add_metric(f"{name}: {screen}", times[screen], at_most(50, required=False))
        operations = {
            "copying and writing the state for a move": partial(_round_trip_state, state_json),
            "suggesting a plan, in a thread": partial(suggest_plan, player_view),
            "the standings chart, in a thread": partial(render_standings_chart, board),
            "the final chart, in a thread": partial(render_recap_chart, board),
        }
        for label, operation in operations.items():
            report.add_metric(f"{name}: {label}", measure_cpu_ms(operation, config.rounds))
    return report


def _simulate_late_game(seed: int) -> CountdownState:
    simulation = SimulationConfig(projects=20, doomsday=True, impediment=True)
    state = latest = create_simulated_game(simulation, seed)
    for _ in play_turns(state, simulation):
        if not state.is_over:
            latest = state.model_copy(deep=True)
    apply_command(latest, suggest_plan(create_view(latest, SEAT)), 0)
    return latest


def _round_trip_state(state_json: str) -> None:
    CountdownState.model_validate_json(state_json).model_dump_json()
