"""The outbox job that detects players who have left the game's guild.

The bot has no privileged members intent, so Discord sends it no event when a member leaves.
"""

from dataclasses import dataclass
from functools import partial

import discord

from bot.discord_api.errors import UNKNOWN_MEMBER_CODE, ApiErrorKind, classify_error
from bot.discord_api.rate_limiter import Priority
from bot.discord_api.request_queue import RequestQueue
from bot.games.service import GameService
from bot.games.transaction import GameTransaction
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.outbox import OutboxJob
from cogs.countdown.adapter import CountdownAdapter
from cogs.countdown.jobs import DEPARTURE_CHECK_JOB
from engine.countdown.lifecycle.absence import list_recently_inactive_seats
from engine.countdown.lifecycle.schedule import list_unready_seats
from engine.countdown.model.commands import RemovePlayer
from engine.countdown.model.seats import VacancyReason
from engine.countdown.model.state import CountdownState


@dataclass(eq=False, kw_only=True)
class DepartureChecker:
    """Vacates the seats of players who are no longer members of the guild."""

    client: discord.Client
    request_queue: RequestQueue
    game_service: GameService
    countdown: CountdownAdapter

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of each job kind with `outbox`."""
        outbox.register_handler(DEPARTURE_CHECK_JOB, self._check_departures)

    async def _check_departures(self, job: OutboxJob) -> None:
        """Remove each inactive player who has left the guild.

        If the payload's `unready` is set, check the unready ones, up to the first member.
        """
        game = await self.game_service.get_game(self.countdown, job.game_id)
        state, guild = game.state, self.client.get_guild(game.guild_id)
        if guild is None or state.is_over:
            return
        checks_unready = job.payload["unready"]
        seats = (
            list_unready_seats(state.board)
            if checks_unready
            else list_recently_inactive_seats(state)
        )
        for seat in seats:
            if not (participant := game.participants.get(seat)):
                continue
            if await self._has_left(guild, participant.user_id):
                await self.game_service.run_transaction(
                    game, partial(_remove_player, participant.user_id)
                )
            elif checks_unready:
                return  # The turn waits for this member anyway, and their Ready checks again.

    async def _has_left(self, guild: discord.Guild, user_id: int) -> bool:
        """Fetch the member and return whether Discord reports an unknown member or user."""
        try:
            with await self.request_queue.admit_request(Priority.BACKGROUND, ("member", guild.id)):
                await guild.fetch_member(user_id)
        except discord.NotFound as error:
            return (
                error.code == UNKNOWN_MEMBER_CODE
                or classify_error(error) is ApiErrorKind.UNKNOWN_USER
            )
        return False


def _remove_player(user_id: int, transaction: GameTransaction[CountdownState]) -> None:
    """Remove the user as departed, if they have a seat and the game is not over."""
    seat = transaction.game.find_seat(user_id)
    if seat is not None and not transaction.state.is_over:
        transaction.apply_command(RemovePlayer(seat=seat, reason=VacancyReason.DEPARTED))
