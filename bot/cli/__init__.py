"""The `singularity` command.

Command modules use `lazy import`, so that the command line starts quickly.
"""

import importlib
import pkgutil
import sys

from bot.cli import commands
from bot.core.errors import OperatorError

# Lazy, because a worker process imports the `singularity` script, and so this module, again.
lazy from bot.cli.app import app as typer_app


def main() -> None:
    """Import all command modules and run the CLI, exiting on `OperatorError`."""
    for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        importlib.import_module(module.name)
    try:
        typer_app(prog_name="singularity")
    except OperatorError as error:
        sys.exit(f"singularity: {error}")
