"""Lets a player report any question that they were shown."""

from dataclasses import dataclass

from bot.cog import Cog
from bot.i18n.translation import _, pgettext
from bot.interactions.context import InteractionContext
from bot.question_bank.service import QuestionService
from bot.ui.components import build_button, build_text_screen
from bot.ui.screen import Component
from cogs.questions import routes


def build_report_button(question_id: str) -> Component:
    """Build a button that reports `question_id`, for any private screen in a guild."""
    return build_button(pgettext("report a question", "Report"), routes.REPORT(question_id))


async def submit_report(
    ctx: InteractionContext, question_service: QuestionService, question_id: str
) -> str:
    """Report `question_id` as the user's language shows it, and return the text to answer with."""
    guild_id = ctx.require_guild_id()
    question = await question_service.find_question(guild_id, question_id)
    if not question or not await question_service.report_question(
        guild_id, question, ctx.user_id, ctx.language
    ):
        return _("That question has already been changed or taken out. Thank you.")
    for notify_hosts in question_service.report_hooks:
        await notify_hosts(ctx)
    return _("Reported to this server's hosts. Thank you.")


@dataclass(eq=False, kw_only=True)
class ReportButtonCog(Cog):
    """Handles the button of `build_report_button`."""

    question_service: QuestionService

    @routes.REPORT.handler
    async def report_question(self, ctx: InteractionContext, question_id: str) -> None:
        """Report `question_id` to the guild's hosts."""
        text = await submit_report(ctx, self.question_service, question_id)
        await ctx.send_ephemeral(build_text_screen(text))
