"""Channels that refuse the bot, on the fake Discord server: the errors and the recovery."""

import pytest

from benchmarks.fake_discord import BotProcess, Channel, FakeDiscordServer, Permission, admin
from benchmarks.fake_discord.interactions import MESSAGE
from benchmarks.fake_discord.models import VOICE

START_COMMANDS = ("trivia start", "countdown create")


@pytest.fixture
async def discord():
    async with FakeDiscordServer() as fake_discord:
        yield fake_discord


@pytest.fixture
async def bot(discord, tmp_path):
    async with BotProcess.for_singularity(discord, tmp_path) as process:
        yield process
        assert "Traceback" not in process.log


def add_channel_and_moderator(discord, guild):
    moderator = discord.add_user("Mod", guild, permissions=Permission.MANAGE_GUILD)
    return discord.add_channel(guild), moderator


async def wait_for_response(discord, reply):
    """Return the message that answers `reply`, even if the bot deferred it."""
    await discord.wait_until(lambda: reply.type == MESSAGE or not reply.message.is_loading)
    return reply.message


async def run_command(person, channel, name):
    return await wait_for_response(person.discord, await person.run_slash_command(channel, name))


async def click_button(person, message, prefix):
    custom_id = next(
        control for control in message.enabled_components if control.startswith(prefix)
    )
    return await person.click_component(message, custom_id)


async def run_self_test(moderator, channel):
    screen = await run_command(moderator, channel, "settings")
    await click_button(moderator, screen, "settings.server.test")
    await moderator.discord.wait_until(lambda: screen.text.startswith(("## Some", "## Every")))
    return screen.text


async def assert_games_refused(moderator, channel, expected):
    for command in START_COMMANDS:
        response = await run_command(moderator, channel, command)
        assert expected in response.text
        assert not response.enabled_components
    assert "No trivia game" in (await run_command(moderator, channel, "trivia stop")).text


async def begin_trivia(moderator, channel):
    """Return the board of a running game with two human players."""
    discord = moderator.discord
    board = await run_command(moderator, channel, "trivia start")
    rival = discord.add_user("Rival", channel.guild)
    channel.members.add(rival.user.id)
    for player in (moderator, rival):
        await click_button(player, board, "trivia.join")
    await discord.wait_until(lambda: "2 of 8" in board.text)
    await click_button(moderator, board, "trivia.begin")
    await discord.wait_until(
        lambda: any("trivia.play" in control for control in board.enabled_components)
    )
    return board


async def test_install_without_bot_scope_names_cause_and_opens_no_game(discord, bot):
    guild = admin.install_without_bot_scope(discord)
    channel, moderator = add_channel_and_moderator(discord, guild)
    expected = "Only my commands were added"
    await assert_games_refused(moderator, channel, expected)
    settings = (await run_command(moderator, channel, "settings")).text
    assert expected in settings
    assert "scope=bot" in settings
    assert f"guild_id={guild.id}" in settings
    assert (await run_self_test(moderator, channel)).count(expected) == 1

    discord.add_bot(guild)
    assert (await run_command(moderator, channel, "trivia start")).enabled_components


async def test_private_thread_not_joined_names_cause_until_bot_is_added(discord, bot):
    parent, moderator = add_channel_and_moderator(discord, discord.add_guild())
    thread = admin.create_private_thread(discord, parent, moderator.user)
    expected = f"I am not in this private thread. Mention <@{discord.bot.id}>"
    await assert_games_refused(moderator, thread, expected)
    assert not discord.call_log.rejected
    assert expected in await run_self_test(moderator, thread)

    admin.add_bot_to_thread(discord, thread)
    board = await begin_trivia(moderator, thread)
    admin.remove_bot_from_thread(discord, thread)
    await discord.wait_until(lambda: "removed from the game's private thread" in board.text)
    assert expected in (await run_command(moderator, thread, "countdown create")).text
    admin.add_bot_to_thread(discord, thread)
    await discord.wait_until(lambda: "Paused" not in board.text)

    guild = discord.add_guild(bot_permissions=Permission.MANAGE_THREADS)
    parent, moderator = add_channel_and_moderator(discord, guild)
    thread = admin.create_private_thread(discord, parent, moderator.user)
    assert (await run_command(moderator, thread, "trivia start")).enabled_components


async def test_voice_chat_without_connect_names_permission(discord, bot):
    guild = discord.add_guild()
    _channel, moderator = add_channel_and_moderator(discord, guild)
    voice = discord.register_channel(Channel("lounge", VOICE, guild))
    discord.deny_permissions(voice, Permission.CONNECT)
    await assert_games_refused(moderator, voice, "**Connect**")
    assert "**Connect**" in await run_self_test(moderator, voice)
    discord.deny_permissions(voice, 0)
    assert (await run_command(moderator, voice, "trivia start")).enabled_components


async def test_paused_game_role_assigned_to_bot_resumes(discord, bot):
    guild = discord.add_guild()
    channel, moderator = add_channel_and_moderator(discord, guild)
    role_id = admin.create_role(discord, guild, Permission.ADMINISTRATOR)
    board = await begin_trivia(moderator, channel)
    discord.deny_permissions(channel, Permission.SEND_MESSAGES)
    discord.kick_bot(guild)
    await discord.wait_until(lambda: "Paused" in board.text)
    discord.add_bot(guild)
    assert "**Send Messages**" in (await run_command(moderator, channel, "countdown create")).text
    assert "Paused" in board.text

    admin.assign_role_to_bot(discord, guild, role_id)
    await discord.wait_until(lambda: "Paused" not in board.text)


async def test_self_test_makes_real_calls_and_reports_limited_uploads(discord, bot):
    guild = discord.add_guild(bot_permissions=Permission.MANAGE_THREADS)
    channel, moderator = add_channel_and_moderator(discord, guild)
    report = await run_self_test(moderator, channel)
    assert report.count("✅") == 10
    assert not discord.call_log.rejected
    assert list(guild.channels.values()) == [channel]
    assert not [m for m in channel.messages.values() if "This is a test" in m.text]
    assert not moderator.dm.messages

    channel, moderator = add_channel_and_moderator(discord, discord.add_guild())
    channel.guild.are_uploads_limited = True
    report = await run_self_test(moderator, channel)
    assert (report.count("❌"), report.count("Discord has limited uploads")) == (2, 1)
    assert "Post a picture: failed" in bot.log
