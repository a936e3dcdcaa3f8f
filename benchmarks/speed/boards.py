"""Board lag with 20 games. The `games` benchmark measures it at full load."""

from dataclasses import dataclass

from benchmarks.speed import full_games
from benchmarks.speed.full_games import LIGHT_LOAD_GAME_COUNT, run_benchmark

__all__ = ["QUICK_CONFIG", "BenchmarkConfig", "run_benchmark"]


@dataclass(frozen=True)
class BenchmarkConfig(full_games.BenchmarkConfig):
    """The parameters of the `games` benchmark, with defaults for a light load."""

    games: int = LIGHT_LOAD_GAME_COUNT
    seconds: float = 240
    ramp: float = 10


QUICK_CONFIG = BenchmarkConfig(seconds=30, ramp=3, pace=4)
