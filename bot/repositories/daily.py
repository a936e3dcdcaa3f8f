"""Queries for the daily quiz's attempts, rankings and streaks."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.daily import daily_attempts as attempts
from bot.database.tables.daily import daily_players as players
from bot.repositories.games import Participant
from engine.daily.attempt import Score
from engine.daily.quiz import QUESTION_COUNT


class DuplicateAttemptError(Exception):
    """The user already has an attempt on that day."""


class PlayerRecord(NamedTuple):
    """A member's streak and totals: a row of `daily_players` without its key."""

    name: str = ""
    last_day: int = 0
    streak: int = 0
    best_streak: int = 0
    quiz_count: int = 0
    correct_count: int = 0
    perfect_count: int = 0


class RankingEntry(NamedTuple):
    """A finished attempt in a day's ranking. Equal scores share a rank."""

    rank: int
    user_id: int
    name: str
    score: Score


class StreakEntry(NamedTuple):
    """A live streak in a guild's ranking. Equal streaks share a rank."""

    rank: int
    user_id: int
    name: str
    streak: int


class DailyRepository:
    """Reads and writes the rows of the daily quiz."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._insert_attempt = database.build_insert(attempts).on_conflict_do_nothing()
        self._upsert_player = database.build_upsert(
            players, ["name", "last_day", "streak", "best_streak"]
        )

    async def insert_attempt(
        self,
        connection: AsyncConnection,
        *,
        guild_id: int,
        game_id: int,
        day: int,
        player: Participant,
        streak: int,
        best_streak: int,
    ) -> None:
        """Store a new attempt and the streak that includes it. Raises `DuplicateAttemptError`."""
        row = {"guild_id": guild_id, "user_id": player.user_id, "name": player.name}
        result = await connection.execute(
            self._insert_attempt, row | {"day": day, "game_id": game_id}
        )
        if not result.rowcount:
            raise DuplicateAttemptError
        await connection.execute(
            self._upsert_player,
            row | {"last_day": day, "streak": streak, "best_streak": best_streak},
        )

    async def save_score(
        self,
        connection: AsyncConnection,
        *,
        guild_id: int,
        game_id: int,
        user_id: int,
        score: Score,
    ) -> None:
        """Store the `score` of attempt `game_id`, and add it to the totals of `user_id`."""
        await connection.execute(
            update(attempts).filter_by(game_id=game_id).values(score._asdict())
        )
        await connection.execute(
            update(players)
            .filter_by(guild_id=guild_id, user_id=user_id)
            .values(
                quiz_count=players.c.quiz_count + 1,
                correct_count=players.c.correct_count + score.correct_count,
                perfect_count=players.c.perfect_count + int(score.correct_count == QUESTION_COUNT),
            )
        )

    async def find_attempt_id(self, guild_id: int, day: int, user_id: int) -> int | None:
        """Return the game ID of the user's attempt on `day`, else of an unfinished one, or None."""
        query = select(*attempts.c["guild_id", "day", "game_id", "correct_count"]).filter_by(
            user_id=user_id
        )
        async with self._database.open_connection() as connection:
            rows = (await connection.execute(query)).all()
        # Filtered here: with `guild_id` in the query, SQLite may scan all of the guild's attempts.
        return max(
            (
                row.game_id
                for row in rows
                if row.guild_id == guild_id and (row.day == day or row.correct_count is None)
            ),
            default=None,
        )

    async def load_player(self, guild_id: int, user_id: int) -> PlayerRecord:
        """Return the user's record, whose `last_day` is 0 if they never played."""
        query = select(*players.c[PlayerRecord._fields]).where(
            players.c.guild_id == guild_id, players.c.user_id == user_id
        )
        async with self._database.open_connection() as connection:
            row = (await connection.execute(query)).first()
        return PlayerRecord(*row) if row else PlayerRecord()

    async def count_finished(self, guild_id: int, day: int) -> int:
        """Return the number of finished attempts on `day`."""
        return await self._count_rows(_is_ranked(guild_id, day))

    async def compute_rank(self, guild_id: int, day: int, score: Score) -> int:
        """Return the rank of `score` on `day`."""
        is_better = (attempts.c.correct_count > score.correct_count) | (
            (attempts.c.correct_count == score.correct_count)
            & (attempts.c.duration_ms < score.duration_ms)
        )
        return 1 + await self._count_rows(_is_ranked(guild_id, day) & is_better)

    async def find_score(self, guild_id: int, day: int, user_id: int) -> Score | None:
        """Return the user's score on `day`, or None without a finished attempt."""
        query = select(attempts.c.correct_count, attempts.c.duration_ms).where(
            _is_ranked(guild_id, day), attempts.c.user_id == user_id
        )
        async with self._database.open_connection() as connection:
            row = (await connection.execute(query)).first()
        return Score(*row) if row else None

    async def list_ranking(
        self, guild_id: int, day: int, offset: int = 0, limit: int | None = None
    ) -> list[RankingEntry]:
        """Return up to `limit` entries of the ranking of `day`, after the first `offset`."""
        query = (
            select(*attempts.c["user_id", "name", "correct_count", "duration_ms"])
            .where(_is_ranked(guild_id, day))
            .order_by(attempts.c.correct_count.desc(), attempts.c.duration_ms, attempts.c.game_id)
        )
        async with self._database.open_connection() as connection:
            rows = (await connection.execute(query.offset(offset).limit(limit))).all()
        entries: list[RankingEntry] = []
        for position, (user_id, name, correct_count, duration_ms) in enumerate(rows, offset + 1):
            score, rank = Score(correct_count, duration_ms), position
            if entries and entries[-1].score == score:
                rank = entries[-1].rank
            elif offset and not entries:
                rank = await self.compute_rank(guild_id, day, score)
            entries.append(RankingEntry(rank, user_id, name, score))
        return entries

    async def list_streaks(
        self, guild_id: int, required_day: int, offset: int = 0, limit: int | None = None
    ) -> list[StreakEntry]:
        """Return up to `limit` streaks that reach `required_day`, after the `offset` longest."""
        rank = func.rank().over(order_by=players.c.streak.desc())
        query = (
            select(rank, *players.c["user_id", "name", "streak"])
            .where(players.c.guild_id == guild_id, players.c.last_day >= required_day)
            .order_by(players.c.streak.desc(), players.c.user_id)
        )
        async with self._database.open_connection() as connection:
            rows = await connection.execute(query.offset(offset).limit(limit))
            return [StreakEntry(*row) for row in rows]

    async def _count_rows(self, condition: ColumnElement[bool]) -> int:
        """Return the number of attempts that match `condition`."""
        async with self._database.open_connection() as connection:
            return await connection.scalar(select(func.count()).where(condition)) or 0


def _is_ranked(guild_id: int, day: int) -> ColumnElement[bool]:
    """Build the SQL condition for the guild's attempts on `day` that have a score."""
    return (
        (attempts.c.guild_id == guild_id)
        & (attempts.c.day == day)
        & attempts.c.correct_count.is_not(None)
    )
