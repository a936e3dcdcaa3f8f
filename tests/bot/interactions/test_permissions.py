from discord.ext import test as dpytest

from bot.interactions.permissions import (
    INVITE_PERMISSIONS,
    REQUIRED_PERMISSIONS,
    THREAD_PERMISSIONS,
    list_missing_permissions,
)


async def test_invite_permissions_include_all_required_permissions(dpytest_guild):
    def list_missing_names():
        granted = dpytest_guild.text_channels[0].permissions_for(dpytest_guild.me)
        return list_missing_permissions(granted, REQUIRED_PERMISSIONS | THREAD_PERMISSIONS)

    assert list_missing_names() == ["Create Public Threads", "Send Messages in Threads"]
    role = dpytest.backend.make_role("Bot", dpytest_guild, permissions=INVITE_PERMISSIONS.value)
    await dpytest.add_role(dpytest_guild.me, role)
    assert list_missing_names() == []
