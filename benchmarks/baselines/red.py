"""Installs Red-DiscordBot and drives its trivia cog."""

import asyncio
import json
import os
import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.bot_under_test import BotUnderTest, gather_limited
from benchmarks.fake_discord import BotProcess, Channel, Message, UserClient

VERSION = "3.5.24"
VENV_PATH = user_cache_path("singularity") / f"red-{VERSION}"
PYTHON_PATH = VENV_PATH / "bin" / "python"
QUESTION_COUNT = 1000
QUESTION_DELAY_SECONDS = 3
"""Seconds that Red waits before each question."""
_QUESTION_PATTERN = re.compile(r"What is the word for (\d+)\?")


def install_red() -> None:
    """Install Red in its own virtual environment, once. No other step uses the network."""
    marker_path = VENV_PATH / "installed"
    if marker_path.exists():
        return
    subprocess.run([_find_python_311(), "-m", "venv", "--clear", VENV_PATH], check=True)
    subprocess.run(
        [PYTHON_PATH, "-m", "pip", "install", "-q", f"Red-DiscordBot=={VERSION}"], check=True
    )
    marker_path.touch()


def _find_python_311() -> str:
    """Return the first python3.11 on PATH that can make a venv. An inactive pyenv shim cannot."""
    for directory in os.get_exec_path():
        if python := shutil.which("python3.11", path=directory):
            probe = subprocess.run([python, "-c", "import ensurepip"], capture_output=True)
            if probe.returncode == 0:
                return python
    raise SystemExit(f"Red {VERSION} needs python3.11, with its venv module, on PATH.")


class RedBotUnderTest(BotUnderTest):
    """Red-DiscordBot, whose games take one text answer per question."""

    name = "Red"

    def create_process(self, directory: Path) -> BotProcess:
        """Write Red's configuration and questions to `directory`, and return its process."""
        data_directory = directory / "data"
        instance = {"DATA_PATH": str(data_directory), "STORAGE_TYPE": "JSON", "STORAGE_DETAILS": {}}
        path_settings = {"COG_PATH_APPEND": "cogs", "CORE_PATH_APPEND": "core"}
        # Red loads no cog unless its stored Python version matches the current one.
        system_info = {"last_system_info": {"python_version": [3, 11]}}
        trivia_config = {"max_score": QUESTION_COUNT, "delay": 3600.0, "timeout": 3600.0}
        questions = {f"What is the word for {n}?": [f"word{n}"] for n in range(QUESTION_COUNT)}
        files = {
            directory / ".config/Red-DiscordBot/config.json": {"peer": instance | path_settings},
            data_directory / "core/settings.json": {"0": {"GLOBAL": system_info}},
            data_directory / "cogs/Trivia/words.yaml": {
                "CONFIG": trivia_config,
                **questions,
            },  # JSON is YAML
        }
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(content), encoding="utf-8")
        return BotProcess(
            self.discord, directory, [str(PYTHON_PATH), "-m", "benchmarks.baselines.red_bot"]
        )

    async def start_games(self, game_count: int) -> None:
        """Wait until Red is ready, then start `game_count` trivia sessions."""
        await self.discord.wait_until(lambda: "Invite URL" in self.process.log, 60)
        self._answer_queues: dict[Channel, asyncio.Queue[str]] = {}
        self.discord.add_message_listener(None, self._on_message)
        await asyncio.gather(*await gather_limited(self._start_game() for _ in range(game_count)))

    async def _start_game(self) -> asyncio.Task[None]:
        channel = self.discord.add_channel(self.discord.add_guild())
        client = self.discord.add_user("Player", channel.guild)
        self._answer_queues[channel] = asyncio.Queue()
        client.send_message(channel, "!trivia words")
        await client.wait_for_message(
            channel, lambda message: "Starting Trivia" in message.text, 120
        )
        return asyncio.create_task(self._enqueue_player(client, channel))

    async def _enqueue_player(self, client: UserClient, channel: Channel) -> None:
        answer = [await self._answer_queues[channel].get()]
        self.idle_players.put_nowait(partial(self._send_answer, client, channel, answer))

    async def _send_answer(self, client: UserClient, channel: Channel, answer: list[str]) -> None:
        client.send_message(channel, answer.pop())
        answer.append(await self._answer_queues[channel].get())

    def _on_message(self, message: Message) -> None:
        content = message.data["content"]
        if content.startswith("You got it"):
            self.answer_count += 1
        elif question_match := _QUESTION_PATTERN.search(content):
            self._answer_queues[message.channel].put_nowait(f"word{question_match[1]}")
