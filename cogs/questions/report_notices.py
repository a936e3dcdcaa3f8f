"""Tells a guild's hosts about new question reports."""

from dataclasses import dataclass

import discord

from bot.core.clock import Clock
from bot.i18n.translation import use_language
from bot.interactions.context import InteractionContext
from bot.messaging.sender import MessageSender
from bot.outbox.dispatcher import OutboxDispatcher
from bot.question_bank.reports import ReportRepository
from bot.repositories.outbox import OutboxJob
from cogs.questions.screens.reports import render_report_notice_screen

NOTICE_JOB = "questions.report_notice"
NOTICE_DELAY_SECONDS = 30 * 60
"""Longer than a typical game, whose panels a post would scroll away. It also limits the rate."""


@dataclass(eq=False, kw_only=True)
class ReportNotifier:
    """Posts one notice for all the reports that follow a first one."""

    clock: Clock
    outbox: OutboxDispatcher
    message_sender: MessageSender
    reports: ReportRepository
    client: discord.Client

    def register_jobs(self) -> None:
        """Register the handler that posts the notice."""
        self.outbox.register_handler(NOTICE_JOB, self._post_notice)

    async def schedule_notice(self, ctx: InteractionContext) -> None:
        """Schedule a notice in the channel of the report `ctx`, unless the guild has one due."""
        guild_id = ctx.require_guild_id()
        key = f"{NOTICE_JOB}:{guild_id}"
        if key in self.outbox.pending_jobs:
            return
        payload = {
            "channel": self._get_notice_channel_id(ctx),
            "language": ctx.guild_language,
            "role": ctx.guild_settings.host_role,
        }
        due_at = self.clock.now() + NOTICE_DELAY_SECONDS
        await self.outbox.enqueue_job(OutboxJob(key, NOTICE_JOB, None, guild_id, due_at, payload))

    async def _post_notice(self, job: OutboxJob) -> None:
        """Post the count of reported questions, if any, with the job's role unless @everyone."""
        self.message_sender.defer_job_under_panel(job, job.payload["channel"])
        if question_count := await self.reports.count_reported_questions(job.guild_id):
            # The @everyone role has the guild's ID.
            role_id = job.payload["role"] if job.payload["role"] != job.guild_id else None
            with use_language(job.payload["language"]):
                screen = render_report_notice_screen(question_count, role_id)
            await self.message_sender.send_message(
                job.payload["channel"], screen, f"{job.key}:{job.due_at}"
            )

    def _get_notice_channel_id(self, ctx: InteractionContext) -> int:
        """Prefer a thread's text channel, since hosts do not read a game's thread."""
        parent = self.client.get_channel(ctx.parent_id or 0)
        return parent.id if isinstance(parent, discord.TextChannel) else ctx.channel_id
