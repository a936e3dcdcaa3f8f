"""Runs the playground as a process."""

import asyncio
import signal
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path

import typer

from bot.playground.session import open_playground


async def run_playground(
    port: int, language: str, question_files: Sequence[Path], *, open_browser: bool
) -> None:
    """Serve the playground and print its URL, then run until SIGINT or SIGTERM."""
    loop, stop_event = asyncio.get_running_loop(), asyncio.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        # Windows has no `loop.add_signal_handler`.
        signal.signal(signal_number, lambda *_: loop.call_soon_threadsafe(stop_event.set))
    async with open_playground(
        port=port, language=language, question_files=question_files
    ) as playground:
        typer.echo(f"The playground is at {playground.url}")
        typer.echo("Type /help there. Ctrl-C here stops the playground and discards its games.")
        if open_browser:
            # With some browsers, `webbrowser.open` blocks until the browser exits.
            threading.Thread(target=webbrowser.open, args=[playground.url], daemon=True).start()
        await playground.run_until_stopped(stop_event)
