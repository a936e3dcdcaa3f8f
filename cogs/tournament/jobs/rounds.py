"""Opens a round's tables, and supplies them with questions."""

import logging
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import discord

from bot.core.clock import Clock
from bot.core.errors import GameNotFoundError
from bot.database.connection import DatabaseUnavailableError
from bot.discord_api.rate_limiter import Priority
from bot.discord_api.rest_client import API_ERRORS
from bot.games.game import CREATOR_SEAT
from bot.games.service import CommandRejectedError, GameService
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _, use_language
from bot.outbox.dispatcher import OutboxDispatcher
from bot.question_bank.service import QuestionService
from bot.ratings.skill import ALL_TIME_SEASON
from bot.repositories.games import MessageLocation
from bot.repositories.outbox import OutboxJob
from bot.repositories.settings import GuildSettings, SettingsRepository
from bot.repositories.tournaments import TournamentRepository
from cogs.tournament import job_kinds
from cogs.tournament.adapter import TournamentAdapter
from cogs.tournament.children import ChildGames, get_table_slot
from cogs.tournament.game_type import STANDINGS_SLOT, Night, format_table_name, get_player_name
from cogs.tournament.live_messages import NightMessages
from cogs.tournament.question_supply import RoundQuestionSupply
from cogs.tournament.screens.standings import render_standings_screen
from cogs.tournament.threads import LeasedThreads, NightThreads
from cogs.trivia.game_type import ARENA_THREAD_SLOT_PREFIX, PARENT_SLOT, TriviaGame
from engine.tournament.model.commands import AbortRound, RecordTableLocation, SeatPlayers
from engine.tournament.model.state import AbortCause, PlayerStatus
from engine.tournament.table_games import create_table_game, list_shown_question_ids
from engine.trivia.model.commands import AddComputer, Begin, ExtendPool, HandOver, Join
from engine.trivia.model.compact_question import QuestionBatch
from engine.trivia.model.state import TriviaState
from engine.trivia.model.tuning import BalanceConfig
from engine.trivia.model.violations import ViolationCode

log = logging.getLogger(__name__)

_MAX_OPEN_ATTEMPTS = 7
"""With the outbox's backoff, the last attempt is about a minute after the first."""
_QUESTION_VIOLATIONS = (ViolationCode.TOO_FEW_QUESTIONS, ViolationCode.NO_DUEL_QUESTIONS)


