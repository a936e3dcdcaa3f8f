"""The `singularity setup` command."""

lazy import asyncio
lazy import os
lazy import sys
lazy from getpass import getpass

import typer

from bot.cli.app import app
from bot.core.errors import OperatorError
lazy from bot.config import env_file
lazy from bot.config.settings import load_settings
lazy from bot.discord_api.login import open_api_client
lazy from bot.interactions.permissions import build_invite_url

_TOKEN_INSTRUCTIONS = """\
1. Open https://discord.com/developers/applications and choose New Application.
2. Under Bot, choose Reset Token and copy it. No privileged intent is needed.
"""


@app.command(name="setup")
def run_setup() -> None:
    """Ask for the bot's token, check it, save it in .env and print the invite link."""
    # Report any other invalid setting before the operator pastes the token.
    load_settings(discord_token=None)
    typer.echo(_TOKEN_INSTRUCTIONS)
    if sys.stdin.isatty():
        entered_token = getpass("Paste the token (it will not show): ")
    else:
        entered_token = sys.stdin.readline()
    settings = load_settings(discord_token=entered_token)
    if settings.discord_token is None:
        raise OperatorError("No token was given.")

    async def fetch_bot_identity() -> tuple[str, int]:
        """Log in to Discord and return the bot's username and application ID."""
        async with open_api_client(settings) as client:
            return str(client.user), client.application_id or 0

    bot_name, application_id = asyncio.run(fetch_bot_identity())
    env_file.write_setting("DISCORD_TOKEN", settings.require_token())
    typer.echo(f"That is the token of {bot_name}. It is saved in {env_file.ENV_FILE.resolve()}.")
    if os.environ.get("DISCORD_TOKEN") and load_settings().discord_token != settings.discord_token:
        typer.echo("The environment holds another DISCORD_TOKEN, which overrides .env. Unset it.")
    typer.echo(f"\n3. Invite the bot to your server: {build_invite_url(application_id)}")
    typer.echo("4. Start it from this directory: singularity run")
