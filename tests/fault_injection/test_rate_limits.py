"""A duel in a real process, under limits that no response header announces."""

import pytest

from benchmarks.fake_discord import BotProcess, FakeDiscordServer, Limits, Rate
from benchmarks.faults import rule_checker
from benchmarks.faults.environment import FaultTestEnvironment, has_open_duel_question
from benchmarks.report import Report

BLOCK_SECONDS = 12


@pytest.mark.parametrize("limit", ["cloudflare", "shared"])
async def test_duel_blocked_for_longer_than_a_question_loses_no_question(limit, tmp_path):
    limits = Limits(response_timeout_seconds=5)
    del limits.rates["follow_up"]  # so that no window is open when the limit is set
    async with FaultTestEnvironment.create_environment(Report(""), tmp_path, limits) as stage:
        discord, table = stage.discord, stage.add_trivia_session(2, duel_seconds=7)
        await stage.start_trivia_game(table)
        await stage.wait_until("a duel", lambda: has_open_duel_question(table))
        if limit == "cloudflare":
            discord.cloudflare.ban(BLOCK_SECONDS)
        else:
            limits.shared_edit_limit = True
            limits.rates["follow_up"] = Rate(0, BLOCK_SECONDS)
            await stage.wait_until("a 429", lambda: discord.call_log.count_rate_limited("shared"))
            limits.rates["follow_up"] = Rate(30, 60)

        def has_duel_ended():
            histories = stage.inspector.load_histories("trivia").values()
            return any(event.name == "DuelEnded" for history in histories for event in history)

        await stage.wait_until("the end of the duel", has_duel_ended)
        assert not list(
            rule_checker.find_timed_out_questions(stage.inspector.load_histories("trivia"))
        )
        # Only requests that were in flight together reach Cloudflare.
        assert (1 <= discord.cloudflare.blocked_count <= 4) is (limit == "cloudflare")


async def test_start_during_a_ban_waits_and_connects(tmp_path):
    async with FakeDiscordServer() as discord:
        bot = BotProcess.for_singularity(discord, tmp_path)
        intercept_request = discord.cloudflare.intercept_request

        def ban_on_first_request():
            """Start a short ban at the first request, however long the process takes to start."""
            if not discord.cloudflare.blocked_count:
                discord.cloudflare.ban(2)
            return intercept_request()

        discord.cloudflare.intercept_request = ban_on_first_request
        async with bot:
            assert discord.cloudflare.blocked_count == 1
            assert "Cloudflare has banned this IP address. Starting in 3 s" in bot.log
