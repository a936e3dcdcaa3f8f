"""Runs the tournament benchmarks with their quick configurations."""

import pytest

from benchmarks.faults import tournament_kills
from benchmarks.speed import tournament


@pytest.mark.parametrize("scenario", [tournament, tournament_kills], ids=["start", "kills"])
async def test_tournament_scenario_meets_required_targets(scenario, tmp_path):
    report = await scenario.run_benchmark(scenario.QUICK_CONFIG, tmp_path)
    report.print_report()
    assert not report.has_failed, "\n".join(report.notes)
