"""The daily quiz's checks must accept a real attempt, and detect each kind of damage to it."""

import random

from benchmarks.fake_discord import Limits
from benchmarks.faults.environment import CONDITION_TIMEOUT_SECONDS, FaultTestEnvironment
from benchmarks.report import Report
from benchmarks.simulated_players.daily_player import play_daily_quiz
from engine.daily.quiz import QUESTION_COUNT


async def test_daily_checker_altered_attempt_reports_each_fault(tmp_path):
    async with FaultTestEnvironment.create_environment(
        Report("Daily quiz"), tmp_path, Limits(CONDITION_TIMEOUT_SECONDS)
    ) as environment:
        discord, checker = environment.discord, environment.daily_checker
        guild = discord.add_guild()
        client, channel = discord.add_user("Ada", guild), discord.add_channel(guild)
        await play_daily_quiz(client, channel, random.Random(0), 0.05)
        await environment.bot.stop()
    checks = checker.find_lost_answers, checker.find_unrequested_moves, checker.find_leaks

    def count_faults_after(statement):
        environment.inspector.execute_write(statement)
        return [len(list(check())) for check in checks]

    assert len(checker.outcomes) == QUESTION_COUNT
    assert count_faults_after("SELECT 1") == [0, 0, 0]
    assert count_faults_after(
        "UPDATE games SET state = json_remove(state, '$.answers[4]') WHERE kind = 'daily'"
    ) == [1, 0, 0]
    assert count_faults_after("UPDATE daily_players SET quiz_count = 2") == [1, 1, 0]
    assert count_faults_after("UPDATE daily_attempts SET user_id = 1") == [1, 5, 1]
