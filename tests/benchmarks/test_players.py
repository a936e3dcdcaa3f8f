"""Tests of the simulated players against the real bot process, and of the report."""

import asyncio
import math

from benchmarks.fake_discord import BotProcess, FakeDiscordServer
from benchmarks.report import Report, at_least, at_most, compute_percentile
from benchmarks.simulated_players import PlayerBehavior, start_sessions


async def test_simulated_game_finishes_after_process_kill(tmp_path):
    async with FakeDiscordServer() as discord, BotProcess.for_singularity(discord, tmp_path) as bot:
        behavior = PlayerBehavior(answer_seconds=0.05, accuracy=1, refresh_timeout_seconds=1)
        [session] = await start_sessions(discord, 1, behavior, seats=2)
        await bot.restart()
        winner, loser = session.players
        loser.accuracy = 0
        async with asyncio.timeout(120):
            await session.play_game()
        await discord.wait_until(lambda: "Game over" in session.board.text)
    assert f"**{winner.name}** holds every model" in session.board.text
    assert session.statistics.unknown_question_count == 0
    assert not discord.call_log.pings, "players who are active on their panels get no ping"
    assert discord.call_log.rejected == []
    assert "ERROR" not in bot.log


def test_report_fails_only_on_required_target():
    report = Report("Trial")
    report.add_metric("Met", 1, at_most(1), at_least(1), at_least(2, required=False))
    assert not report.has_failed
    report.add_metric("Never measured", compute_percentile([], 0.99), at_most(math.inf))
    assert report.has_failed


def test_compute_percentile_uses_nearest_rank():
    values = list(range(200, 0, -1))
    assert [compute_percentile(values, fraction) for fraction in (0.5, 0.99, 1)] == [100, 198, 200]
