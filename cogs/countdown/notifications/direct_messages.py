"""Outbox handlers for opt-in DMs: reminders, reports, notices and invitations."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.core.clock import Clock
from bot.games.service import GameService
from bot.i18n.translation import use_language
from bot.messaging.quiet_hours import QuietPeriod, find_quiet_period
from bot.messaging.sender import MessageSender
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.countdown.reminders import ReminderRepository
from bot.repositories.countdown.subscribers import SubscriberRepository
from bot.repositories.outbox import OutboxJob
from bot.repositories.settings import SettingsRepository, UserSettings
from bot.ui.markdown import build_jump_url
from bot.ui.screen import Screen
from cogs.countdown.adapter import CountdownAdapter
from cogs.countdown.game_type import SUMMARY_SLOT, CountdownGame, build_render_context
from cogs.countdown.jobs import (
    INVITATION_JOB,
    SCHEDULE_DMS_JOB,
    compute_reminder_time,
)
from cogs.countdown.screens.direct_messages import (
    render_invitation_dm,
    render_reminder_dm,
    render_report_dm,
)
from engine.countdown.lifecycle.signup import find_join_violation
from engine.countdown.model.enums import Phase
from engine.countdown.model.limits import DAY_SECONDS
from engine.countdown.views.view import get_pending_actions

REMINDER_JOB = "countdown.remind"
REPORT_JOB = "countdown.report"
MAX_REMINDERS_PER_DAY = 3
QUIET_HOURS_LEAD_SECONDS = 1800
"""How long before quiet hours a reminder is sent, so that the player can act on it."""


@dataclass(eq=False, kw_only=True)
class DmNotifier:
    """Schedules and sends Countdown's DMs, respecting each user's settings."""

    clock: Clock
    game_service: GameService
    user_settings: SettingsRepository[UserSettings]
    outbox: OutboxDispatcher
    message_sender: MessageSender
    countdown: CountdownAdapter
    subscribers: SubscriberRepository
    sent_reminders: ReminderRepository

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of each job kind with `outbox`."""
        outbox.register_handler(SCHEDULE_DMS_JOB, self._schedule_dms)
        outbox.register_handler(REMINDER_JOB, self._send_reminder)
        outbox.register_handler(REPORT_JOB, self._send_report)
        outbox.register_handler(INVITATION_JOB, self._send_invitations)

    async def try_send_notice(
        self, game: CountdownGame, seat: int, job: OutboxJob, render: Callable[[], Screen]
    ) -> bool:
        """DM the screen from `render` to the player in `seat`; return True if it was sent.

        Nothing is sent if the player has DMs disabled or is in quiet hours. The caller then
        mentions them in the channel.
        """
        user_settings = await self._load_user_settings(game, seat)
        if not (user_settings.reminders or user_settings.reports) or _find_quiet_period(
            game, user_settings, self.clock.now()
        ):
            return False
        return await self._send_dm(game, seat, user_settings, render, job.key)

    async def _schedule_dms(self, job: OutboxJob) -> None:
        """Enqueue one job per report and reminder, due outside its recipient's quiet hours."""
        game = await self._load_game(job)
        now = self.clock.now()
        public_state = game.state.board
        for project in public_state.human_projects:
            user_settings = await self._load_user_settings(game, project.seat)
            if user_settings.dms_closed:
                continue
            if user_settings.reports and job.payload["reports"] and public_state.digest:
                quiet_period = _find_quiet_period(game, user_settings, now)
                due = quiet_period.end if quiet_period else now
                await self._enqueue_dm_job(
                    game, REPORT_JOB, project.seat, public_state.digest.turn, due
                )
            if user_settings.reminders and public_state.deadline:
                due = _compute_user_reminder_time(game, user_settings)
                await self._enqueue_dm_job(game, REMINDER_JOB, project.seat, public_state.turn, due)

    async def _enqueue_dm_job(
        self, game: CountdownGame, job_name: str, seat: int, turn: int, due: float
    ) -> None:
        """Enqueue the job for `seat` and `turn`, unless an identical job is pending."""
        key = f"{game.id}:{job_name}:{seat}:{turn}"
        job = OutboxJob(key, job_name, game.id, game.guild_id, due, {"seat": seat, "turn": turn})
        if self.outbox.pending_jobs.get(key) != job:
            await self.outbox.enqueue_job(job)

    async def _send_reminder(self, job: OutboxJob) -> None:
        """Send and record a due reminder if actions are pending and settings and limits allow."""
        game = await self._load_game(job)
        seat = job.payload["seat"]
        turn = job.payload["turn"]
        if not (participant := game.participants.get(seat)):
            return
        user_settings = await self._load_user_settings(game, seat)
        sent_times = await self.sent_reminders.load_sent_times(game.id, participant.user_id)
        render_context, now = build_render_context(game, seat), self.clock.now()
        public_state = render_context.public_state
        pending_actions = get_pending_actions(render_context.view)
        is_due = public_state.turn == turn and _compute_user_reminder_time(
            game, user_settings
        ) <= now < (public_state.deadline or 0)
        is_allowed = (
            turn not in sent_times
            and sum(now - sent_at < DAY_SECONDS for sent_at in sent_times.values())
            < MAX_REMINDERS_PER_DAY
        )
        if not (
            pending_actions and user_settings.reminders and is_due and is_allowed
        ) or _find_quiet_period(game, user_settings, now):
            return
        await self._send_dm(
            game,
            seat,
            user_settings,
            lambda: render_reminder_dm(render_context, pending_actions),
            job.key,
        )
        if seat in game.participants:  # The user may have been erased during the send.
            await self.sent_reminders.record_reminder(game.id, participant.user_id, turn, now)

    async def _send_report(self, job: OutboxJob) -> None:
        """DM the job's turn report if it is still current and the player enabled reports."""
        game = await self._load_game(job)
        seat = job.payload["seat"]
        turn = job.payload["turn"]
        user_settings = await self._load_user_settings(game, seat)
        if not user_settings.reports or seat not in game.participants:
            return
        render_context = build_render_context(game, seat)
        if (report := render_context.private_state.report) and report.turn == turn:
            await self._send_dm(
                game, seat, user_settings, lambda: render_report_dm(render_context, turn), job.key
            )

    async def _send_invitations(self, job: OutboxJob) -> None:
        """DM unnotified subscribers while the game is joinable, deferring any in quiet hours."""
        game = await self._load_game(job)
        quiet_hours_end_times = []
        for user_id, language in (
            await self.subscribers.list_unnotified_subscribers(game.guild_id, game.id)
        ).items():
            render_context = build_render_context(game)
            summary_location = game.locations.get(SUMMARY_SLOT)
            if render_context.public_state.phase is not Phase.SIGN_UP and find_join_violation(
                render_context.public_state
            ):
                return
            if game.was_created_by(user_id):
                continue
            user_settings = await self.user_settings.get_settings(user_id)
            if quiet_period := _find_quiet_period(game, user_settings, self.clock.now()):
                quiet_hours_end_times.append(quiet_period.end)
                continue
            summary_url = build_jump_url(
                game.guild_id, game.channel_id, summary_location and summary_location.message_id
            )
            with use_language(user_settings.get_dm_language(game.language, language)):
                screen = render_invitation_dm(
                    render_context, game.guild_id, game.channel_id, summary_url
                )
            await self.message_sender.send_dm(
                user_id, screen, game.build_idempotency_key(INVITATION_JOB, user_id)
            )
            await self.subscribers.mark_notified(game.guild_id, user_id, game.id)
        if quiet_hours_end_times:
            await self.outbox.enqueue_job(replace(job, due_at=min(quiet_hours_end_times)))

    async def _load_game(self, job: OutboxJob) -> CountdownGame:
        return await self.game_service.get_game(self.countdown, job.game_id)

    async def _load_user_settings(self, game: CountdownGame, seat: int) -> UserSettings:
        """Load the settings of the user in `seat`, or the defaults if it has no user."""
        participant = game.participants.get(seat)
        return (
            await self.user_settings.get_settings(participant.user_id)
            if participant
            else UserSettings()
        )

    async def _send_dm(
        self,
        game: CountdownGame,
        seat: int,
        user_settings: UserSettings,
        render: Callable[[], Screen],
        key: str,
    ) -> bool:
        """DM the user in `seat` in their language, and return whether the DM was sent."""
        if not (participant := game.participants.get(seat)):
            return False
        with use_language(user_settings.get_dm_language(game.language, participant.language)):
            screen = render()
        return await self.message_sender.send_dm(
            participant.user_id, screen, game.build_idempotency_key(key, seat)
        )


def _find_quiet_period(
    game: CountdownGame, user_settings: UserSettings, timestamp: float
) -> QuietPeriod | None:
    """Return the user's quiet period at `timestamp`, by default in the game's zone, or None."""
    return find_quiet_period(timestamp, user_settings, game.state.board.options.time_zone)


def _compute_user_reminder_time(game: CountdownGame, user_settings: UserSettings) -> float:
    """Return the default reminder time, moved ahead of quiet hours if it falls in them."""
    default_time = compute_reminder_time(game.state.board)
    quiet_period = _find_quiet_period(game, user_settings, default_time)
    return quiet_period.start - QUIET_HOURS_LEAD_SECONDS if quiet_period else default_time
