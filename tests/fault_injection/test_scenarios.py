"""Runs each scenario about faults and isolation with its quick configuration."""

import importlib
from dataclasses import replace

import pytest
from sqlalchemy import make_url

from benchmarks.__main__ import BENCHMARKS


async def run_scenario(name, output_directory, **overrides):
    scenario = importlib.import_module(BENCHMARKS[name])
    config = replace(scenario.QUICK_CONFIG, **overrides)
    report = await scenario.run_benchmark(config, output_directory)
    report.print_report()
    assert not report.has_failed, "\n".join(report.notes)


@pytest.mark.parametrize("name", ["network", "kills", "removals", "storage", "presses", "markup"])
async def test_fault_scenario_meets_required_targets(name, tmp_path):
    await run_scenario(name, tmp_path)


@pytest.mark.parametrize(
    "name", ["neighbors", "clocks", "slow-disk", "files", "backups", "disk", "restores"]
)
async def test_isolation_scenario_meets_required_targets(name, database_url, tmp_path):
    await run_scenario(name, tmp_path, database=make_url(database_url).get_backend_name())
