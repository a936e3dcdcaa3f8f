"""`doctor` on the application's install settings and on each allowed channel."""

import pytest

from benchmarks.fake_discord import Channel, Permission, payloads
from benchmarks.fake_discord.models import VOICE
from bot.database.connection import Database
from bot.database.schema import open_database
from bot.database.tables.preferences import guild_settings
from bot.interactions.permissions import INVITE_PERMISSIONS
from bot.repositories.settings import GuildSettings, SettingsRepository
from tests.integration.cli_helpers import run_cli, run_failing_cli


def build_guild_install(scopes, permissions):
    return {"0": {"oauth2_install_params": {"scopes": scopes, "permissions": str(permissions)}}}


@pytest.mark.parametrize(
    ("config", "expected_exit_code", "expected"),
    [
        ({"1": {}}, 1, "turn on Guild Install"),
        (build_guild_install(["applications.commands"], 0), 1, "add the scope bot"),
        (build_guild_install(["bot"], 0), 0, "does not ask for View Channel"),
        (build_guild_install(["bot"], INVITE_PERMISSIONS.value), 0, None),
    ],
)
async def test_doctor_install_settings_are_checked(
    discord, bot_factory, monkeypatch, config, expected_exit_code, expected
):
    application = payloads.build_application(discord.bot) | {"integration_types_config": config}
    monkeypatch.setattr(payloads, "build_application", lambda _bot: application)
    result = await run_cli(bot_factory(), "doctor")
    assert result.returncode == expected_exit_code
    assert expected in result.stdout if expected else "Installation" not in result.stdout


async def test_doctor_allowed_channels_are_each_checked(discord, bot_factory):
    guild, bot = discord.add_guild(), bot_factory()
    healthy, muted, threadless, unlisted = (
        discord.add_channel(guild, name) for name in ("healthy", "muted", "threadless", "unlisted")
    )
    voice = discord.register_channel(Channel("lounge", VOICE, guild))
    discord.deny_permissions(muted, Permission.SEND_MESSAGES)
    discord.deny_permissions(unlisted, Permission.SEND_MESSAGES)
    discord.deny_permissions(threadless, Permission.CREATE_PUBLIC_THREADS)
    discord.deny_permissions(voice, Permission.CONNECT)
    database = Database(f"sqlite+aiosqlite:///{bot.database_path}")
    await open_database(database)
    channel_ids = (healthy.id, muted.id, threadless.id, voice.id, 1234)
    await SettingsRepository(database, guild_settings, GuildSettings).upsert_settings(
        guild.id, channels=channel_ids
    )
    await database.close()

    output = await run_failing_cli(bot, "doctor")
    for expected in (
        f"FAIL  Discord    #muted ({muted.id}) in 'Server' does not grant Send Messages",
        f"note  Discord    #threadless ({threadless.id}) in 'Server' does not grant Create Public",
        f"FAIL  Discord    #lounge ({voice.id}) in 'Server' does not grant Connect,",
        "FAIL  Discord    Allowed channel 1234 of 'Server' is deleted or hidden",
        "Allowed channels that grant every permission: 1 of 5.",
    ):
        assert expected in output
    assert "unlisted" not in output
