"""Queries for Countdown's private messages and their reports."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Select, delete, exists, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.countdown import message_readers, messages


class MessageContent(NamedTuple):
    """A private message's author, time and text."""

    user_id: int
    seat: int
    turn: int
    sent_at: float
    text: str


class StoredMessage(NamedTuple):
    """A private message and its ID. IDs increase with time."""

    id: int
    content: MessageContent


_MAX_ID = 2**31 - 1
"""PostgreSQL rejects a larger parameter for an integer column."""
_COLUMNS = (messages.c.id, *(messages.c[name] for name in MessageContent._fields))


async def insert_message(
    connection: AsyncConnection,
    game_id: int,
    conversation: str,
    content: MessageContent,
    recipient_ids: Collection[int],
) -> None:
    """Store a message in `conversation`, readable by its author and by `recipient_ids`."""
    message_id = await connection.scalar(
        messages.insert().returning(messages.c.id),
        {"game_id": game_id, "is_reported": False, **content._asdict()},
    )
    row = {"game_id": game_id, "conversation": conversation, "message_id": message_id}
    await connection.execute(
        message_readers.insert(),
        [row | {"user_id": user_id} for user_id in {content.user_id, *recipient_ids}],
    )


class MessageRepository:
    """Reads private messages for their readers, and reported ones for moderators."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def list_conversations(self, game_id: int, user_id: int) -> dict[str, StoredMessage]:
        """Return {conversation key: latest message} for the user, most recent first."""
        latest = (
            select(
                message_readers.c.conversation, func.max(message_readers.c.message_id).label("id")
            )
            .filter_by(game_id=game_id, user_id=user_id)
            .group_by(message_readers.c.conversation)
            .subquery()
        )
        query = select(latest.c.conversation, *_COLUMNS).join(
            messages, messages.c.id == latest.c.id
        )
        async with self._database.open_connection() as connection:
            rows = await connection.execute(query.order_by(messages.c.id.desc()))
            return {row[0]: StoredMessage(row[1], MessageContent(*row[2:])) for row in rows}

    async def list_messages(
        self, game_id: int, user_id: int, conversation: str, before_id: int, limit: int
    ) -> list[StoredMessage]:
        """Return up to `limit` of the user's messages in `conversation`, newest first.

        If `before_id` is not 0, only messages with a lower ID are returned.
        """
        query = (
            select(*_COLUMNS)
            .join(message_readers)
            .where(
                message_readers.c.game_id == game_id,
                message_readers.c.user_id == user_id,
                message_readers.c.conversation == conversation,
            )
            .order_by(message_readers.c.message_id.desc())
            .limit(limit)
        )
        if before_id:
            query = query.where(message_readers.c.message_id < min(before_id, _MAX_ID))
        return await self._load_messages(query)

    async def report_message(self, game_id: int, user_id: int, message_id: int) -> bool:
        """Disclose a message to moderators; return False unless the user is its recipient."""
        is_reader = exists().where(
            message_readers.c.message_id == message_id, message_readers.c.user_id == user_id
        )
        statement = update(messages).filter_by(id=message_id, game_id=game_id)
        async with self._database.begin_transaction() as connection:
            result = await connection.execute(
                statement.where(is_reader, messages.c.user_id != user_id).values(is_reported=True)
            )
            return bool(result.rowcount)

    async def count_reports(self, game_id: int) -> int:
        """Return the number of the game's reported messages."""
        query = (
            select(func.count()).select_from(messages).filter_by(game_id=game_id, is_reported=True)
        )
        async with self._database.open_connection() as connection:
            return await connection.scalar(query) or 0

    async def find_report(self, game_id: int, message_id: int = 0) -> StoredMessage | None:
        """Return the reported message `message_id`, or the oldest one if it is 0, or None."""
        query = select(*_COLUMNS).filter_by(game_id=game_id, is_reported=True)
        if message_id:
            query = query.filter_by(id=min(message_id, _MAX_ID))
        return next(iter(await self._load_messages(query.order_by(messages.c.id).limit(1))), None)

    async def dismiss_report(self, message_id: int) -> None:
        """Make a reported message private again."""
        async with self._database.begin_transaction() as connection:
            await connection.execute(
                update(messages).filter_by(id=message_id).values(is_reported=False)
            )

    async def delete_message(self, message_id: int) -> None:
        """Delete a message for all of its readers."""
        async with self._database.begin_transaction() as connection:
            await connection.execute(delete(messages).filter_by(id=message_id))

    async def _load_messages(self, query: Select[*tuple[Any, ...]]) -> list[StoredMessage]:
        """Run `query`, which selects `_COLUMNS`, and return its rows as messages."""
        async with self._database.open_connection() as connection:
            rows = await connection.execute(query)
            return [StoredMessage(row[0], MessageContent(*row[1:])) for row in rows]
