"""The real process with a system clock that is a year ahead of Discord's."""

import time

from sqlalchemy import select, update

from benchmarks.databases import DatabaseConfig, fetch_rows, provide_database, wait_for_no_rows
from benchmarks.fake_discord import FakeDiscordServer
from benchmarks.faults import shimmed_bot
from benchmarks.fixtures.database_seeding import insert_countdown_game
from bot.database.schema import open_database
from bot.database.tables.games import games
from engine.countdown.lifecycle.creation import create_game
from engine.countdown.model.limits import DAY_SECONDS
from engine.countdown.model.settings import Settings

RUN_WITH_EARLY_CLEANUP = """
import runpy
from bot.privacy import retention
retention._FIRST_CLEANUP_DELAY_SECONDS = 0
runpy.run_module("benchmarks.faults.shimmed_bot", run_name="__main__")
"""


async def test_cleanup_with_a_clock_far_ahead_deletes_only_expired_games(tmp_path):
    async with (
        FakeDiscordServer() as discord,
        provide_database(
            bot := shimmed_bot.create_process(discord, tmp_path), DatabaseConfig()
        ) as database,
    ):
        await open_database(database)
        channel, now = discord.add_channel(discord.add_guild()), time.time()
        game_ids = {}
        for age_days in (364, 366):
            state = create_game(Settings(), seed=1, now=now)
            game_ids[age_days] = await insert_countdown_game(database, state, channel, [1], now)
            async with database.begin_transaction() as connection:
                await connection.execute(
                    update(games).filter_by(id=game_ids[age_days]),
                    {"ended_at": now - age_days * DAY_SECONDS},
                )
        bot.command = [bot.command[0], "-c", RUN_WITH_EARLY_CLEANUP, "run"]
        shimmed_bot.set_clock_offset(bot, 365 * DAY_SECONDS)
        async with bot:
            await wait_for_no_rows(database, select(games).filter_by(id=game_ids[366]), 60)
        assert await fetch_rows(database, select(games.c.id)) == [(game_ids[364],)]
        assert "The system clock differs from Discord's" in bot.log
