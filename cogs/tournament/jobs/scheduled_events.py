"""Lists a night among its guild's Discord events, if the bot has the permission."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

import discord

from bot.core.clock import Clock
from bot.discord_api.rate_limiter import Priority
from bot.discord_api.request_queue import RequestQueue
from bot.games.service import GameService
from bot.i18n.translation import _, use_language
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.outbox import OutboxJob
from cogs.tournament.adapter import TournamentAdapter
from cogs.tournament.game_type import CARD_SLOT, Night, build_message_url
from cogs.tournament.job_kinds import SYNC_EVENT_JOB
from engine.tournament.model.state import Phase

_OVERHEAD_MINUTES_PER_ROUND = 5


@dataclass(eq=False, kw_only=True)
class ScheduledEventJobs:
    """Creates, edits, starts and deletes the scheduled event of each night."""

    client: discord.Client
    clock: Clock
    game_service: GameService
    request_queue: RequestQueue
    tournament: TournamentAdapter

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the job's handler with `outbox`."""
        outbox.register_handler(SYNC_EVENT_JOB, self._sync_event)

    async def _sync_event(self, job: OutboxJob) -> None:
        """Create, edit, start or delete the night's Discord scheduled event, if permitted.

        Every member sees an external event, so a night in a private channel has none.
        """
        await self.client.wait_until_ready()
        night = await self.game_service.get_game(self.tournament, job.game_id)
        guild = self.client.get_guild(night.guild_id)
        # Manage Events does not include creating one. Create Events covers the bot's own events.
        if guild is None or guild.me is None or not guild.me.guild_permissions.create_events:
            return
        admit_request = partial(
            self.request_queue.admit_request, Priority.BACKGROUND, ("event", guild.id)
        )
        # Creating an event takes no nonce, so a retry finds the first one by its marker.
        marker = f"(#{night.id})"
        with await admit_request():
            events = await guild.fetch_scheduled_events(with_counts=False)
        event = next(
            (
                event
                for event in events
                if event.creator_id == guild.me.id and (event.description or "").endswith(marker)
            ),
            None,
        )
        state, now = night.state, self.clock.now()
        is_public = is_public_channel(guild.get_channel_or_thread(night.channel_id))
        with await admit_request():
            if is_public and state.phase is Phase.SIGNUP and state.starts_at > now:
                save_event = event.edit if event else guild.create_scheduled_event
                await save_event(**_build_event_fields(night, marker))
            elif event and (state.is_over or not is_public):
                await event.delete()
            elif event and _needs_early_start(event, now):
                await event.start()


def is_public_channel(channel: discord.abc.GuildChannel | discord.Thread | None) -> bool:
    """Return whether @everyone can view `channel`. None, an uncached channel, counts as private."""
    if isinstance(channel, discord.Thread):
        return not channel.is_private() and is_public_channel(channel.parent)
    return channel is not None and channel.permissions_for(channel.guild.default_role).view_channel


def _needs_early_start(event: discord.ScheduledEvent, now: float) -> bool:
    """Return whether `event` is still ahead. Discord starts an external event when it is due."""
    return event.status is discord.EventStatus.scheduled and event.start_time.timestamp() > now


def _build_event_fields(night: Night, marker: str) -> dict[str, Any]:
    """Build the arguments of a Discord scheduled event whose description ends in `marker`."""
    settings, starts_at = night.state.settings, night.state.starts_at
    minutes = settings.round_count * (settings.round_minutes + _OVERHEAD_MINUTES_PER_ROUND)
    with use_language(night.language):
        name = _("Singularity tournament")
        description = _("To play, open the link and press Join.")
    return {
        "name": name,
        "description": f"{description} {marker}",
        "start_time": datetime.fromtimestamp(starts_at, UTC),
        "end_time": datetime.fromtimestamp(starts_at + 60 * minutes, UTC),
        "entity_type": discord.EntityType.external,
        "privacy_level": discord.PrivacyLevel.guild_only,
        "location": build_message_url(night, CARD_SLOT),
    }
