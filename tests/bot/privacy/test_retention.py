from contextlib import asynccontextmanager
from pathlib import Path

from simcord.backend.serializers import guild_create_payload, user_payload
from sqlalchemy import func, select

from bot.database.tables.questions import pack_questions, uploads
from bot.privacy.retention import (
    GUILD_RETENTION_DAYS,
)
from bot.repositories.deletion import ROWS_PER_BATCH
from cogs.countdown.adapter import CountdownAdapter
from cogs.trivia.adapter import TriviaAdapter
from engine.countdown.model.commands import Pause
from engine.game import Stop
from tests.harness.database_helpers import (
    create_countdown_game,
    dump_tables,
    execute_write,
    find_tables_containing,
)
from tests.harness.message_wrappers import ScreenText
from tests.harness.trivia_driver import open_lobby, play_game


async def seed_guild_data(server):
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, open_games=("trivia",))
    )
    await open_lobby(server, server.add_member("Ada"))


async def has_guild_data(server):
    return "guild_settings" in await find_tables_containing(server, server.guild.id)


async def test_finished_game_is_deleted_and_results_are_kept(server):
    ada = server.add_member("Ada")
    await play_game(server, ada, server.add_member("Bo"))
    await server.advance_time(days=TriviaAdapter.retention_days - 1)
    assert "missed nothing" in (await ada.click_button("My missed questions")).text

    await server.advance_time(days=2)
    assert (
        not {"games", "game_events", "game_static_data", "message_locations", "seats"}
        & (await dump_tables(server)).keys()
    )
    assert "static_data_fragments" not in await dump_tables(server)
    assert "no longer exists" in (await ada.click_button("My missed questions")).text
    profile = await ada.run_slash_command("profile")
    assert "7/7 right" in profile.text
    assert "My missed questions" not in profile.labels


async def test_countdown_game_has_longer_retention(server):
    game = await create_countdown_game(
        server, server.moderator, {server.add_member("Ada"): "Alpha"}
    )
    await server.run_coroutine(server.bot.game_service.apply_command(game, Stop()))
    await server.advance_time(days=TriviaAdapter.retention_days + 2)
    assert "games" in await dump_tables(server)
    await server.restart_bot(
        downtime_seconds=(CountdownAdapter.retention_days - TriviaAdapter.retention_days) * 86_400
    )
    await server.advance_time(hours=1)
    assert "games" not in await dump_tables(server)


async def test_removed_guild_is_deleted_in_batches_and_others_are_kept(server, monkeypatch):
    other = server.add_guild("Elsewhere")
    await seed_guild_data(other)
    await play_game(server, server.add_member("Bo"), server.add_member("Cy"))
    await seed_guild_data(server)
    pack = {"id": 1, "pack_id": 1, "name": "P", "bucket_counts": "[]"}
    pack |= {"question_count": 0, "translation_count": 0}
    await execute_write(server, uploads.insert(), pack | {"guild_id": server.guild.id})
    question = {"upload_id": 1, "file_index": 0, "question_id": "q", "body": "{}"}
    row_count = 2 * ROWS_PER_BATCH + 1
    await execute_write(
        server, pack_questions.insert(), [question | {"shuffle_index": n} for n in range(row_count)]
    )

    await server.remove_bot()
    await server.restart_bot(downtime_seconds=(GUILD_RETENTION_DAYS - 1) * 86_400)
    await server.advance_time(hours=23)
    assert await has_guild_data(server)

    remaining_counts, transaction = [], server.bot.database.begin_transaction

    @asynccontextmanager
    async def write_and_count():
        async with transaction() as connection:
            yield connection
            remaining_counts.append(
                await connection.scalar(select(func.count()).select_from(pack_questions))
            )

    monkeypatch.setattr(server.bot.database, "begin_transaction", write_and_count)
    await server.advance_time(hours=2)
    assert list(dict.fromkeys(remaining_counts)) == [row_count, ROWS_PER_BATCH + 1, 1, 0]
    assert await find_tables_containing(server, server.guild.id) == set()
    assert "static_data_fragments" not in await dump_tables(server)
    assert await has_guild_data(other)
    assert not (
        await server.run_coroutine(server.bot.guild_settings.get_settings(server.guild.id))
    ).open_games


async def test_unfinished_game_is_deleted_with_its_guild(server):
    game = await create_countdown_game(
        server, server.moderator, {server.add_member("Ada"): "Alpha"}
    )
    await server.run_coroutine(server.bot.game_service.apply_command(game, Pause()))
    await server.remove_bot()
    await server.advance_time(days=GUILD_RETENTION_DAYS + 1)
    assert await dump_tables(server) == {
        "bot_metadata": (await dump_tables(server))["bot_metadata"]
    }
    assert not server.bot.tick_scheduler.active_games
    assert await server.run_coroutine(server.bot.game_service.cache.get_or_load(game.id)) is None


async def test_guild_removal_during_downtime_is_detected(server):
    await seed_guild_data(server)
    await server.simulator.close_bot()
    server.simulator.backend.guilds.pop(server.guild.id)
    await server.restart_bot()
    await server.advance_time(days=GUILD_RETENTION_DAYS - 1)
    assert await has_guild_data(server)
    await server.advance_time(days=2)
    assert not await has_guild_data(server)


async def test_rejoining_guild_cancels_deletion(server):
    await seed_guild_data(server)
    backend = server.simulator.backend
    backend.emit("GUILD_DELETE", {"id": str(server.guild.id)})
    await server.advance_time(days=GUILD_RETENTION_DAYS - 1)
    backend.emit("GUILD_CREATE", guild_create_payload(backend, backend.get_guild(server.guild.id)))
    await server.advance_time(hours=1)
    backend.emit("GUILD_DELETE", {"id": str(server.guild.id)})
    await server.advance_time(days=2)
    assert await has_guild_data(server)


async def test_guild_outage_does_not_trigger_deletion(server):
    await seed_guild_data(server)
    server.simulator.backend.emit("GUILD_DELETE", {"id": str(server.guild.id), "unavailable": True})
    await server.advance_time(days=GUILD_RETENTION_DAYS + 2)
    assert await has_guild_data(server)


async def test_guild_missing_from_new_session_is_deleted(server):
    other = server.add_guild("Elsewhere")
    for guild in (server, other):
        await seed_guild_data(guild)
    backend = server.simulator.backend
    ready = {
        "user": user_payload(backend.bot_user),
        "guilds": [{"id": str(other.guild.id), "unavailable": True}],
        "shard": [0, 1],
    }

    async def identify_again():
        server.bot.dispatch("shard_disconnect", 0)
        await server.bot.clock.sleep(0)
        server.bot._connection.parse_ready(ready)

    await server.run_coroutine(identify_again())
    await server.advance_time(days=GUILD_RETENTION_DAYS + 2)
    assert not await has_guild_data(server)
    assert await has_guild_data(other)


async def test_privacy_policy_states_retention_periods(server):
    policy = (Path(__file__).parents[3] / "docs" / "privacy.md").read_text(encoding="utf-8")
    adapters = server.bot.game_service.adapters.values()
    for days in (*(adapter.retention_days for adapter in adapters), GUILD_RETENTION_DAYS):
        assert f"{days} days" in ScreenText(policy)
