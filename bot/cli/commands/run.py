"""The `singularity run` command."""

import gc

from bot.cli.app import app
from bot.cli.lazy_imports import enable_lazy_imports
lazy from bot import process
lazy from bot.config.logging_setup import configure_logging
lazy from bot.config.settings import load_settings


@app.command(name="run")
def start_bot() -> None:
    """Start the bot on Discord."""
    # Startup creates almost no garbage. `configure_gc` enables collection after it.
    gc.disable()
    enable_lazy_imports()

    settings = load_settings()
    settings.require_token()
    configure_logging(settings)

    process.run_bot(settings)
