"""A duel question that times out before a dead gateway connection is detected."""

import pytest

from benchmarks.fake_discord import Limits
from benchmarks.faults import rule_checker
from benchmarks.faults.environment import (
    CONDITION_TIMEOUT_SECONDS,
    FaultTestEnvironment,
    has_open_duel_question,
)
from benchmarks.report import Report


@pytest.mark.parametrize("is_dead", [True, False])
async def test_question_is_forfeited_only_if_gateway_is_alive(is_dead, tmp_path):
    async with FaultTestEnvironment.create_environment(
        Report(""), tmp_path, Limits(response_timeout_seconds=CONDITION_TIMEOUT_SECONDS)
    ) as environment:
        session = environment.add_trivia_session(2, duel_seconds=3)
        play_task = await environment.start_trivia_game(session)
        environment.discord.add_message_listener(
            session.channel, lambda _: has_open_duel_question(session) and play_task.cancel()
        )
        await environment.wait_until("a duel", play_task.done)

        def list_forfeits():
            return list(
                rule_checker.find_timed_out_questions(
                    environment.inspector.load_histories("trivia")
                )
            )

        if is_dead:
            await environment.discord.gateway.stall_connections()
            assert not list_forfeits()
        else:
            await environment.wait_until("a forfeit", list_forfeits)
            assert (
                environment.discord.call_log.identify_count,
                environment.discord.call_log.resume_count,
            ) == (1, 0)
