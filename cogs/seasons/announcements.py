"""The outbox jobs that post a season's table and move its champion role."""

from contextlib import suppress
from dataclasses import dataclass

import discord

from bot.discord_api.library_hooks import set_member_role
from bot.discord_api.rate_limiter import Priority
from bot.discord_api.request_queue import RequestQueue
from bot.i18n.translation import _, use_language
from bot.messaging.sender import MessageSender
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.outbox import OutboxJob
from bot.repositories.seasons import SeasonRepository
from bot.repositories.settings import GuildSettings, SettingsRepository
from bot.ui.components import build_text_screen
from cogs.seasons.lifecycle import MOVE_ROLE_JOB, POST_TABLE_JOB
from cogs.seasons.role_checks import find_role_problem
from cogs.seasons.screens import render_table_post_screen
from engine.seasons.season import Season


@dataclass(eq=False, kw_only=True)
class SeasonAnnouncements:
    """Runs the jobs that call Discord. Their payloads name a season and a channel."""

    client: discord.Client
    guild_settings: SettingsRepository[GuildSettings]
    message_sender: MessageSender
    request_queue: RequestQueue
    repository: SeasonRepository

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of each job kind with `outbox`."""
        outbox.register_handler(POST_TABLE_JOB, self._post_table)
        outbox.register_handler(MOVE_ROLE_JOB, self._move_role)

    async def _post_table(self, job: OutboxJob) -> None:
        """Post the season's standings in the job's channel, if the guild and season exist."""
        guild, season = await self._find_guild_and_season(job)
        if guild is None or season is None:
            return
        self.message_sender.defer_job_under_panel(job, job.payload["channel_id"])
        table = await self.repository.load_table(season)
        settings = await self.guild_settings.get_settings(guild.id)
        with use_language(settings.get_public_language(guild.preferred_locale.value)):
            screen = render_table_post_screen(table)
        await self.message_sender.send_message(job.payload["channel_id"], screen, job.key)

    async def _move_role(self, job: OutboxJob) -> None:
        """Transfer the champion role to the winners, or post why it cannot be transferred."""
        guild, season = await self._find_guild_and_season(job)
        if guild is None or season is None or season.role_id is None:
            return
        winner_ids = await self._list_winner_ids(season, job.game_id)
        if not winner_ids:
            return
        settings = await self.guild_settings.get_settings(guild.id)
        with use_language(settings.get_public_language(guild.preferred_locale.value)):
            # The role may have gained permissions since it was chosen.
            problem = find_role_problem(guild, season.role_id, settings)
            heading, reason = _("I did not move the champion role."), _("Champion role")
        if problem:
            self.message_sender.defer_job_under_panel(job, job.payload["channel_id"])
            screen = build_text_screen(f"⚠️ {heading} {problem}")
            await self.message_sender.send_message(job.payload["channel_id"], screen, job.key)
        else:
            await self._replace_holders(guild.id, season.role_id, winner_ids, reason)

    async def _find_guild_and_season(
        self, job: OutboxJob
    ) -> tuple[discord.Guild | None, Season | None]:
        """Wait until the client is ready, and return the job's guild and season, or None for each.

        Raises `ConnectionError` if the guild is unavailable, so that the job is retried.
        """
        await self.client.wait_until_ready()
        guild = self.client.get_guild(job.guild_id)
        if guild and guild.unavailable:
            raise ConnectionError(f"guild {guild.id} is unavailable")
        return guild, await self.repository.find_season(job.guild_id, job.payload["number"])

    async def _list_winner_ids(self, season: Season, game_id: int | None) -> list[int]:
        """List the night's champions if the role is nightly, else the season's rank-1 users."""
        if season.is_role_nightly:
            return await self.repository.list_night_champion_ids(season.guild_id, game_id or 0)
        standings = (await self.repository.load_table(season)).standings
        return [standing.user_id for standing in standings if standing.rank == 1]

    async def _replace_holders(
        self, guild_id: int, role_id: int, winner_ids: list[int], reason: str
    ) -> None:
        """Move `role_id` to `winner_ids`. A row outlasts each grant, so a retry loses no holder."""
        former_ids = await self.repository.list_holder_ids(guild_id, role_id) - set(winner_ids)
        for user_id in (*former_ids, *winner_ids):
            is_winner = user_id in winner_ids
            if is_winner:
                await self.repository.insert_holder(guild_id, role_id, user_id)
            # The member may have left the guild.
            with (
                suppress(discord.NotFound),
                await self.request_queue.admit_request(Priority.BACKGROUND, ("role", guild_id)),
            ):
                await set_member_role(
                    self.client, guild_id, user_id, role_id, has_role=is_winner, reason=reason
                )
            if user_id in former_ids:
                await self.repository.delete_holder(guild_id, role_id, user_id)
