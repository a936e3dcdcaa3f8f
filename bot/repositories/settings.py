"""Guild and user settings, and their cached storage."""

from typing import Any, ClassVar

from cachetools import LRUCache
from sqlalchemy import Row, Table, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.i18n.translation import DEFAULT_LANGUAGE, match_language
from engine.documents import DocumentFormat
from engine.game import FrozenModel

MAX_GAMES_PER_GUILD = 500
"""The limit on concurrent games, equal to Discord's limit on channels per guild."""
MAX_CACHED_ENTRIES = 20_000
"""Cached entries per repository. Every interaction reads guild and user settings."""


def _split_everyone_hosts(settings: dict[str, Any]) -> dict[str, Any]:
    """Convert version 1 to 2, in which who may start a game is set for each game."""
    if settings.pop("everyone_hosts", False):
        settings["open_games"] = ["trivia", "countdown"]
    return settings


class GuildSettings(FrozenModel):
    """The settings that a guild's moderators can change."""

    document_format: ClassVar[DocumentFormat] = DocumentFormat(upgrades=(_split_everyone_hosts,))

    host_role: int | None = None
    open_games: tuple[str, ...] = ()
    """The kinds of game that every member may start. The others need a host."""
    practice: bool = True
    channels: tuple[int, ...] = ()
    """The channels in which games may start. Empty allows all channels."""
    language: str | None = None
    """None uses the guild's Discord locale."""
    time_zone: str = "UTC"
    categories: tuple[str, ...] = ()
    duel_seconds: int | None = None
    games_at_once: int = MAX_GAMES_PER_GUILD

    def get_public_language(self, guild_locale: str | None) -> str:
        """Return the chosen language, else that of Discord's `guild_locale`, else the default."""
        return self.language or match_language(guild_locale) or DEFAULT_LANGUAGE


class UserSettings(FrozenModel):
    """A user's settings, which apply in all guilds."""

    language: str | None = None
    """None uses the user's Discord locale."""
    discord_locale: str | None = None
    """The locale of the user's latest interaction, because a DM has none of its own."""
    time_zone: str | None = None
    """None uses the game's time zone."""
    quiet_hours: tuple[int, int] | None = None
    """(Start hour, end hour) in local time."""
    reminders: bool = False
    reports: bool = False
    dm_channel: int | None = None
    dms_closed: bool = False
    """Set when Discord rejects a DM, and cleared when the user enables DMs again."""

    def get_dm_language(self, game_language: str, join_language: str) -> str:
        """Return the chosen language, else that of `discord_locale`, else `game_language`.

        `join_language`, which the user had on joining, applies until a locale is recorded.
        """
        default_language = game_language if self.discord_locale else join_language
        return self.language or match_language(self.discord_locale) or default_language


class SettingsRepository[R: FrozenModel]:
    """A settings table with an LRU cache that is invalidated across processes."""

    def __init__(self, database: Database, table: Table, model: type[R]) -> None:
        self._database = database
        self._table = table
        self._model = model
        self._defaults = model()
        (self._key_column,) = table.primary_key
        self._cache: LRUCache[int, R] = LRUCache(MAX_CACHED_ENTRIES)
        self._cache_generation = 0

    def register_listeners(self) -> None:
        """Invalidate cached settings when another process changes them."""
        notifier = self._database.change_notifier
        notifier.subscribe_to_topic(self._table.name, self._invalidate_locally)
        notifier.subscribe_to_reconnects(self._clear_cache)

    async def get_settings(self, discord_id: int) -> R:
        """Cache and return the settings of the guild or user `discord_id`, or the defaults."""
        if (cached := self._cache.get(discord_id)) is not None:
            return cached
        generation = self._cache_generation
        async with self._database.open_connection() as connection:
            settings_row = (await connection.execute(self._build_query(discord_id))).first()
        # An update cached during the query is newer than the query's result.
        settings = self._cache.get(discord_id) or self._parse_settings(settings_row)
        return self._cache_settings(discord_id, settings, generation)

    async def upsert_settings(self, discord_id: int, **changes: Any) -> R:
        """Apply `changes`, creating the row if needed, and return the new settings."""
        return await self._apply_changes(discord_id, changes, create_missing=True)

    async def update_existing_settings(self, discord_id: int, **changes: Any) -> R:
        """Apply `changes` only if the row exists, so an erased user is not recreated.

        Returns the new settings, or the defaults if there is no row.
        """
        return await self._apply_changes(discord_id, changes, create_missing=False)

    async def _apply_changes(
        self, discord_id: int, changes: dict[str, Any], *, create_missing: bool
    ) -> R:
        """Validate and save `changes`, notify other processes, and cache and return the result."""
        generation = self._cache_generation
        row = {
            self._key_column.name: discord_id,
            "format_version": self._model.document_format.version,
        }
        updated: R | None = None

        async def write_changes(connection: AsyncConnection) -> None:
            nonlocal updated
            updated = None
            if create_missing:
                # Insert first, because FOR UPDATE can lock only an existing row.
                insert = self._database.build_insert(self._table).on_conflict_do_nothing()
                await connection.execute(insert, row | {"settings": "{}"})
            settings_row = (
                await connection.execute(self._build_query(discord_id).with_for_update())
            ).first()
            if settings_row is None:
                return
            # `changes` is keyed by field name, which may differ from the stored key.
            updated = self._model.model_validate(
                dict(self._parse_settings(settings_row)) | changes, by_alias=False, by_name=True
            )
            await connection.execute(
                self._database.build_upsert(self._table, ["settings", "format_version"]),
                row | {"settings": updated.model_dump_json(exclude_defaults=True)},
            )
            await self._database.change_notifier.notify_on_commit(
                connection, self._table.name, discord_id
            )

        await self._database.commit_grouped(write_changes)
        if updated is None:
            return self._defaults
        return self._cache_settings(discord_id, updated, generation)

    def invalidate_cache(self, discord_id: int) -> None:
        """Evict the entry in all processes, after its row was changed externally."""
        self._invalidate_locally(discord_id)
        self._database.change_notifier.queue_notification(self._table.name, discord_id)

    def _invalidate_locally(self, discord_id: int) -> None:
        """Evict one cache entry and advance the generation, without notifying other processes."""
        self._cache_generation += 1
        self._cache.pop(discord_id, None)

    def _clear_cache(self, _gap_seconds: float) -> None:
        """Empty the cache and advance the generation, so that reads in flight are not cached."""
        self._cache_generation += 1
        self._cache.clear()

    def _build_query(self, discord_id: int) -> Any:
        """Build the query for the settings JSON and format version of `discord_id`."""
        return select(self._table.c.settings, self._table.c.format_version).where(
            self._key_column == discord_id
        )

    def _parse_settings(self, settings_row: Row[Any] | None) -> R:
        """Deserialize a settings row, or return the defaults if it is `None`."""
        if settings_row is None:
            return self._defaults
        return self._model.from_stored(settings_row.settings, settings_row.format_version)

    def _cache_settings(self, discord_id: int, settings: R, generation: int) -> R:
        """Cache and return `settings`; evict the entry instead if `generation` is outdated."""
        if generation != self._cache_generation:
            # An invalidation arrived during the query, so `settings` may already be stale.
            self._cache.pop(discord_id, None)
            return settings
        self._cache[discord_id] = settings
        return settings
