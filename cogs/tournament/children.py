"""Creates and loads the games that a night starts: its tables and its next weekly night."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import discord

from bot.core.errors import GameNotFoundError
from bot.core.keyed_locks import KeyedLocks
from bot.games.adapter import GameAdapter
from bot.games.game import Game
from bot.games.serialization import GameDeserializationError
from bot.games.service import GameService
from bot.games.transaction import GameTransaction
from bot.repositories.games import MessageLocation, Participant
from bot.repositories.tournaments import TournamentRepository, insert_child
from cogs.tournament.game_type import Night
from cogs.trivia.adapter import TriviaAdapter
from cogs.trivia.game_type import TriviaGame
from engine.game import GameState

NEXT_NIGHT_SLOT = "next"

type TableKey = tuple[int, int]
"""A round number and a table index."""


def get_table_slot(key: TableKey) -> str:
    """Return the slot under which the table's game is recorded."""
    return "{}:{}".format(*key)


@dataclass(eq=False, kw_only=True)
class ChildGames:
    """The games that nights have created."""

    client: discord.Client
    game_service: GameService
    repository: TournamentRepository
    trivia: TriviaAdapter
    _locks: KeyedLocks = field(init=False, default_factory=KeyedLocks)

    def get_lock(self, night: Night) -> asyncio.Lock:
        """Return the lock for work that spans the night's tables. Never await Discord under it."""
        return self._locks.get_lock(night.id)

    async def create_child[S: GameState](
        self,
        night: Night,
        slot: str,
        adapter: GameAdapter[S],
        state: S,
        *,
        channel_id: int,
        initialize: Callable[[GameTransaction[S]], object],
        creator: Participant | None = None,
        locations: Mapping[str, MessageLocation] | None = None,
    ) -> Game[S]:
        """Create and return a game, recording it in the night's empty `slot` in one transaction.

        The default `creator` is the bot. `locations` are the new game's first message locations.
        """

        def record_child(transaction: GameTransaction[S]) -> None:
            """Set the child's locations, add a write linking it to the night, and initialize it."""
            child = transaction.game
            child.locations.update(locations or {})
            transaction.add_write(
                partial(
                    insert_child,
                    game_id=night.id,
                    slot=slot,
                    child_id=child.id,
                    locations=locations or {},
                )
            )
            initialize(transaction)

        assert self.client.user is not None
        return await self.game_service.create_game(
            adapter,
            state,
            guild_id=night.guild_id,
            channel_id=channel_id,
            language=night.language,
            creator=creator or Participant(self.client.user.id, "Singularity", night.language),
            initialize=record_child,
        )

    async def load_table_ids(self, night: Night) -> dict[TableKey, int]:
        """Return the game ID of each table that the night has created, in every round."""
        return {
            (int(round_number), int(table_index)): game_id
            for slot, game_id in (await self.repository.load_child_ids(night.id)).items()
            if slot != NEXT_NIGHT_SLOT
            for round_number, table_index in [slot.split(":")]
        }

    async def load_tables(self, night: Night, round_number: int) -> dict[int, TriviaGame]:
        """Return the round's tables by index, omitting any whose game cannot be loaded."""
        tables = {}
        for (table_round, index), game_id in sorted((await self.load_table_ids(night)).items()):
            if table_round == round_number:
                with suppress(GameNotFoundError, GameDeserializationError):
                    tables[index] = await self.game_service.get_game(self.trivia, game_id)
        return tables
