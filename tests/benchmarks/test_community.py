from benchmarks.speed import community


async def test_community_benchmark_quick_config_times_every_control_in_both_guilds(tmp_path):
    report = await community.run_benchmark(community.QUICK_CONFIG, tmp_path)
    keys = {metric.key for metric in report.metrics}
    assert {"answer_small_ms", "result_large_ms", "season_cached_large_cpu_ms"} <= keys
