"""Helpers that seed the database and search its contents."""

from sqlalchemy import select

from bot.database.tables import load_metadata
from bot.database.tables.ratings import player_histories, ratings
from bot.games.player_stats import PlayerHistory
from bot.repositories.games import Participant
from engine.countdown.lifecycle.creation import create_game
from engine.countdown.model.commands import Join
from engine.countdown.model.enums import Domain
from engine.countdown.model.settings import Settings


async def dump_tables(server):
    """Return {table name: rows} for every non-empty table."""

    async def read_tables():
        async with server.bot.database.open_connection() as connection:
            return {
                str(name): rows
                for name, table in load_metadata().tables.items()
                if (rows := (await connection.execute(select(table))).all())
            }

    return await server.run_coroutine(read_tables())


async def find_tables_containing(server, *search_values):
    """Return the names of the tables in which any of `search_values` occurs as text."""
    tables = await dump_tables(server)
    return {
        name
        for name, rows in tables.items()
        if any(
            str(search_value) in str(value)
            for search_value in search_values
            for row in rows
            for value in row
        )
    }


async def execute_write(server, statement, rows=None):
    """Execute `statement` in a write transaction of the bot's database."""

    async def execute_statement():
        async with server.bot.database.begin_transaction() as connection:
            await connection.execute(statement, rows)

    await server.run_coroutine(execute_statement())


async def insert_rated_player(server, user_id, name, rating, history=None):
    """Insert a trivia history and an all-time `rating` for `user_id`."""
    key = {"guild_id": server.guild.id, "kind": "trivia", "user_id": user_id}
    history_json = (history or PlayerHistory()).model_dump_json()
    skill = {"season": "all", "mu": 25, "sigma": 8, "rating": rating, "game_count": 3}
    await execute_write(
        server, player_histories.insert(), key | {"name": name, "history": history_json}
    )
    await execute_write(server, ratings.insert(), key | skill)


async def create_countdown_game(server, creator, projects, suggestions=None, **settings):
    """Create a full Countdown game without the UI.

    `projects` maps each user to a project name, and `suggestions` to suggested attributes.
    """
    game_service = server.bot.game_service
    adapter = game_service.cache.adapters["countdown"]

    def add_players(transaction):
        for user, name in projects.items():
            transaction.assign_seat(
                transaction.state.next_seat, Participant(user.id, user.name, "en")
            )
            suggested = (suggestions or {}).get(user, ())
            transaction.apply_command(Join(name=name, domain=Domain.COM, suggestions=suggested))

    state = create_game(Settings(max_people=len(projects), **settings), 1, server.now)
    coroutine = game_service.create_game(
        adapter,
        state,
        guild_id=server.guild.id,
        channel_id=server.channel.id,
        language="en",
        creator=Participant(creator.id, creator.name, "en"),
        initialize=add_players,
    )
    return await server.run_coroutine(coroutine)
