"""Handlers with which a moderator removes an attribute name from the guild's history."""

from contextlib import suppress
from dataclasses import dataclass
from uuid import uuid4

from bot.games.serialization import GameDeserializationError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import require_moderator
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.countdown.attributes import (
    delete_attribute,
    list_game_ids_for_attribute,
    list_past_attributes,
)
from bot.repositories.outbox import OutboxJob, insert_jobs
from cogs.countdown import routes
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.screens.moderation.name_removal import render_attribute_history_screen
from engine.countdown.lifecycle.erasure import has_attribute_name
from engine.countdown.mechanics.text_validation import compute_name_key
from engine.countdown.model.commands import RemoveAttributeName

_REMOVAL_JOB = "countdown.remove-attribute"


@dataclass(eq=False, kw_only=True)
class PastAttributesCog(CountdownCog):
    """Handles the removal of attribute names that new games would inherit."""

    outbox: OutboxDispatcher

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of the removal job with `outbox`."""
        outbox.register_handler(_REMOVAL_JOB, self._remove_name_from_game)

    @routes.SHOW_ATTRIBUTE_HISTORY.handler
    async def show_attribute_history(self, ctx: InteractionContext, page: int = 0) -> None:
        """Show one `page` of the attribute names of the guild's games."""
        require_moderator(ctx)
        await self._show_history(ctx, page)

    @routes.REMOVE_PAST_ATTRIBUTE.handler
    async def remove_past_attribute(self, ctx: InteractionContext, page: int) -> None:
        """Remove the selected name from the guild's history and from all of its games."""
        require_moderator(ctx)
        guild_id, name = ctx.require_guild_id(), ctx.selected_value
        key = compute_name_key(name)
        # Hundreds of games may have the name, so jobs change them after the response.
        jobs = [
            OutboxJob(uuid4().hex, _REMOVAL_JOB, game_id, guild_id, ctx.received_at, {"name": name})
            for game_id in await list_game_ids_for_attribute(self.database, guild_id, key)
        ]
        async with self.database.begin_transaction() as connection:
            await delete_attribute(connection, guild_id, key)
            if jobs:
                await insert_jobs(connection, jobs)
        self.outbox.schedule_jobs(jobs)
        await self._show_history(ctx, page, _("The name is removed."))

    async def _remove_name_from_game(self, job: OutboxJob) -> None:
        """Remove the payload's attribute name from the job's game, unless that is corrupt."""
        assert job.game_id
        name = job.payload["name"]
        with suppress(GameDeserializationError):
            game = await self.game_service.get_game(self.countdown, job.game_id)
            if has_attribute_name(game.state, name):
                await self.game_service.apply_command(game, RemoveAttributeName(name=name))

    async def _show_history(
        self, ctx: InteractionContext, page: int, notice: str | None = None
    ) -> None:
        """Show a page of the guild's past attribute names, sorted by name."""
        history = await list_past_attributes(self.database, ctx.require_guild_id(), limit=None)
        names = sorted((attribute.name for attribute in history), key=compute_name_key)
        await ctx.show_screen(render_attribute_history_screen(names, page, notice))
