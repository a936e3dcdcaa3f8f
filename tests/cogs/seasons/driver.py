"""Creates seasons through the real bot, and seeds the results of past nights."""

from datetime import UTC, datetime, timedelta

from bot.database.tables.seasons import season_nights
from bot.database.tables.tournaments import tournament_results
from bot.repositories.tournaments import NightResult
from tests.harness.database_helpers import execute_write


def format_day(server, offset_days=0):
    """Return the ISO date in UTC that is `offset_days` from today."""
    return str(datetime.fromtimestamp(server.now, UTC).date() + timedelta(days=offset_days))


async def create_season(server, host=None, **answers):
    """Submit the modal of a new season with `answers` by custom ID, and return the response."""
    host = host or server.moderator
    await host.click_button("New season", on=await host.run_slash_command("season"))
    return await host.submit_modal(answers)


async def end_season(server):
    """End the running season, and wait for its jobs."""
    await server.advance_time(1)
    await server.moderator.run_slash_command("season")
    await server.moderator.click_button("End or delete")
    await server.moderator.click_button("End it now")
    await server.advance_time(5)


async def insert_night(server, users, *, days_ago=0):
    """Store a night that `users` finished in that order, with 10, 9, 8… points."""
    started_at = server.now - days_ago * 86_400
    game_id = int(started_at) % 10**9
    night = {"guild_id": server.guild.id, "game_id": game_id, "started_at": started_at}
    rows = [
        NightResult(
            server.guild.id, game_id, user.id, started_at, user.name, 11 - rank, rank, 8, rank == 1
        )._asdict()
        for rank, user in enumerate(users, 1)
    ]
    await execute_write(server, season_nights.insert(), night)
    await execute_write(server, tournament_results.insert(), rows)


def list_table_posts(server):
    """Return the public messages that show a season's table."""
    messages = server.moderator.list_messages(server.channel)
    return [message for message in messages if "## 🏁" in message.text and not message.ephemeral]


def list_entry_lines(message):
    """Return the lines of `message` that are entries of a table."""
    lines = message.text.replace("\N{NO-BREAK SPACE}", " ").splitlines()
    return [line for line in lines if line.startswith(("🥇", "🥈", "🥉", "`"))]
