"""Handlers for the buttons of the reported and retired question screens."""

from dataclasses import dataclass

from bot.cog import Cog
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.question_bank.reports import ReportRepository
from cogs.questions import routes
from cogs.questions.error_handling import require_pack_manager
from cogs.questions.screens.reports import (
    render_reported_question_screen,
    render_retired_question_screen,
)


@dataclass(eq=False, kw_only=True)
class QuestionReportsCog(Cog):
    """Handles retiring, keeping and restoring reported questions."""

    reports: ReportRepository

    @routes.REPORTED.handler
    async def show_reported_question(self, ctx: InteractionContext, index: int) -> None:
        """Show the reported question at `index`."""
        await self._show_reported(ctx, index)

    @routes.RETIRED.handler
    async def show_retired_question(self, ctx: InteractionContext, index: int) -> None:
        """Show the retired question at `index`."""
        await self._show_retired(ctx, index)

    @routes.RETIRE.handler
    async def retire_question(self, ctx: InteractionContext, index: int, question_id: str) -> None:
        """Exclude `question_id` from the guild's new games, then show the report at `index`."""
        with require_pack_manager(ctx) as guild_id:
            was_changed = await self.reports.retire_question(guild_id, question_id)
        await self._show_reported(
            ctx, index, _format_result(was_changed, _("That question is retired."))
        )

    @routes.DISMISS.handler
    async def dismiss_reports(self, ctx: InteractionContext, index: int, question_id: str) -> None:
        """Dismiss the reports of `question_id`, then show the report at `index`."""
        with require_pack_manager(ctx) as guild_id:
            was_changed = await self.reports.dismiss_reports(guild_id, question_id)
        await self._show_reported(
            ctx, index, _format_result(was_changed, _("That question stays in play."))
        )

    @routes.RESTORE.handler
    async def restore_question(self, ctx: InteractionContext, index: int, question_id: str) -> None:
        """Return retired `question_id` to play, then show the retired question at `index`."""
        with require_pack_manager(ctx) as guild_id:
            was_changed = await self.reports.restore_question(guild_id, question_id)
        await self._show_retired(
            ctx, index, _format_result(was_changed, _("That question is back in play."))
        )

    async def _show_reported(
        self, ctx: InteractionContext, index: int, status_text: str | None = None
    ) -> None:
        """Show the reported question at `index`; raise unless the user may manage packs."""
        with require_pack_manager(ctx) as guild_id:
            reported_question = await self.reports.load_reported_question(guild_id, index)
        await ctx.show_screen(
            render_reported_question_screen(reported_question, ctx.language, status_text)
        )

    async def _show_retired(
        self, ctx: InteractionContext, index: int, status_text: str | None = None
    ) -> None:
        """Show the retired question at `index`; raise unless the user may manage packs."""
        with require_pack_manager(ctx) as guild_id:
            reported_question = await self.reports.load_retired_question(guild_id, index)
        await ctx.show_screen(
            render_retired_question_screen(reported_question, ctx.language, status_text)
        )


def _format_result(was_changed: bool, success_message: str) -> str:
    """Return `success_message` if `was_changed`, else say that it was already handled."""
    return success_message if was_changed else _("That question had already been dealt with.")
