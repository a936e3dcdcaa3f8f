"""Queries for leaderboards and player profiles."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Select, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.ratings import player_histories, ratings
from bot.games.player_stats import PlayerHistory
from bot.ratings.skill import ALL_TIME_SEASON

ENTRIES_PER_PAGE = 10
_ENTRY_ORDER = (ratings.c.rating.desc(), ratings.c.user_id.desc())


class LeaderboardKey(NamedTuple):
    """Identifies a leaderboard by guild, game type and season."""

    guild_id: int
    kind: str
    season: str = ALL_TIME_SEASON


class LeaderboardEntry(NamedTuple):
    """One player's row in a leaderboard."""

    rank: int
    """Players with equal ratings share a rank."""
    user_id: int
    name: str
    rating: int
    game_count: int


@dataclass(frozen=True)
class Leaderboard:
    """One page of a leaderboard, with the requesting user's entry if they have one."""

    entries: list[LeaderboardEntry]
    page: int
    has_more: bool
    user_entry: LeaderboardEntry | None


@dataclass(frozen=True)
class Profile:
    """A player's history and all-time rank for one game type in one guild."""

    name: str
    history: PlayerHistory
    leaderboard_entry: LeaderboardEntry | None
    """None until the player has played a rated game."""


class LeaderboardReader:
    """Reads profiles and leaderboard pages from the database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def load_profile(self, guild_id: int, kind: str, user_id: int) -> Profile | None:
        """Return the user's profile for the game type `kind`, or None if they have none."""
        query = select(player_histories).filter_by(guild_id=guild_id, kind=kind, user_id=user_id)
        async with self._database.open_connection() as connection:
            row = (await connection.execute(query)).first()
            if row is None:
                return None
            entry = await _load_entry(connection, LeaderboardKey(guild_id, kind), user_id)
        return Profile(row.name, PlayerHistory.from_stored(row.history, row.format_version), entry)

    async def list_played_kinds(self, guild_id: int, kinds: list[str], user_id: int) -> set[str]:
        """Return the game types among `kinds` that the user has played in the guild."""
        query = select(player_histories.c.kind).filter_by(guild_id=guild_id, user_id=user_id)
        async with self._database.open_connection() as connection:
            return set(await connection.scalars(query.where(player_histories.c.kind.in_(kinds))))

    async def list_months_before(self, guild_id: int, kind: str, month: str) -> list[str]:
        """Return the monthly seasons before `month` that have ratings, newest first."""
        query = select(ratings.c.season).distinct().filter_by(guild_id=guild_id, kind=kind)
        async with self._database.open_connection() as connection:
            months = await connection.scalars(query.where(ratings.c.season < month))
            return sorted(months, reverse=True)

    async def list_entries(self, key: LeaderboardKey) -> list[LeaderboardEntry]:
        """Return every entry of the leaderboard `key`, best first."""
        async with self._database.open_connection() as connection:
            rows = list(await connection.execute(_select_entries(key).order_by(*_ENTRY_ORDER)))
        return _rank_rows(rows, first_position=1, first_rank=1)

    async def load_leaderboard(
        self, key: LeaderboardKey, page: int | None, user_id: int
    ) -> Leaderboard:
        """Return the 0-based `page`, or the first page if `page` is out of range.

        If `page` is None, return the page that contains `user_id`.
        """
        async with self._database.open_connection() as connection:
            user_entry = await _load_entry(connection, key, user_id)
            if page is None:
                page = await _compute_page_index(connection, key, user_entry) if user_entry else 0
            page = min(max(page, 0), 2**31 // ENTRIES_PER_PAGE)
            rows = await _load_page_rows(connection, key, page)
            if page and not rows:
                page, rows = 0, await _load_page_rows(connection, key, 0)
            rank = await _compute_rank(connection, key, rows[0].rating) if page else 1
        entries = _rank_rows(
            rows[:ENTRIES_PER_PAGE], first_position=page * ENTRIES_PER_PAGE + 1, first_rank=rank
        )
        return Leaderboard(entries, page, len(rows) > ENTRIES_PER_PAGE, user_entry)


def _rank_rows(rows: list[Any], *, first_position: int, first_rank: int) -> list[LeaderboardEntry]:
    """Convert sorted `rows` to leaderboard entries, giving equal ratings the same rank."""
    entries: list[LeaderboardEntry] = []
    rank = first_rank
    for position, row in enumerate(rows, first_position):
        if entries and row.rating != entries[-1].rating:
            rank = position
        entries.append(LeaderboardEntry(rank, *row))
    return entries


def _select_ratings(key: LeaderboardKey, *columns: Any) -> Select[Any]:
    """Build a query for `columns` of the ratings in `key`'s guild, game kind and season."""
    return (
        select(*columns)
        .select_from(ratings)
        .filter_by(guild_id=key.guild_id, kind=key.kind, season=key.season)
    )


def _select_entries(key: LeaderboardKey) -> Select[Any]:
    """Build a query for the user ID, name, rating and game count of each player under `key`."""
    # A subquery, because a join would look up the name of every row that OFFSET skips.
    name_query = select(player_histories.c.name).filter_by(
        guild_id=key.guild_id, kind=key.kind, user_id=ratings.c.user_id
    )
    name_column = name_query.scalar_subquery().label("name")
    return _select_ratings(
        key, ratings.c.user_id, name_column, ratings.c.rating, ratings.c.game_count
    )


async def _load_page_rows(connection: AsyncConnection, key: LeaderboardKey, page: int) -> list[Any]:
    """Return the page's rows, plus one extra row if there is a next page."""
    query = _select_entries(key).order_by(*_ENTRY_ORDER)
    return list(
        await connection.execute(query.offset(page * ENTRIES_PER_PAGE).limit(ENTRIES_PER_PAGE + 1))
    )


async def _load_entry(
    connection: AsyncConnection, key: LeaderboardKey, user_id: int
) -> LeaderboardEntry | None:
    """Load the user's leaderboard entry with its rank, or `None` if the user has no rating."""
    row = (
        await connection.execute(_select_entries(key).where(ratings.c.user_id == user_id))
    ).first()
    if row is None:
        return None
    rank = await _compute_rank(connection, key, row.rating)
    return LeaderboardEntry(rank, user_id, row.name, row.rating, row.game_count)


async def _compute_rank(connection: AsyncConnection, key: LeaderboardKey, rating: int) -> int:
    """Return one plus the number of higher ratings on the leaderboard."""
    higher_count_query = _select_ratings(key, func.count()).where(ratings.c.rating > rating)
    return 1 + int(await connection.scalar(higher_count_query) or 0)


async def _compute_page_index(
    connection: AsyncConnection, key: LeaderboardKey, entry: LeaderboardEntry
) -> int:
    """Return the 0-based page that contains `entry`, with ties ordered by descending user ID."""
    tied_query = _select_ratings(key, func.count()).where(ratings.c.rating == entry.rating)
    tied_ahead_count = await connection.scalar(tied_query.where(ratings.c.user_id > entry.user_id))
    return (entry.rank - 1 + int(tied_ahead_count or 0)) // ENTRIES_PER_PAGE
