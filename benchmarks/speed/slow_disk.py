"""Many Countdown games with the same deadline, on a disk whose every sync takes 30 ms."""

from dataclasses import dataclass

from benchmarks.speed import countdown_turns

run_benchmark = countdown_turns.run_benchmark


@dataclass(frozen=True)
class BenchmarkConfig(countdown_turns.BenchmarkConfig):
    """The benchmark's parameters; each is a command-line flag."""

    sync_delay_ms: int = 30


QUICK_CONFIG = BenchmarkConfig(games=20, pressers=1, warning=10, idle_answers=3)
