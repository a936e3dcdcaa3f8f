"""Helpers that run CLI commands and play the sample game through the fake server."""

import asyncio
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass

from benchmarks.fake_discord import BotProcess, Channel, Message, UserClient
from benchmarks.fake_discord.interactions import MESSAGE


def create_sample_bot(discord, directory, **settings):
    """Return an unstarted `BotProcess` that hosts the sample game."""
    command = [sys.executable, "-m", "tests.integration.sample_game", "run"]
    return BotProcess(discord, directory, command, settings)


async def run_cli(bot, *arguments, stdin_text="", **settings):
    """Run a CLI command with `bot`'s directory and environment, and return the result."""
    result = await asyncio.to_thread(
        subprocess.run,
        [sys.executable, "-m", "bot", *map(str, arguments)],
        cwd=bot.directory,
        env=bot.environment | settings,
        input=stdin_text,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    )
    assert "Traceback" not in result.stdout, result.stdout
    assert bot.discord.token not in result.stdout
    return result


async def run_failing_cli(bot, *arguments, **options):
    """Run a CLI command, assert that it exits with status 1, and return its output."""
    result = await run_cli(bot, *arguments, **options)
    assert result.returncode == 1, result.stdout
    return result.stdout


@dataclass
class BallotDriver:
    """One sample game, with its board in a channel and a copy of its buttons in a DM."""

    client: UserClient
    channel: Channel
    board: Message
    dm: Message

    @classmethod
    async def start_game(cls, discord, guild, **options):
        """Start a game in a new channel of `guild`."""
        channel, client = discord.add_channel(guild), discord.add_user("Ann", guild)
        await client.run_slash_command(channel, "ballot", **options)
        board = await client.wait_for_message(channel, lambda message: message.enabled_components)
        return cls(
            client,
            channel,
            board,
            await client.wait_for_message(client.dm, lambda message: message.enabled_components),
        )

    async def click_button(self, message, name):
        """Click the button whose custom ID contains `name`; return the response text or None."""
        custom_id = next(
            (candidate for candidate in message.enabled_components if name in candidate), name
        )
        response = await self.client.click_unchecked(message, custom_id)
        return (
            response.type
            and (
                await self.client.discord.wait_until(lambda: self._find_response_message(response))
            ).text
        )

    def _find_response_message(self, response):
        follow_ups = self.client.discord.follow_ups.items()
        follow_up_messages = (
            message for message, interaction in follow_ups if interaction is response.interaction
        )
        return response.message if response.type == MESSAGE else next(follow_up_messages, None)

    async def wait_for_text(self, text):
        """Wait until a message in the channel contains `text`."""
        await self.client.wait_for_message(self.channel, lambda message: text in message.text)

    @property
    def post_counts(self):
        """The number of times that each digest and reminder has been posted."""
        messages = self.channel.messages.values()
        return Counter(
            message.text
            for message in messages
            if not message.ephemeral_recipient and message is not self.board
        )
