from benchmarks.speed import countdown_messages


async def test_messages_benchmark_quick_config_reports_time_and_ratio_of_each_operation(tmp_path):
    report = await countdown_messages.run_benchmark(countdown_messages.QUICK_CONFIG, tmp_path)
    assert len(report.metrics) == 6
