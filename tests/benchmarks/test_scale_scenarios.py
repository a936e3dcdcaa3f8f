"""Runs the benchmarks of `benchmarks/speed/scale` with their quick configurations."""

from benchmarks.speed.scale import bot_token_rate, guild_cache, lean_session


async def run_quick_benchmark(module, directory):
    report = await module.run_benchmark(module.QUICK_CONFIG, directory)
    return {metric.key: metric.value for metric in report.metrics}


async def test_guild_cache_quick_run_receives_every_guild_without_errors(tmp_path):
    values = await run_quick_benchmark(guild_cache, tmp_path)
    assert 0 < values["memory_mib"] <= 300
    assert values["errors_logged"] == 0


async def test_bot_token_rate_quick_run_stays_under_global_limit(tmp_path):
    values = await run_quick_benchmark(bot_token_rate, tmp_path)
    assert values["bot_token_calls_a_second"] > 0
    assert (values["global_429s"], values["errors_logged"]) == (0, 0)


async def test_lean_session_quick_run_measures_both_sessions(tmp_path):
    values = await run_quick_benchmark(lean_session, tmp_path)
    assert min(values["clientsession_cpu_ms"], values["leansession_cpu_ms"]) > 0
