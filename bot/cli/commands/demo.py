"""The `singularity demo` command."""

from typing import Annotated
lazy import asyncio
lazy import logging
lazy from importlib.util import find_spec

import typer

from bot.cli.app import app
from bot.core.errors import OperatorError
lazy from bot.config.settings import load_settings
lazy from bot.i18n.translation import LANGUAGES
lazy from bot.playground.runner import run_playground


@app.command(name="demo")
def run_demo(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1; 0 selects a free port.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    language: Annotated[str, typer.Option(help="The language to play in: en, es or tr.")] = "en",
) -> None:
    """Play in your browser against computer players, with no Discord account."""
    if language not in LANGUAGES:
        raise OperatorError(f"--language must be one of {', '.join(LANGUAGES)}.")
    if not all(map(find_spec, ("simcord", "linkify_it", "regex"))):
        raise OperatorError(
            'The playground needs the demo extra. In the project directory: pip install ".[demo]"'
        )

    logging.basicConfig(level=logging.ERROR)
    asyncio.run(
        run_playground(port, language, load_settings().question_files, open_browser=browser)
    )
