"""Benchmark results and their targets."""

import argparse
import math
import re
import statistics
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import msgspec
from rich.console import Console
from rich.table import Table

from benchmarks.fake_discord import BotProcess


class Target(NamedTuple):
    """A minimum or maximum for a metric. Missing a required one fails the benchmark."""

    limit: float
    is_maximum: bool
    is_required: bool

    def is_met_by(self, value: float) -> bool:
        """Return whether `value` is within the limit. NaN never is."""
        return value <= self.limit if self.is_maximum else value >= self.limit


def at_most(limit: float, *, required: bool = True) -> Target:
    """Return a `Target` with `limit` as its maximum."""
    return Target(limit, True, required)


def at_least(limit: float, *, required: bool = True) -> Target:
    """Return a `Target` with `limit` as its minimum."""
    return Target(limit, False, required)


def compute_percentile(values: Sequence[float], fraction: float) -> float:
    """Return the nearest-rank percentile, or NaN (which misses any target) if no `values`."""
    return sorted(values)[math.ceil(fraction * len(values)) - 1] if values else math.nan


class Metric(NamedTuple):
    """One result. `key` names it in JSON, and `value_range` is the range of its rounds."""

    key: str
    label: str
    value: float
    targets: Sequence[Target]
    value_range: tuple[float, float] | None
    spread: str
    """Text that the table shows after the value."""


class Report:
    """Metrics and their targets, with notes."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.metrics: list[Metric] = []
        self.notes: list[str] = []

    @property
    def has_failed(self) -> bool:
        """Whether a metric missed a required target."""
        return any(
            target.is_required and not target.is_met_by(metric.value)
            for metric in self.metrics
            for target in metric.targets
        )

    def add_metric(
        self,
        metric: str,
        value: float,
        *targets: Target,
        key: str = "",
        value_range: tuple[float, float] | None = None,
        spread: str = "",
    ) -> None:
        """Add `value` under the label `metric`. `key` defaults to that label in snake case."""
        key = key or "_".join(re.findall("[a-z0-9]+", metric.lower()))
        self.metrics.append(Metric(key, metric, value, targets, value_range, spread))

    def add_rounds(
        self, metric: str, values: Sequence[float], *targets: Target, key: str = ""
    ) -> None:
        """Add the median of several rounds, with their range."""
        value_range = min(values), max(values)
        self.add_metric(
            metric, statistics.median(values), *targets, key=key, value_range=value_range
        )

    def add_ratio(
        self,
        metric: str,
        numerators: Sequence[float],
        denominators: Sequence[float],
        *targets: Target,
        key: str = "",
    ) -> None:
        """Add the median of per-round ratios, which compensates for drift in machine speed."""
        ratios = [
            numerator / denominator
            for numerator, denominator in zip(numerators, denominators, strict=True)
        ]
        self.add_rounds(metric, ratios, *targets, key=key)

    def require_none(self, metric: str, cases: Iterable[str]) -> None:
        """Add the count of `cases` with a required target of 0, and note the first five."""
        failures = list(cases)
        self.add_metric(metric, len(failures), at_most(0))
        self.notes += [f"{metric}: {case}" for case in failures[:5]]

    def add_error_metrics(self, process: BotProcess) -> None:
        """Add unanswered interactions, logged errors and rejected requests of `process`."""
        call_log = process.discord.call_log
        errors = [line for line in process.log.splitlines() if "ERROR" in line]
        self.add_metric("Interactions unanswered after 3 s", len(call_log.unanswered), at_most(0))
        self.add_metric("Errors logged", len(errors), at_most(0))
        self.notes += errors[:3]
        rejected = Counter(f"{call.kind} {call.status} {call.detail}" for call in call_log.rejected)
        self.notes += [f"Rejected {count} times: {call}" for call, count in rejected.most_common(8)]

    def print_report(self) -> None:
        """Print the table and the notes."""
        table = Table("Measure", "Result", "Target", title=self.title, title_justify="left")
        for metric in self.metrics:
            result = _format_number(metric.value) + metric.spread
            if metric.value_range:
                result += f" ({'-'.join(map(_format_number, metric.value_range))})"
            outcomes = (_format_outcome(target, metric.value) for target in metric.targets)
            table.add_row(metric.label, result, "\n".join(outcomes))
        Console(markup=False, highlight=False, width=110).print(table, *self.notes, sep="\n")

    def encode_json(self, name: str) -> str:
        """Return the report of the benchmark `name` as one line of JSON, with NaN as null.

        Each value is at the top level under its key, and in `metrics` with its details.
        """
        details = [
            metric._asdict()
            | {
                "targets": [
                    target._asdict() | {"is_met": target.is_met_by(metric.value)}
                    for target in metric.targets
                ]
            }
            for metric in self.metrics
        ]
        document = {metric.key: metric.value for metric in self.metrics} | {
            "benchmark": name,
            "title": self.title,
            "has_failed": self.has_failed,
            "metrics": details,
            "notes": self.notes,
        }
        return msgspec.json.encode(document).decode()


def run_standalone(name: str, build_report: Callable[[], Report]) -> None:
    """Parse the command line of the module `benchmarks.<name>`, and print `build_report()`."""
    parser = argparse.ArgumentParser(f"python -m benchmarks.{name}")
    parser.add_argument("--json", action="store_true", help="print the report as a line of JSON")
    if parser.parse_args().json:
        sys.stdout.write(build_report().encode_json(name) + "\n")
    else:
        build_report().print_report()


def _format_outcome(target: Target, value: float) -> str:
    kind, sign = "required" if target.is_required else "goal", "<=" if target.is_maximum else ">="
    return f"{kind} {sign} {target.limit:g}: {'met' if target.is_met_by(value) else 'MISSED'}"


def _format_number(value: float) -> str:
    return f"{value:,.0f}" if isinstance(value, int) or abs(value) >= 100 else f"{value:.2f}"
