"""The slash command tree, which runs commands inside the router's error boundary."""

import hashlib
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import override

import discord
import msgspec
from discord import app_commands

from bot.core.errors import StaleComponentError
from bot.database.connection import Database, DatabaseUnavailableError
from bot.discord_api.library_hooks import HookedCommandTree
from bot.i18n.translation import CATALOG_DIRECTORY
from bot.interactions.context import InteractionContext
from bot.interactions.router import InteractionRouter
from bot.repositories.key_value import get_value, set_value

log = logging.getLogger(__name__)


class RoutedCommandTree(HookedCommandTree):
    """A command tree that delegates scheduling and errors to `InteractionRouter`."""

    router: InteractionRouter
    """Set by the client, because discord.py constructs the tree."""

    @override
    async def dispatch_command(
        self, interaction: discord.Interaction, invoke: Callable[[], Awaitable[None]]
    ) -> None:
        """Attach the router's context, and run a command inside the router's error boundary.

        An autocomplete request only gets its settings and language loaded.
        """
        router = self.router
        ctx = interaction.extras["context"] = router.pop_command_context(interaction.id)
        if interaction.type is discord.InteractionType.autocomplete:
            with suppress(DatabaseUnavailableError):
                await router.load_settings_and_locale(ctx)
            await invoke()
            return

        async def run_command(_ctx: InteractionContext) -> None:
            """Invoke the command, unwrapping errors; raise `StaleComponentError` if outdated."""
            try:
                await invoke()
            except app_commands.CommandInvokeError as error:
                raise error.original from error.original.__cause__
            except app_commands.AppCommandError as error:
                log.warning("A command did not match what is registered: %s", error)
                raise StaleComponentError from error

        await router.handle_command(ctx, run_command)

    async def on_error(
        self,
        interaction: discord.Interaction[discord.Client],
        error: app_commands.AppCommandError,
        /,
    ) -> None:
        """Re-raise `error` for the router to handle."""
        raise error

    async def sync_if_changed(self, database: Database) -> None:
        """Upload the commands to Discord, unless their names and the digest in `database` match."""
        translator = self.translator
        assert translator is not None
        commands = self.get_commands()
        # Of the translation's inputs, because compiling the catalogs would delay every start.
        definitions = msgspec.json.encode([command.to_dict(self) for command in commands])
        catalogs = [path.read_bytes() for path in sorted(CATALOG_DIRECTORY.glob("*.po"))]
        digest = hashlib.sha256(b"".join([definitions, *catalogs])).hexdigest()
        digest_key = f"commands of {self.client.application_id}"
        if digest == await get_value(database, digest_key):
            registered_names = {command.name for command in await self.fetch_commands()}
            if registered_names == {command.name for command in commands}:
                return
        payload = [await command.get_translated_payload(self, translator) for command in commands]
        for definition in payload:
            # discord.py still emits the deprecated `dm_permission`.
            allows_dms = definition.pop("dm_permission")
            contexts = app_commands.AppCommandContext(guild=True, dm_channel=allows_dms)
            definition["contexts"] = contexts.to_array()
        await self.overwrite_global_commands(payload)
        await set_value(database, digest_key, digest)
        log.info("Registered %d commands", len(commands))