@dataclass(eq=False, kw_only=True)
class RoundJobs:
    """Creates the trivia games of each round. A job that runs again creates only missing ones."""

    client: discord.Client
    clock: Clock
    game_service: GameService
    guild_settings: SettingsRepository[GuildSettings]
    question_service: QuestionService
    repository: TournamentRepository
    tournament: TournamentAdapter
    children: ChildGames
    messages: NightMessages
    threads: NightThreads
    _failure_counts: Counter[str] = field(init=False, default_factory=Counter)
    """By the key of the job that opens a round."""

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of each job kind with `outbox`."""
        outbox.register_handler(job_kinds.OPEN_ROUND_JOB, self._open_or_abort_round)
        outbox.register_handler(job_kinds.RESTOCK_TABLE_JOB, self._restock_table)

    async def _open_or_abort_round(self, job: OutboxJob) -> None:
        """Open the job's round, or end the night once `_MAX_OPEN_ATTEMPTS` attempts have failed.

        A database outage does not count as an attempt.
        """
        # After a restart, threads need the channel cache.
        await self.client.wait_until_ready()
        night = await self.game_service.get_game(self.tournament, job.game_id)
        round_number = job.payload["round_number"]
        try:
            await self._open_round(night, round_number)
        except DatabaseUnavailableError, GameNotFoundError:
            raise
        except Exception as error:
            self._failure_counts[job.key] += 1
            if self._failure_counts[job.key] < _MAX_OPEN_ATTEMPTS:
                raise
            log.error("Ending %s, whose round %d cannot open: %r", night, round_number, error)
            await self.game_service.apply_command(
                night, AbortRound(round_number=round_number, cause=_classify_failure(error))
            )
        del self._failure_counts[job.key]

    async def _open_round(self, night: Night, round_number: int) -> None:
        """Seat the players, post the standings, create missing tables and save their locations."""
        skills = await self._load_skills(night)
        await self.game_service.apply_command(
            night, SeatPlayers(round_number=round_number, skills=skills)
        )
        if night.state.is_over or night.state.round_number != round_number:
            return
        threads = await self.threads.acquire_threads(night)
        await self._post_standings(night)
        async with self.children.get_lock(night):
            supply = await self._create_supply(night)
            tables = await self.children.load_tables(night, round_number)
            created_keys = await self.children.load_table_ids(night)
            for index in range(len(night.state.tables)):
                if night.state.is_over or night.state.round_number != round_number:
                    return
                if (round_number, index) not in created_keys:
                    siblings = [table.state for table in tables.values()]
                    tables[index] = await self._open_table(night, index, threads, supply, siblings)
            commands = [
                RecordTableLocation(
                    round_number=round_number,
                    table_index=index,
                    game_id=table.id,
                    channel_id=table.channel_id,
                )
                for index, table in tables.items()
            ]
            await self.game_service.run_transaction(
                night, lambda transaction: list(map(transaction.apply_command, commands))
            )

    async def _load_skills(self, night: Night) -> dict[int, float]:
        """Load the participants' all-time trivia skills, keyed by seat."""
        seats = {
            participant.user_id: seat
            for seat, participant in night.participants.items()
            if seat > CREATOR_SEAT
        }
        skills = await self.repository.load_skills(
            night.guild_id, self.children.trivia.rules.name, ALL_TIME_SEASON, list(seats)
        )
        return {seats[user_id]: skill for user_id, skill in skills.items()}

    async def _post_standings(self, night: Night) -> None:
        """Post the standings once, falling back to the channel as their location on API errors."""
        with use_language(night.language):
            screen = render_standings_screen(night)
        # A failure must not delay the tables. The live message retries it.
        with suppress(*API_ERRORS):
            await self.messages.post_once(night, STANDINGS_SLOT, screen, Priority.REAL_TIME)
        await self.messages.reserve_slot(night, STANDINGS_SLOT)

    async def _open_table(
        self,
        night: Night,
        index: int,
        threads: LeasedThreads,
        supply: RoundQuestionSupply,
        siblings: list[TriviaState],
    ) -> TriviaGame:
        """Create and begin table `index`'s trivia game, in its thread or the night's channel."""
        round_number = night.state.round_number
        duel_seconds = (await self.guild_settings.get_settings(night.guild_id)).duel_seconds
        with use_language(night.language):
            title = _("Round {number} · {table}").format(
                number=round_number, table=format_table_name(night, index)
            )
            computer_names = {
                number: get_player_name(night, seat)
                for number, seat in enumerate(night.state.tables[index].seats)
                if night.state.get_player(seat).strength
            }
        state = create_table_game(
            night.state,
            index,
            self.clock.now(),
            tuning=BalanceConfig(duel_time=duel_seconds) if duel_seconds else BalanceConfig(),
            game_id=night.id,
            title=title,
            computer_names=computer_names,
        )
        locations = {
            f"{ARENA_THREAD_SLOT_PREFIX}{thread_id}": MessageLocation(thread_id)
            for thread_id in threads.arena_thread_ids
        }
        return await self.children.create_child(
            night,
            get_table_slot((round_number, index)),
            self.children.trivia,
            state,
            channel_id=threads.table_thread_ids.get(index, night.channel_id),
            initialize=partial(
                _begin_table, night, index, await supply.select_batch(state, siblings)
            ),
            locations=locations | {PARENT_SLOT: night.locations[STANDINGS_SLOT]},
        )

    async def _restock_table(self, job: OutboxJob) -> None:
        """Add a batch of questions to the table's pool, unless its game is over."""
        table = await self.game_service.get_game(self.children.trivia, job.game_id)
        assert table.state.table is not None
        night = await self.game_service.get_game(self.tournament, table.state.table.parent_game_id)
        async with self.children.get_lock(night):
            if table.state.is_over:
                return
            siblings = await self.children.load_tables(night, night.state.round_number)
            supply = await self._create_supply(night)
            batch = await supply.select_batch(
                table.state, [sibling.state for sibling in siblings.values()]
            )
            with suppress(CommandRejectedError):
                await self.game_service.apply_command(table, ExtendPool(batch=batch))

    async def _create_supply(self, night: Night) -> RoundQuestionSupply:
        """Create the round's question supply with the IDs of questions shown in earlier rounds."""
        earlier_ids: set[str] = set()
        for round_number in range(1, night.state.round_number):
            for table in (await self.children.load_tables(night, round_number)).values():
                earlier_ids |= list_shown_question_ids(table.state)
        return RoundQuestionSupply(
            question_service=self.question_service, night=night, earlier_ids=earlier_ids
        )


def _classify_failure(error: Exception) -> AbortCause:
    """Return the cause to show players when `error` prevents the creation of a table."""
    if isinstance(error, CommandRejectedError) and error.reason in _QUESTION_VIOLATIONS:
        return AbortCause.TOO_FEW_QUESTIONS
    return AbortCause.INTERNAL_ERROR


def _begin_table(
    night: Night, index: int, batch: QuestionBatch, transaction: GameTransaction[TriviaState]
) -> None:
    """Seat the table's players in order and begin. The computer replaces any who have left."""
    vacated_seats = []
    for number, seat in enumerate(night.state.tables[index].seats):
        player, participant = night.state.get_player(seat), night.participants.get(seat)
        if player.strength:
            transaction.apply_command(AddComputer(strength=player.strength))
        elif participant and player.status is PlayerStatus.ACTIVE:
            transaction.apply_command(Join(language=participant.language))
            transaction.assign_seat(number, participant)
        else:
            transaction.apply_command(Join(language=night.language))
            vacated_seats.append(number)
    transaction.apply_command(Begin(batch=batch))
    for number in vacated_seats:
        transaction.apply_command(HandOver(seat=number))
