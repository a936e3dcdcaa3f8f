"""Keeps a night consistent with its running tables: results, leavers and failed threads."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from bot.core.errors import GameNotFoundError
from bot.discord_api.rate_limiter import Priority
from bot.discord_api.rest_client import API_ERRORS
from bot.games.game import CREATOR_SEAT
from bot.games.service import CommandRejectedError, GameService
from bot.games.transaction import GameTransaction
from bot.i18n.translation import use_language
from bot.messaging.updater import MessageUpdater
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.outbox import OutboxJob
from bot.repositories.tournaments import TournamentRepository
from cogs.tournament import job_kinds
from cogs.tournament.adapter import TournamentAdapter
from cogs.tournament.children import ChildGames, TableKey
from cogs.tournament.game_type import Night
from cogs.tournament.live_messages import NightMessages
from cogs.tournament.screens.card import render_moved_screen
from cogs.trivia.game_type import BOARD_SLOT, TriviaGame
from engine.game import ErasePlayer
from engine.tournament.model.commands import RecordTableLocation, ReportTable
from engine.tournament.model.state import PlayerStatus
from engine.tournament.table_games import list_finishers
from engine.trivia.model.commands import HandOver, Resume
from engine.trivia.model.events import Ended, Paused, PoolLow, Resumed
from engine.trivia.model.state import Control, TriviaState


def enqueue_table_jobs(transaction: GameTransaction[Any]) -> None:
    """Add the jobs that a table's events require. Other games are ignored."""
    if not isinstance(transaction.state, TriviaState) or transaction.state.table is None:
        return
    for event in transaction.events:
        if isinstance(event, PoolLow):
            transaction.enqueue_job(job_kinds.RESTOCK_TABLE_JOB)
        elif isinstance(event, Ended | Paused | Resumed):
            transaction.enqueue_job(job_kinds.SYNC_TABLE_JOB)


@dataclass(eq=False, kw_only=True)
class TableJobs:
    """Runs the jobs that follow a table's changes. Each reads the current state, so may repeat."""

    game_service: GameService
    message_updater: MessageUpdater
    repository: TournamentRepository
    tournament: TournamentAdapter
    children: ChildGames
    messages: NightMessages

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of each job kind with `outbox`."""
        outbox.register_handler(job_kinds.SYNC_TABLE_JOB, self._sync_table)
        outbox.register_handler(job_kinds.CHECK_TABLES_JOB, self._check_tables)
        outbox.register_handler(job_kinds.UNSEAT_JOB, self._unseat_leavers)

    async def _sync_table(self, job: OutboxJob) -> None:
        """Report a finished table, or save its location, moving it to the channel if paused."""
        table = await self.game_service.get_game(self.children.trivia, job.game_id)
        assert table.state.table is not None
        night = await self.game_service.get_game(self.tournament, table.state.table.parent_game_id)
        table_ids = await self.children.load_table_ids(night)
        key = next(key for key, game_id in table_ids.items() if game_id == table.id)
        if table.state.is_over:
            await self._report_table(night, key, table)
            return
        if table.state.paused and table.channel_id != night.channel_id:
            await self._move_to_channel(night, table)
        location = RecordTableLocation(
            round_number=key[0], table_index=key[1], game_id=table.id, channel_id=table.channel_id
        )
        await self.game_service.apply_command(night, location)

    async def _move_to_channel(self, night: Night, table: TriviaGame) -> None:
        """Resume `table` in the night's channel, with a new board, and mention its players there.

        Its thread has failed, so no later round reuses it.
        """

        def change_channel(transaction: GameTransaction[TriviaState]) -> None:
            """Move the table to the night's channel and resume it."""
            transaction.set_channel(night.channel_id)
            transaction.apply_command(Resume())

        # Before the move, so that a retry does not skip it. The board mentions absent players.
        absent_seats = table.state.table.absent_seats if table.state.table else []
        user_ids = [
            participant.user_id
            for seat, participant in table.participants.items()
            if seat > CREATOR_SEAT and not (table.state.is_gated and seat in absent_seats)
        ]
        if user_ids:
            with use_language(night.language):
                screen = render_moved_screen(table, user_ids)
            with suppress(*API_ERRORS):
                await self.messages.post_once(
                    night, f"moved:{table.id}", screen, Priority.REAL_TIME
                )
        await self.repository.delete_thread(night.guild_id, table.channel_id)
        await self.message_updater.save_location(table, BOARD_SLOT, None)
        table.live_messages.pop(BOARD_SLOT, None)
        with suppress(CommandRejectedError):  # It has just ended.
            await self.game_service.run_transaction(table, change_channel)

    async def _check_tables(self, job: OutboxJob) -> None:
        """Stop the round's paused or corrupt tables, and award the points of every ended one.

        If the night is over, stop all of them.
        """
        night = await self.game_service.get_game(self.tournament, job.game_id)
        async with self.children.get_lock(night):
            round_number = night.state.round_number
            tables = await self.children.load_tables(night, round_number)
            for key, game_id in (await self.children.load_table_ids(night)).items():
                if key[0] != round_number:
                    continue
                table = tables.get(key[1])
                if table is None or table.state.paused or night.state.is_over:
                    with suppress(CommandRejectedError, GameNotFoundError):
                        await self.game_service.stop_game(game_id)
                if table is None or table.state.is_over:
                    await self._report_table(night, key, table)

    async def _report_table(self, night: Night, key: TableKey, table: TriviaGame | None) -> None:
        """Award the points of `table`, which is None if its game is lost or corrupt."""
        round_number, index = key
        if night.state.round_number != round_number:
            return
        finishers = list_finishers(table.state, _map_seats(night, index, table)) if table else ()
        await self.game_service.apply_command(
            night, ReportTable(round_number=round_number, table_index=index, finishers=finishers)
        )

    async def _unseat_leavers(self, job: OutboxJob) -> None:
        """Give the computer the seats of players who left the night, at this round's tables."""
        night = await self.game_service.get_game(self.tournament, job.game_id)
        async with self.children.get_lock(night):
            tables = await self.children.load_tables(night, night.state.round_number)
            for table in tables.values():
                await self.game_service.run_transaction(table, partial(_vacate_seats, night))


def _map_seats(night: Night, table_index: int, table: TriviaGame) -> dict[int, int]:
    """Return {trivia seat: tournament seat} for those who hold the table's seats now."""
    tournament_seats = {}
    for seat in table.state.seats:
        if seat.control is Control.COMPUTER:
            tournament_seats[seat.number] = night.state.tables[table_index].seats[seat.number]
        elif (participant := table.participants.get(seat.number)) and (
            tournament_seat := night.find_seat(participant.user_id)
        ) is not None:
            tournament_seats[seat.number] = tournament_seat
    return tournament_seats


def _vacate_seats(night: Night, transaction: GameTransaction[TriviaState]) -> None:
    """Give the computer each seat whose person left `night`, and erase it if they were erased."""
    for seat in transaction.state.seats:
        if (participant := transaction.game.participants.get(seat.number)) is None:
            continue
        player = night.state.find_player(night.find_seat(participant.user_id))
        if player is None:
            # The table was created during the user's erasure, which therefore missed it.
            transaction.apply_command(ErasePlayer(seat=seat.number))
            transaction.assign_seat(seat.number, None)
        elif (
            player.status in (PlayerStatus.INACTIVE, PlayerStatus.REMOVED)
            and seat.control is not Control.HANDED_OVER
            and not transaction.state.is_over
        ):
            transaction.apply_command(HandOver(seat=seat.number))
