import discord
import pytest
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from tests.compatibility.released import create_unmigrated_database
from tests.integration.database_helpers import execute_statements


@pytest.mark.parametrize("is_archived", [False, True])
async def test_migration_removes_player_names_from_practice_threads(server, is_archived):
    url, backend = server.settings.database_url, server.simulator.backend
    # SimCord lacks Discord's rule that a thread's creator may rename it.
    allowed = discord.Permissions(manage_channels=True).value
    overwrite = Overwrite(backend.bot_user.id, OverwriteType.MEMBER, allow=allowed)
    backend.set_overwrite(server.channel.id, overwrite)
    await server.simulator.close_bot()
    await create_unmigrated_database(url, "mid_play")
    threads = []
    for name, owner_id, language in (
        ("Practice: Zenobia", backend.bot_user.id, "en"),
        ("Práctica: Zenobia", backend.bot_user.id, "es"),
        ("Practice: a member's own", server.moderator.id, "en"),
    ):
        threads.append(thread := backend.create_thread(server.channel.id, name, owner_id))
        thread.thread_metadata.archived = is_archived
        await execute_statements(
            url,
            "INSERT INTO games (kind, guild_id, channel_id, language, created_at, version, format, "
            f"state) VALUES ('trivia', {server.guild.id}, {thread.id}, '{language}', 0, 0, 1, '')",
        )
    await execute_statements(
        url, "DELETE FROM errands", "UPDATE games SET ended_at = 0, deadline = NULL"
    )
    await server.restart_bot()
    await server.advance_time(5)
    assert [thread.name for thread in threads] == [
        "Practice game",
        "Partida de práctica",
        "Practice: a member's own",
    ]
    assert {thread.thread_metadata.archived for thread in threads} == {is_archived}
    assert not server.bot.outbox.pending_jobs.keys() & {
        f"trivia.rename_practice_thread:{thread.id}" for thread in threads
    }
