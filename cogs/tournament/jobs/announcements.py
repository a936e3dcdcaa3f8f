"""Posts a night's card, reminder and results, and schedules the next weekly night."""

import asyncio
from dataclasses import dataclass, replace
from itertools import batched

from bot.core.clock import Clock
from bot.discord_api.errors import ApiErrorKind, classify_error
from bot.discord_api.rest_client import API_ERRORS
from bot.games.game import CREATOR_SEAT
from bot.games.service import GameService
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _, use_language
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.outbox import OutboxJob
from bot.repositories.tournaments import TournamentRepository
from bot.ui.markdown import format_relative_time
from cogs.tournament import job_kinds
from cogs.tournament.adapter import TournamentAdapter
from cogs.tournament.children import NEXT_NIGHT_SLOT, ChildGames
from cogs.tournament.game_type import CARD_SLOT, RESULTS_SLOT, Night
from cogs.tournament.live_messages import NightMessages
from cogs.tournament.screens.card import render_card_screen, render_notice_screen
from cogs.tournament.screens.results import (
    list_podium_entries,
    render_podium_screen,
    render_result_list_screens,
)
from engine.rng import create_rng
from engine.tournament.model.state import EndReason, Phase, PlayerStatus, TournamentState
from engine.tournament.rules import create_night
lazy from cogs.tournament.screens.podium import render_podium_chart

_MAX_MENTIONS_PER_MESSAGE = 100
"""Discord's limit on the users in `allowed_mentions`."""


def enqueue_announcement(transaction: GameTransaction[TournamentState]) -> None:
    """Add the job that posts a new night's card."""
    transaction.enqueue_job(job_kinds.ANNOUNCE_JOB)


@dataclass(eq=False, kw_only=True)
class AnnouncementJobs:
    """Runs the jobs that post in a night's channel."""

    clock: Clock
    game_service: GameService
    repository: TournamentRepository
    tournament: TournamentAdapter
    children: ChildGames
    messages: NightMessages

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of each job kind with `outbox`."""
        outbox.register_handler(job_kinds.ANNOUNCE_JOB, self._post_card)
        outbox.register_handler(job_kinds.NOTIFY_PROMOTED_JOB, self._notify_promoted)
        outbox.register_handler(job_kinds.REMIND_JOB, self._post_reminder)
        outbox.register_handler(job_kinds.ANNOUNCE_END_JOB, self._announce_end)

    async def _post_card(self, job: OutboxJob) -> None:
        """Post the night's card once, mentioning its role, and enqueue the event sync.

        If Discord refuses the card, the night's next update or `/tournament list` posts it.
        """
        night = await self.game_service.get_game(self.tournament, job.game_id)
        role_id = night.state.settings.role_id
        with use_language(night.language):
            screen = render_card_screen(night)
        # Only the first post may notify the role. Edits and reposts do not.
        screen = replace(screen, mentioned_role_ids=(role_id,) if role_id else ())
        try:
            await self.messages.post_once(night, CARD_SLOT, screen)
        except API_ERRORS as error:
            # A refused job is not retried, and nobody can join a night that has no card.
            if not classify_error(error).is_retryable:
                await self.messages.reserve_slot(night, CARD_SLOT)
            raise
        # The event links to the card. The commit also updates the card, which may be outdated.
        await self.game_service.run_transaction(
            night, lambda transaction: transaction.enqueue_job(job_kinds.SYNC_EVENT_JOB)
        )

    async def _notify_promoted(self, job: OutboxJob) -> None:
        """Post a notice mentioning the player who was promoted from the waiting list."""
        night = await self.game_service.get_game(self.tournament, job.game_id)
        seat = job.payload["seat"]
        with use_language(night.language):
            text = _("A seat came free: you are in the tournament.")
        await self._post_notice(night, f"promoted:{seat}", text, [seat])

    async def _post_reminder(self, job: OutboxJob) -> None:
        """Remind active players of the start, unless sign-up ended or the start time changed."""
        night = await self.game_service.get_game(self.tournament, job.game_id)
        state = night.state
        if state.phase is not Phase.SIGNUP or state.starts_at != job.payload["starts_at"]:
            return
        with use_language(night.language):
            template = _("The tournament starts {when}. I will mention you at your table.")
        await self._post_notice(
            night,
            f"reminder:{state.starts_at:.0f}",
            template.format(when=format_relative_time(state.starts_at)),
            [player.seat for player in state.list_players(PlayerStatus.ACTIVE)],
        )

    async def _post_notice(self, night: Night, slot: str, text: str, seats: list[int]) -> None:
        """Post `text` in the night's channel, once for every 100 of `seats`, mentioning them."""
        user_ids = [
            night.participants[seat].user_id for seat in seats if seat in night.participants
        ]
        for index, batch in enumerate(batched(user_ids, _MAX_MENTIONS_PER_MESSAGE, strict=False)):
            with use_language(night.language):
                screen = render_notice_screen(night, text, batch)
            await self.messages.post_once(night, f"{slot}:{index}", screen)

    async def _announce_end(self, job: OutboxJob) -> None:
        """Post a finished night's results, schedule any next night and update the messages."""
        night = await self.game_service.get_game(self.tournament, job.game_id)
        try:
            if night.state.end_reason is EndReason.FINISHED:
                await self._post_results(night)
        except API_ERRORS as error:
            # A refused job is not retried, and the series must survive it.
            if classify_error(error) not in (ApiErrorKind.TRANSIENT, ApiErrorKind.CHANNEL_GONE):
                await self._schedule_next_night(night)
            raise
        await self._schedule_next_night(night)
        self.messages.update_messages(night)

    async def _post_results(self, night: Night) -> None:
        """Post the result lists and then the podium chart, each at most once."""
        with use_language(night.language):
            entries = list_podium_entries(night)
            # The lambda resolves the lazy import of Pillow in the thread.
            podium_png = await asyncio.to_thread(lambda: render_podium_chart(entries))
            list_screens = render_result_list_screens(night)
            podium_screen = render_podium_screen(night, podium_png)
        for index, screen in enumerate(list_screens):
            await self.messages.post_once(night, f"{RESULTS_SLOT}:{index}", screen)
        # Last, because a phone shows only the end of a long list.
        await self.messages.post_once(night, RESULTS_SLOT, podium_screen)

    async def _schedule_next_night(self, night: Night) -> None:
        """Create next week's night, if this one is weekly, not canceled and has no successor."""
        state, now = night.state, self.clock.now()
        if not state.settings.is_weekly or state.end_reason is EndReason.CANCELED:
            return
        if NEXT_NIGHT_SLOT in await self.repository.load_child_ids(night.id):
            return
        seed = create_rng(state.seed, "next night").getrandbits(62)
        await self.children.create_child(
            night,
            NEXT_NIGHT_SLOT,
            self.tournament,
            create_night(seed, state.settings.advance_week(now), now),
            channel_id=night.channel_id,
            initialize=enqueue_announcement,
            creator=night.participants.get(CREATOR_SEAT),
        )
