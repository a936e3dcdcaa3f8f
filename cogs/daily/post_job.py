"""The outbox job that sends the daily post."""

from dataclasses import dataclass

import discord

from bot.games.service import GameService
from bot.i18n.translation import use_language
from bot.messaging.sender import MessageSender
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.daily import DailyRepository
from bot.repositories.outbox import OutboxJob
from bot.repositories.settings import GuildSettings, SettingsRepository
from cogs.daily import screens
from cogs.daily.calendars import POST_JOB, CalendarService
from engine.daily.calendar import SetTimeZone


@dataclass(eq=False, kw_only=True)
class DailyPostJob:
    """Sends the daily post to the calendar's channel."""

    client: discord.Client
    game_service: GameService
    calendars: CalendarService
    repository: DailyRepository
    guild_settings: SettingsRepository[GuildSettings]
    message_sender: MessageSender

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of the daily post with `outbox`."""
        outbox.register_handler(POST_JOB, self._send_post)

    async def _send_post(self, job: OutboxJob) -> None:
        """Sync the time zone, then post the quiz with yesterday's leaders if still scheduled."""
        calendar = await self.game_service.get_game(self.calendars.adapter, job.game_id)
        settings = await self.guild_settings.get_settings(job.guild_id)
        await self.game_service.apply_command(calendar, SetTimeZone(time_zone=settings.time_zone))
        day = job.payload["day"]
        await self.client.wait_until_ready()
        guild = self.client.get_guild(job.guild_id)
        if guild is None or day != calendar.state.day or calendar.state.post_hour is None:
            return
        self.message_sender.defer_job_under_panel(job, calendar.channel_id)
        winners = await self.repository.list_ranking(job.guild_id, day - 1, 0, screens.LEADER_COUNT)
        player_count = await self.repository.count_finished(job.guild_id, day - 1)
        with use_language(settings.get_public_language(guild.preferred_locale.value)):
            screen = screens.render_daily_post_screen(day, winners, player_count)
        await self.message_sender.send_message(
            calendar.channel_id, screen, calendar.build_idempotency_key(POST_JOB, day)
        )
