"""Public names for the private and undocumented discord.py members that other packages need."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import discord
from discord import app_commands

_GUILDS_PER_PAGE = 200


class HookedCommandTree(app_commands.CommandTree[Any]):
    """A command tree whose subclass can wrap the whole invocation of a command."""

    async def dispatch_command(
        self, interaction: discord.Interaction, invoke: Callable[[], Awaitable[None]]
    ) -> None:
        """Handle a slash command or autocomplete. `invoke` runs discord.py's own handling."""
        await invoke()

    async def _call(self, interaction: discord.Interaction) -> None:
        await self.dispatch_command(interaction, partial(super()._call, interaction))

    async def overwrite_global_commands(self, payloads: list[Any]) -> None:
        """Replace all of the application's global commands on Discord with `payloads`."""
        assert self.client.application_id is not None
        await self.client.http.bulk_upsert_global_commands(self.client.application_id, payloads)


async def fetch_guild_payloads(client: discord.Client) -> list[Any]:
    """Return the bot's guilds as raw JSON, because `fetch_guilds` omits permissions."""
    guilds: list[Any] = []
    while True:
        after = max((int(guild["id"]) for guild in guilds), default=None)
        page = await client.http.get_guilds(_GUILDS_PER_PAGE, after=after, with_counts=False)
        guilds += page
        if len(page) < _GUILDS_PER_PAGE:
            return guilds


def evict_thread(thread: discord.Thread) -> None:
    """Remove `thread` from its guild's cache."""
    thread.guild._remove_thread(thread)


def silence_voice_warnings() -> None:
    """Stop discord.py from warning that the voice libraries, which the bot omits, are missing."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


async def set_member_role(
    client: discord.Client,
    guild_id: int,
    user_id: int,
    role_id: int,
    *,
    has_role: bool,
    reason: str,
) -> None:
    """Grant or remove a member's role by ID, because no member is cached."""
    send_request = client.http.add_role if has_role else client.http.remove_role
    await send_request(guild_id, user_id, role_id, reason=reason)
