"""Per-user drafts of unfinished input, which survive rejections and restarts."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.drafts import drafts
from engine.game import FrozenModel

DRAFT_TTL_SECONDS = 7 * 86_400


class DraftModel(FrozenModel):
    """The content of one kind of draft."""

    storage_key: ClassVar[str]
    """The stored name of the kind. Every subclass sets its own."""


@dataclass(frozen=True)
class DraftRepository[R: DraftModel]:
    """Stores one user's draft of one `model` and `topic`, for a game or a guild."""

    database: Database
    model: type[R]
    user_id: int
    guild_id: int
    game_id: int | None = None
    topic: str = ""

    async def load_draft(self) -> R | None:
        """Return the draft, or None if there is none or it no longer validates."""
        query = select(drafts.c.content, drafts.c.format_version).filter_by(**self._key)
        async with self.database.open_connection() as connection:
            row = (await connection.execute(query)).first()
        try:
            return self.model.from_stored(*row) if row else None
        except ValueError:
            return None  # corrupt, or written by a newer release

    async def save_draft(self, content: R, now: float) -> None:
        """Store `content` as the draft, and delete all users' expired drafts."""
        row = self._key | {
            "game_id": self.game_id,
            "updated_at": now,
            "content": content.model_dump_json(),
            "format_version": content.document_format.version,
        }
        async with self.database.begin_transaction() as connection:
            await connection.execute(
                delete(drafts).where(drafts.c.updated_at < now - DRAFT_TTL_SECONDS)
            )
            await connection.execute(
                self.database.build_upsert(drafts, ["updated_at", "content", "format_version"]), row
            )

    async def delete_draft(self, connection: AsyncConnection) -> None:
        """Delete the draft on `connection`. Suitable for `GameTransaction.add_write`."""
        await connection.execute(delete(drafts).filter_by(**self._key))

    @property
    def _key(self) -> dict[str, Any]:
        """Return the column values that identify this draft's row."""
        slot = f"{self.model.storage_key}:{self.game_id or ''}:{self.topic}"
        return {"user_id": self.user_id, "guild_id": self.guild_id, "slot": slot}
