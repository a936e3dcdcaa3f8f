"""The size of the benchmark's guilds, and the rows that fill them."""

import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks.fixtures.database_seeding import (
    copy_game,
    insert_countdown_game,
    insert_ratings,
    simulate_turn_snapshots,
)
from benchmarks.fixtures.largest_game import create_largest_game
from benchmarks.simulated_players import TriviaSession
from bot.core.clock import Clock
from bot.database.connection import Database
from bot.database.schema import open_database
from bot.database.tables.daily import daily_attempts, daily_players
from bot.database.tables.games import seats
from bot.database.tables.seasons import season_nights, seasons
from bot.database.tables.tournaments import tournament_results
from bot.games.game import CREATOR_SEAT
from bot.question_bank.packs.batching import insert_in_batches
from bot.question_bank.reports import ReportRepository
from bot.repositories.countdown.attributes import AttributeUse, record_attributes
from bot.repositories.countdown.messages import MessageContent, insert_message
from engine.countdown.mechanics.text_validation import compute_name_key
from engine.countdown.model.enums import Control
from engine.countdown.model.limits import DAY_SECONDS, MAX_PRIVATE_MESSAGE_LENGTH
from engine.daily.calendar import compute_day
from engine.trivia.model.compact_question import CompactQuestion
from questions.bundled import load_bundled_questions

_FIRST_NIGHT_ID = 1_000_000
"""Above the ID of any game that the benchmark creates."""
_MIN_EVENTS_PER_GAME = 400
"""A game of two simulated players is much shorter than a real one, so its events are repeated."""
RIVAL_SEAT, RIVAL_USER_ID = 2, 1
"""The other player of the moderator's Countdown game."""


@dataclass(frozen=True)
class BenchmarkConfig:
    """The data volume of the large guild; each field is a command-line flag."""

    parts: str = ""
    """The comma-separated parts to run. If it is empty, all of them run."""
    packs: int = 25
    """At least 3: the largest, one of pictures, and small ones."""
    rows: int = 50_000
    """Rows in the largest pack."""
    small_pack_rows: int = 1000
    pictures: int = 100
    """Questions in the picture pack, each with a photograph of 1,280 x 960 pixels."""
    played: int = 300
    """Finished trivia games, all of which include the moderator."""
    players: int = 5000
    """Rated players, all of whom played the daily quiz yesterday and today."""
    countdowns: int = 200
    reports: int = 1000
    entrants: int = 128
    """Players of each tournament night."""
    nights: int = 52
    """Finished nights of the running season."""
    messages: int = 1000
    """Private messages to the moderator's Countdown project."""
    downloads: int = 5000
    """Questions on the fake Open Trivia Database."""
    rounds: int = 3

    def includes_part(self, part: str) -> bool:
        """Return whether `parts` selects `part`."""
        return not self.parts or part in self.parts.split(",")


SMALL_CONFIG = BenchmarkConfig(
    packs=3,
    rows=30,
    small_pack_rows=30,
    pictures=10,
    played=1,
    players=10,
    countdowns=1,
    reports=5,
    entrants=4,
    nights=1,
    messages=3,
    downloads=30,
    rounds=1,
)


async def seed_guild(path: Path, session: TriviaSession, config: BenchmarkConfig) -> None:
    """Fill the guild of `session`, which has one finished game, in the database at `path`."""
    assert session.channel.guild
    guild_id = session.channel.guild.id
    _repeat_events(path, session.game_id)
    copy_game(path, session.game_id, config.played - 1)
    database = Database(f"sqlite+aiosqlite:///{path}")
    await open_database(database)
    await insert_ratings(database, guild_id, range(1, config.players), 100, 900, 2000)
    await _insert_countdown_games(database, session, config)
    await _insert_daily_results(database, guild_id, session.game_id, config.players)
    await _insert_season(database, guild_id, session.channel.id, config)
    for number, question in zip(range(config.reports), load_bundled_questions(), strict=False):
        await ReportRepository(database, Clock()).add_report(
            guild_id, CompactQuestion.from_question(question), number + 1
        )
    await database.close()


def _repeat_events(path: Path, game_id: int) -> None:
    """Double the game's events, as earlier versions, until it has `_MIN_EVENTS_PER_GAME`."""
    with closing(sqlite3.connect(path)) as database, database:
        summary = "SELECT count(*), max(version) - min(version) + 1 FROM game_events"
        while True:
            count, span = database.execute(f"{summary} WHERE game_id = ?", [game_id]).fetchone()
            if count >= _MIN_EVENTS_PER_GAME:
                return
            columns = "event_index, created_at, type_name, seat, data, format_version"
            database.execute(
                f"INSERT INTO game_events (game_id, version, {columns}) "
                f"SELECT game_id, version - ?, {columns} FROM game_events WHERE game_id = ?",
                [span, game_id],
            )


