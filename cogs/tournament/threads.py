"""Creates the threads of a channel's tables and arenas, and reuses them from night to night."""

import asyncio
import logging
from dataclasses import dataclass, field

import discord

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.core.keyed_locks import KeyedLocks
from bot.database.connection import DatabaseUnavailableError
from bot.discord_api.rest_client import API_ERRORS
from bot.i18n.translation import _, use_language
from bot.messaging.sender import MessageSender
from bot.repositories.tournaments import TournamentRepository
from cogs.tournament.game_type import Night
from cogs.trivia.threads import ThreadCreator
from engine.tournament.mechanics.seating import compute_table_sizes
from engine.tournament.model.state import Phase, PlayerStatus

log = logging.getLogger(__name__)

PREPARATION_TIMEOUT_SECONDS = 8
"""How long a round waits for missing threads. A table without one plays in the channel."""
_ARENAS_PER_TABLE = 2
_MAX_ARENAS = 24
_AUTO_ARCHIVE_MINUTES = 60


@dataclass(frozen=True)
class LeasedThreads:
    """The threads that a round can use."""

    table_thread_ids: dict[int, int]
    """By table index."""
    arena_thread_ids: list[int]


@dataclass(eq=False, kw_only=True)
class NightThreads:
    """Leases stored threads to nights, and creates the missing ones in the background."""

    client: discord.Client
    clock: Clock
    tasks: BackgroundTasks
    message_sender: MessageSender
    thread_creator: ThreadCreator
    repository: TournamentRepository
    _channel_locks: KeyedLocks = field(init=False, default_factory=KeyedLocks)

    def start_preparation(self, night: Night) -> asyncio.Event:
        """Start creating the threads that `night` lacks, and return an event set at the end."""
        finished = asyncio.Event()
        if self.thread_creator.can_create_thread(night.channel_id):
            self.tasks.start_task(self._create_missing_threads(night, finished))
        else:
            finished.set()
        return finished

    async def acquire_threads(self, night: Night) -> LeasedThreads:
        """Lease and return the night's threads, after creating any that are missing.

        The wait ends after `PREPARATION_TIMEOUT_SECONDS`, but their creation continues.
        """
        if not self.thread_creator.can_create_thread(night.channel_id):
            return LeasedThreads({}, [])
        await self.clock.wait_for_event(self.start_preparation(night), PREPARATION_TIMEOUT_SECONDS)
        threads = LeasedThreads({}, [])
        for slot, thread_id in (await self._lease_threads(night)).items():
            kind, _separator, index = slot.partition(":")
            if kind == "table":
                threads.table_thread_ids[int(index)] = thread_id
            else:
                threads.arena_thread_ids.append(thread_id)
        return threads

    async def _lease_threads(self, night: Night) -> dict[str, int]:
        """Lease existing threads for the night's slots and return their IDs by slot."""
        return await self.repository.lease_threads(
            night.guild_id, night.channel_id, night.id, list(_build_thread_names(night))
        )

    async def _create_missing_threads(self, night: Night, finished: asyncio.Event) -> None:
        """Lease threads and add any missing, logging failures and always setting `finished`."""
        try:
            async with self._channel_locks.get_lock(night.channel_id):
                leased = await self._lease_threads(night)
                for slot, name in _build_thread_names(night).items():
                    if slot not in leased and not night.state.is_over:
                        await self._add_thread(night, slot, name)
        except (DatabaseUnavailableError, *API_ERRORS) as error:
            log.warning("Failed to prepare the threads of %s: %s", night, error)
        finally:
            finished.set()

    async def _add_thread(self, night: Night, slot: str, name: str) -> None:
        """Reuse an unrecorded thread called `name` or create one, and record it for `slot`."""
        thread_id = await self._find_unrecorded_thread(night, name)
        thread_id = thread_id or await self.message_sender.create_thread(
            night.channel_id, name, auto_archive_minutes=_AUTO_ARCHIVE_MINUTES
        )
        await self.repository.insert_thread(
            night.guild_id, night.channel_id, night.id, slot, thread_id
        )

    async def _find_unrecorded_thread(self, night: Night, name: str) -> int | None:
        """Return a thread called `name` that the bot created just before a crash, or None."""
        channel, user = self.client.get_channel(night.channel_id), self.client.user
        thread_ids = {
            thread.id
            for thread in (channel.threads if isinstance(channel, discord.TextChannel) else ())
            if user and thread.owner_id == user.id and thread.name == name and not thread.locked
        }
        if thread_ids:
            thread_ids -= await self.repository.list_thread_ids(night.guild_id)
        return min(thread_ids, default=None)


def _build_thread_names(night: Night) -> dict[str, str]:
    """Return {slot: name} for the threads that the night's players need, tables first."""
    state = night.state
    player_count = len(state.list_players(PlayerStatus.ACTIVE))
    if state.phase is Phase.SIGNUP and player_count:
        player_count = max(player_count, state.settings.fill_count)
    table_count = max(len(state.tables), len(compute_table_sizes(player_count)))
    with use_language(night.language):
        table_name, arena_name = "🏆 " + _("Table {number}"), "🏟️ " + _("Arena {number}")
    arena_count = min(_ARENAS_PER_TABLE * table_count, _MAX_ARENAS)
    return {
        f"{kind}:{index}": name.format(number=index + 1)
        for kind, name, count in (
            ("table", table_name, table_count),
            ("arena", arena_name, arena_count),
        )
        for index in range(count)
    }
