"""A pool of Discord threads that a game reuses for its duels."""

from collections import Counter
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary, WeakSet

import discord

from bot.games.tick_scheduler import TickScheduler
from bot.i18n.translation import _, use_language
from bot.messaging.updater import MessageUpdater
from bot.repositories.games import MessageLocation
from cogs.trivia.game_type import (
    ARENA_THREAD_SLOT_PREFIX,
    TriviaGame,
    get_arena_slot,
)
from cogs.trivia.live_messages.panel_locator import PanelLocator
from cogs.trivia.threads import ThreadCreator
from engine.trivia.model.state import Control, Phase
from engine.trivia.model.tuning import MAX_SEATS

_THREAD_NAME_PREFIX = "⚔️"


@dataclass(eq=False, kw_only=True)
class ArenaThreadPool:
    """Creates and reuses the Discord threads that hold each game's arenas."""

    client: discord.Client
    tick_scheduler: TickScheduler
    message_updater: MessageUpdater
    panel_locator: PanelLocator
    thread_creator: ThreadCreator
    _games_creating_thread: WeakSet[TriviaGame] = field(init=False, default_factory=WeakSet)
    _sharing_games: WeakSet[TriviaGame] = field(init=False, default_factory=WeakSet)
    _denied_channel_ids: WeakKeyDictionary[TriviaGame, int] = field(
        init=False, default_factory=WeakKeyDictionary
    )
    _discarded_thread_ids: WeakKeyDictionary[TriviaGame, set[int]] = field(
        init=False, default_factory=WeakKeyDictionary
    )

    def find_free_thread(self, game: TriviaGame, excluded_ids: set[int]) -> int | None:
        """Return the ID of a pooled thread that has no duel and is not in `excluded_ids`, or None.

        A game with a parent shares its pool with other tables, and gets the least busy thread.
        """
        if self._is_thread_access_denied(game):
            return None
        if game.state.table:
            self._sharing_games.add(game)
        duel_counts = Counter(
            location.channel_id
            for other in (self._sharing_games if game.state.table else [game])
            for duel in other.state.duels
            if (location := other.locations.get(get_arena_slot(duel.id)))
        )
        candidate_ids = [
            thread_id
            for thread_id in _list_thread_ids(game)
            if thread_id not in excluded_ids and (game.state.table or not duel_counts[thread_id])
        ]
        return min(candidate_ids, key=duel_counts.__getitem__, default=None)

    def can_add_thread(self, game: TriviaGame) -> bool:
        """Return True if none is being created, and a thread can be reused or created.

        Creating one posts a notice in the game's channel, so that must have no live panel.
        """
        if (
            game.state.table
            or game in self._games_creating_thread
            or self._is_thread_access_denied(game)
        ):
            return False
        return self.thread_creator.can_create_thread(game.channel_id) and (
            self._find_reusable_thread(game) is not None
            or game.channel_id not in self.panel_locator.collect_channel_ids(game.guild_id)
        )

    def needs_initial_threads(self, game: TriviaGame) -> bool:
        """Return True if `game` is in play without a thread, and one can be added."""
        is_playing = game.state.phase is Phase.PLAYING
        return is_playing and not _list_thread_ids(game) and self.can_add_thread(game)

    async def add_initial_threads(self, game: TriviaGame) -> None:
        """Add the threads that the people of `game` can need at once, before any panel is open."""
        seats = game.state.seats
        person_count = sum(seat.control is not Control.COMPUTER for seat in seats)
        # One more than the simultaneous duels, for when a player has moved a panel into a thread.
        for _index in range(min(person_count, len(seats) // 2 + 1, MAX_SEATS // 2)):
            await self.add_thread(game)

    async def add_thread(self, game: TriviaGame) -> None:
        """Add an earlier game's open thread to the pool, or create one.

        Wait at most `THREAD_CREATION_TIMEOUT_SECONDS`; a thread created later is still added.
        """
        if not self.can_add_thread(game):
            return
        channel_id = game.channel_id

        async def register_thread(thread_id: int | None) -> None:
            """Save the new thread, or mark the channel as denied if the game has no thread."""
            self._games_creating_thread.discard(game)
            if thread_id and channel_id == game.channel_id:
                await self.message_updater.save_location(
                    game, f"{ARENA_THREAD_SLOT_PREFIX}{thread_id}", MessageLocation(thread_id)
                )
            elif not _list_thread_ids(game):
                self._denied_channel_ids[game] = channel_id

        if reusable_thread_id := self._find_reusable_thread(game):
            await register_thread(reusable_thread_id)
            return
        self._games_creating_thread.add(game)
        with use_language(game.language):
            thread_name = _("Arena {number}").format(number=len(_list_thread_ids(game)) + 1)
        await self.thread_creator.try_create_thread(
            channel_id, f"{_THREAD_NAME_PREFIX} {thread_name}", register_thread
        )

    async def remove_thread(
        self, game: TriviaGame, thread_id: int, *, forbidden: bool = False
    ) -> None:
        """Remove `thread_id` from the pool; with `forbidden`, stop using threads here."""
        if forbidden:
            self._denied_channel_ids[game] = game.channel_id
        await self.message_updater.save_location(
            game, f"{ARENA_THREAD_SLOT_PREFIX}{thread_id}", None
        )
        self._discarded_thread_ids.setdefault(game, set()).add(thread_id)

    def _is_thread_access_denied(self, game: TriviaGame) -> bool:
        """Return whether a thread failure was recorded for the game's current channel."""
        return self._denied_channel_ids.get(game) == game.channel_id

    def _find_reusable_thread(self, game: TriviaGame) -> int | None:
        """Return the ID of an open, unused arena thread from an earlier game, or None."""
        channel = self.client.get_channel(game.channel_id)
        if not isinstance(channel, discord.TextChannel) or self.client.user is None:
            return None
        game_channel_ids = {
            game_row.channel_id for game_row in self.tick_scheduler.list_guild_games(game.guild_id)
        }
        unavailable_ids = {
            *_list_thread_ids(game),
            *self._discarded_thread_ids.get(game, ()),
            *game_channel_ids,
        }
        candidate_ids = [
            thread.id
            for thread in channel.threads
            if thread.owner_id == self.client.user.id
            and thread.name.startswith(_THREAD_NAME_PREFIX)
            and not (thread.archived or thread.locked or thread.id in unavailable_ids)
        ]
        return min(candidate_ids, default=None)


def _list_thread_ids(game: TriviaGame) -> list[int]:
    """List the IDs of the game's arena threads."""
    return [
        location.channel_id
        for slot, location in game.locations.items()
        if slot.startswith(ARENA_THREAD_SLOT_PREFIX)
    ]
