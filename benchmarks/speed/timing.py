"""In-process CPU timing."""

from collections.abc import Callable
from statistics import median
from time import process_time


def measure_cpu_ms(function: Callable[[], object], rounds: int = 1) -> float:
    """Return the median CPU milliseconds of `rounds` calls of `function`."""
    samples = []
    for _ in range(rounds):
        start_time = process_time()
        function()
        samples.append(1000 * (process_time() - start_time))
    return median(samples)
