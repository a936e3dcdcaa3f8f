"""The daily quiz in two real processes on PostgreSQL. DMs reach shard 0, and the guild shard 1."""

from benchmarks.fake_discord import BotProcess
from cogs.privacy.routes import ERASE


async def click_first_button(user, message):
    await user.click_component(message, next(iter(message.enabled_components)))


async def test_attempt_survives_kill_and_is_erased_by_other_process(discord, postgres, tmp_path):
    discord.add_guild()
    guild = discord.add_guild()
    channel, ada = discord.add_channel(guild), discord.add_user("Ada", guild)
    settings = {"DATABASE_URL": postgres.create_database(), "SHARD_COUNT": "2"}
    async with (
        BotProcess.for_singularity(discord, tmp_path / "0", SHARD_IDS="0", **settings) as first,
        BotProcess.for_singularity(discord, tmp_path / "1", SHARD_IDS="1", **settings) as owner,
    ):
        screen = (await ada.run_slash_command(channel, "daily")).message
        await click_first_button(ada, screen)
        await owner.restart()
        reopened = (await ada.run_slash_command(channel, "daily")).message
        assert reopened.enabled_components == screen.enabled_components
        assert "no time limit" in reopened.text
        await click_first_button(ada, screen)
        await click_first_button(ada, screen)
        assert "Question 2 of 5" in screen.text

        privacy = (await ada.run_slash_command(ada.dm, "privacy")).message
        await ada.click_unchecked(privacy, ERASE(ada.user.id))
        await discord.wait_until(lambda: "Your data is deleted" in privacy.text)
        assert "Be the first today." in (await ada.run_slash_command(channel, "daily")).message.text
        assert "Traceback" not in first.log + owner.log
