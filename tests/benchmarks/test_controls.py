from dataclasses import replace

import pytest

from benchmarks.speed import controls


async def test_controls_benchmark_one_part_times_only_that_part(tmp_path):
    config = replace(controls.QUICK_CONFIG, parts="daily", countdowns=1)
    report = await controls.run_benchmark(config, tmp_path)
    labels = {metric.label for metric in report.metrics}
    assert {"/daily", "daily.start", "daily.answer"} <= labels
    assert not labels & {"/countdown play", "/questions import", "singularity doctor"}
    assert not report.has_failed


async def test_controls_benchmark_unknown_part_lists_the_parts(tmp_path):
    with pytest.raises(SystemExit, match="packs,daily,trivia"):
        await controls.run_benchmark(replace(controls.QUICK_CONFIG, parts="pack"), tmp_path)
