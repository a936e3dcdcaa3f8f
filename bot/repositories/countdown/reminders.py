"""Queries for the times of Countdown's turn reminders."""

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.countdown import reminders
from bot.database.tables.games import seats
from engine.countdown.model.limits import DAY_SECONDS


class ReminderRepository:
    """Stores when turn reminders were sent to each player."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def load_sent_times(self, game_id: int, user_id: int) -> dict[int, float]:
        """Return {turn: timestamp} for the latest reminder and those in the day before it."""
        query = select(reminders).filter_by(game_id=game_id, user_id=user_id)
        async with self._database.open_connection() as connection:
            return {row.turn: row.sent_at for row in await connection.execute(query)}

    async def record_reminder(self, game_id: int, user_id: int, turn: int, now: float) -> None:
        """Record a reminder sent at `now`, and delete the player's records over a day old."""
        key = {"game_id": game_id, "user_id": user_id}
        delete_expired = (
            delete(reminders).filter_by(**key).where(reminders.c.sent_at < now - DAY_SECONDS)
        )

        async def write_reminder(connection: AsyncConnection) -> None:
            # The user may have been erased since the reminder was sent.
            if not await connection.scalar(select(seats).filter_by(**key).with_for_update()):
                return
            await connection.execute(delete_expired)
            await connection.execute(
                self._database.build_upsert(reminders, ["sent_at"]),
                key | {"turn": turn, "sent_at": now},
            )

        await self._database.commit_grouped(write_reminder)
