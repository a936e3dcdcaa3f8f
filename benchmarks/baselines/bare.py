"""Drives the minimal discord.py baseline bot."""

import sys
from functools import partial
from pathlib import Path

from benchmarks.bot_under_test import BotUnderTest, gather_limited
from benchmarks.fake_discord import BotProcess, Channel, Message, UserClient
from engine.trivia.model.tuning import MAX_SEATS


class BareBotUnderTest(BotUnderTest):
    """The minimal discord.py bot."""

    name = "bare"

    def create_process(self, directory: Path) -> BotProcess:
        """Return the process, not yet started, that runs the bare bot in `directory`."""
        return BotProcess(
            self.discord, directory, [sys.executable, "-m", "benchmarks.baselines.bare_bot"]
        )

    async def start_games(self, game_count: int) -> None:
        """Create `game_count` channels, each with `MAX_SEATS` players."""
        channels = [self.discord.add_channel(self.discord.add_guild()) for _ in range(game_count)]
        await gather_limited(self._add_player(channel) for channel in channels * MAX_SEATS)

    async def _add_player(self, channel: Channel) -> None:
        client = self.discord.add_user("Player", channel.guild)
        panel = (await client.run_slash_command(channel, "play")).message
        self.idle_players.put_nowait(partial(self._click_answer, client, panel))

    async def _click_answer(self, client: UserClient, panel: Message) -> None:
        response = await client.click_component(panel, next(iter(panel.enabled_components)))
        self.answer_count += response.is_answered
