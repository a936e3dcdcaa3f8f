"""Checks of the token and of the application's settings in the Developer Portal."""

from collections.abc import AsyncIterator, Iterator

import discord

from bot.config.settings import Settings
from bot.discord_api.library_hooks import fetch_guild_payloads
from bot.discord_api.login import open_api_client
from bot.doctor.guilds import check_allowed_channels, check_guild_permissions
from bot.doctor.result import CheckResult
from bot.interactions import permissions


async def check_discord(settings: Settings) -> AsyncIterator[CheckResult]:
    """Yield results for the token, application settings, allowed channels and guild permissions."""
    async with open_api_client(settings) as client:
        yield CheckResult("ok", f"The token is that of {client.user}.")
        application = client.application or await client.application_info()
        if application.interactions_endpoint_url:
            yield CheckResult(
                "FAIL",
                "Interactions go to a URL and not to the bot. In the Developer Portal, under "
                "General Information, empty Interactions Endpoint URL.",
            )
        if application.bot_require_code_grant:
            yield CheckResult(
                "FAIL",
                "The invite link will not work. In the Developer Portal, under Bot, turn off "
                "Requires OAuth2 Code Grant.",
            )
        for result in _check_install_settings(application):
            yield result
        guilds = await fetch_guild_payloads(client)
        async for result in check_allowed_channels(settings, client, guilds):
            yield result
    invite_url = permissions.build_invite_url(application.id)
    problems = list(filter(None, (check_guild_permissions(guild, invite_url) for guild in guilds)))
    if not guilds:
        yield CheckResult("note", f"The bot is in no server. Invite it: {invite_url}")
    elif (passing_count := len(guilds) - len(problems)) > 0:
        yield CheckResult(
            "ok", f"Servers that grant every permission: {passing_count:,} of {len(guilds):,}."
        )
    for problem in problems:
        yield problem


def _check_install_settings(application: discord.AppInfo) -> Iterator[CheckResult]:
    """Check what Discord's own Add App button installs."""
    guild_config = application.guild_integration_config
    portal = "In the Developer Portal, under Installation,"
    if application.user_integration_config and not guild_config:
        yield CheckResult("FAIL", f"No server can add the bot. {portal} turn on Guild Install.")
        return
    params = (guild_config and guild_config.oauth2_install_params) or application.install_params
    if params is None or application.custom_install_url:
        return
    required = permissions.REQUIRED_PERMISSIONS | permissions.THREAD_PERMISSIONS
    if "bot" not in params.scopes:
        yield CheckResult(
            "FAIL",
            "Discord's Add App button installs the commands without the bot, so no game can "
            f"start. {portal} add the scope bot to Guild Install, with "
            f"{', '.join(required.values())}.",
        )
    elif names := permissions.list_missing_permissions(params.permissions, required):
        yield CheckResult(
            "note",
            f"Discord's Add App button does not ask for {', '.join(names)}. "
            f"{portal} add that to the permissions of Guild Install.",
        )
