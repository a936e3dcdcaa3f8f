"""The `singularity doctor` command."""

lazy import asyncio

import typer

from bot.cli.app import app
lazy from bot.doctor.diagnostics import run_diagnostics

_STATUS_COLORS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@app.command(name="doctor")
def run_doctor() -> None:
    """Check the settings, database, questions, token and permissions; suggest fixes."""

    async def print_results() -> bool:
        """Print each check's result and return True if any check failed."""
        has_failed = False
        async for subject, (status, message) in run_diagnostics():
            typer.echo(
                f"{typer.style(f'{status:4}', _STATUS_COLORS[status])}  {subject:9}  {message}"
            )
            has_failed |= status == "FAIL"
        return has_failed

    if asyncio.run(print_results()):
        raise typer.Exit(1)