async def _insert_countdown_games(
    database: Database, session: TriviaSession, config: BenchmarkConfig
) -> None:
    assert session.channel.guild
    guild_id, moderator_id = session.channel.guild.id, session.users[0].user.id
    states, due = simulate_turn_snapshots(), time.time() + DAY_SECONDS
    for number in range(1, config.countdowns):
        state = states[number % len(states)]
        game_id = await insert_countdown_game(database, state, session.channel, [number], due)
        # Every game has these names, which is the worst case for removing one.
        uses = [
            AttributeUse(compute_name_key(attribute.name), attribute.name, True, 0)
            for attribute in state.board.attributes
        ]
        async with database.begin_transaction() as connection:
            await record_attributes(connection, guild_id, game_id, uses)
    state = create_largest_game() if config.countdowns > 1 else states[len(states) // 2]
    # The moderator's Ready resolves the turn, once the rival has lost their seat.
    state.board.options = state.board.options.model_copy(update={"early_turns": True})
    for seat, project in state.board.projects.items():
        project.control = Control.PERSON if seat <= RIVAL_SEAT else Control.COMPUTER
        project.ready = False
    game_id = await insert_countdown_game(
        database, state, session.channel, [moderator_id, RIVAL_USER_ID], due
    )
    creator = {"seat": CREATOR_SEAT, "user_id": moderator_id, "name": "Player", "language": "en"}
    await insert_in_batches(database, seats, [creator | {"game_id": game_id}])
    text = "x" * MAX_PRIVATE_MESSAGE_LENGTH
    content = MessageContent(
        user_id=RIVAL_USER_ID, seat=RIVAL_SEAT, turn=1, sent_at=time.time(), text=text
    )
    async with database.begin_transaction() as connection:
        for _ in range(config.messages):
            await insert_message(connection, game_id, "1.2", content, [moderator_id])


async def _insert_daily_results(
    database: Database, guild_id: int, game_id: int, player_count: int
) -> None:
    """Insert rankings whose rows all refer to `game_id`, since no ranking loads an attempt."""
    rng, today = Random(1), compute_day(time.time(), "UTC")
    players = [
        {"guild_id": guild_id, "user_id": user_id, "name": "Player"}
        for user_id in range(1, player_count)
    ]
    for day in today - 1, today:
        attempt = {"day": day, "game_id": game_id}
        rows = (
            player
            | attempt
            | {"correct_count": rng.randrange(6), "duration_ms": 100 * rng.randrange(900)}
            for player in players
        )
        await insert_in_batches(database, daily_attempts, rows)
    totals = {"last_day": today, "best_streak": 99}
    await insert_in_batches(
        database,
        daily_players,
        (player | totals | {"streak": rng.randint(2, 99)} for player in players),
    )


async def _insert_season(
    database: Database, guild_id: int, channel_id: int, config: BenchmarkConfig
) -> None:
    rng, now = Random(1), time.time()
    starts_at = now - (config.nights + 1) * DAY_SECONDS
    season = {
        "guild_id": guild_id,
        "number": 1,
        "name": "Season",
        "starts_at": starts_at,
        "ends_at": now + 7 * DAY_SECONDS,
        "drop_count": 1,
        "is_finished": False,
        "channel_id": channel_id,
        "is_role_nightly": False,
    }
    await insert_in_batches(database, seasons, [season])
    for index in range(1, config.nights + 1):
        night = {"guild_id": guild_id, "game_id": _FIRST_NIGHT_ID + index}
        started_at = starts_at + index * DAY_SECONDS
        await insert_in_batches(database, season_nights, [night | {"started_at": started_at}])
        result = night | {
            "ended_at": started_at + 3600,
            "name": "Player",
            "player_count": config.entrants,
        }
        user_ids = rng.sample(range(1, config.players), config.entrants)
        rows = (
            result
            | {
                "user_id": user_id,
                "points": config.entrants - rank,
                "rank": rank,
                "is_champion": rank == 1,
            }
            for rank, user_id in enumerate(user_ids, 1)
        )
        await insert_in_batches(database, tournament_results, rows)
