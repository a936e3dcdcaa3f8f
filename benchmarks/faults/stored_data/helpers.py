"""Runs the command line against a bot's database."""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path

from benchmarks.fake_discord import BotProcess

CLI_COMMAND = (sys.executable, "-m", "bot")


async def start_command(bot: BotProcess, *command: object) -> asyncio.subprocess.Process:
    """Start `command` in the directory and environment of `bot`, capturing its output."""
    return await asyncio.create_subprocess_exec(
        *map(str, command),
        cwd=bot.directory,
        env=bot.environment,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )


async def run_command(bot: BotProcess, *command: object) -> str:
    """Run `command` and return its output. Raises `RuntimeError` if it fails."""
    process = await start_command(bot, *command)
    output = (await process.communicate())[0].decode()
    if process.returncode:
        raise RuntimeError(f"{command} exited with status {process.returncode}: {output}")
    return output


async def wait_for_open_file(process: asyncio.subprocess.Process, directory: Path) -> None:
    """Wait until `process` has a file open in `directory`, named or not. Needs Linux."""
    while process.returncode is None:
        with suppress(FileNotFoundError):
            if any(target.is_relative_to(directory) for target in _list_open_files(process.pid)):
                return
        await asyncio.sleep(0.002)
    raise RuntimeError(f"The process exited before it was seen to open a file in {directory}")


def _list_open_files(pid: int) -> list[Path]:
    return [link.readlink() for link in Path(f"/proc/{pid}/fd").iterdir()]
