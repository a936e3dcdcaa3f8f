"""Writes game results to the stored ratings and player histories."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.games import seats
from bot.database.tables.ratings import player_histories, ratings
from bot.games.player_stats import GameResult, PlayerHistory
from bot.ratings.skill import ALL_TIME_SEASON, Skill, compute_new_skills


class ResultWriter:
    """Applies a finished game's result to the database."""

    def __init__(self, database: Database) -> None:
        self._insert_empty_history = database.build_insert(
            player_histories
        ).on_conflict_do_nothing()
        self._upsert_history = database.build_upsert(
            player_histories, ["name", "history", "format_version"]
        )
        self._upsert_rating = database.build_upsert(
            ratings, ["mu", "sigma", "game_count", "rating"]
        )

    async def write_result(
        self,
        connection: AsyncConnection,
        guild_id: int,
        kind: str,
        game_id: int,
        ended_at: float,
        month: str,
        game_result: GameResult,
    ) -> None:
        """Update each player's history, and their all-time and monthly ratings.

        Runs in the caller's transaction.
        """
        # Lock the seats in this transaction, so that a just-erased user's data is not recreated.
        seats_query = select(seats).where(
            seats.c.game_id == game_id, seats.c.seat.in_(game_result.player_results)
        )
        seat_rows = (
            await connection.execute(seats_query.order_by(seats.c.user_id).with_for_update())
        ).all()
        if not seat_rows:
            return
        leaderboard_key = {"guild_id": guild_id, "kind": kind}
        user_ids = {seat_row.seat: seat_row.user_id for seat_row in seat_rows}
        rows = {
            seat_row.seat: leaderboard_key
            | {
                "user_id": seat_row.user_id,
                "name": seat_row.name,
                "format_version": PlayerHistory.document_format.version,
            }
            for seat_row in seat_rows
        }

        # Lock the histories in user ID order, to serialize games that end concurrently.
        await connection.execute(
            self._insert_empty_history, [row | {"history": "{}"} for row in rows.values()]
        )
        query = (
            select(player_histories)
            .filter_by(**leaderboard_key)
            .where(player_histories.c.user_id.in_(user_ids.values()))
        )
        locked_rows = await connection.execute(
            query.order_by(player_histories.c.user_id).with_for_update()
        )
        histories = {
            row.user_id: PlayerHistory.from_stored(row.history, row.format_version)
            for row in locked_rows
        }

        rating_pairs = await self._update_ratings(
            connection, leaderboard_key | {"season": ALL_TIME_SEASON}, user_ids, game_result
        )
        if rating_pairs:
            await self._update_ratings(
                connection, leaderboard_key | {"season": month}, user_ids, game_result
            )
        for seat, row in rows.items():
            history = histories[user_ids[seat]].with_game(
                game_id, ended_at, game_result.player_results[seat], rating_pairs.get(seat)
            )
            row["history"] = history.model_dump_json(exclude_defaults=True)
        await connection.execute(self._upsert_history, list(rows.values()))

    async def _update_ratings(
        self,
        connection: AsyncConnection,
        season_key: dict[str, Any],
        user_ids: Mapping[int, int],
        game_result: GameResult,
    ) -> dict[int, tuple[int, int]]:
        """Update one season's ratings, and return {seat: (old rating, new rating)}."""
        query = (
            select(ratings).filter_by(**season_key).where(ratings.c.user_id.in_(user_ids.values()))
        )
        stored_skills = {
            row.user_id: Skill(row.mu, row.sigma, row.game_count)
            for row in await connection.execute(query)
        }
        old_skills = {
            seat: stored_skills.get(user_id, Skill()) for seat, user_id in user_ids.items()
        }
        new_skills = compute_new_skills(old_skills, game_result.matches)
        if rows := [
            {
                **season_key,
                "user_id": user_ids[seat],
                "mu": skill.mu,
                "sigma": skill.sigma,
                "game_count": skill.game_count,
                "rating": skill.rating,
            }
            for seat, skill in new_skills.items()
        ]:
            await connection.execute(self._upsert_rating, rows)
        return {seat: (old_skills[seat].rating, skill.rating) for seat, skill in new_skills.items()}
