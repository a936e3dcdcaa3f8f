"""Extension entry point for `/questions` and `/terms`."""

from bot.client import SingularityBot
from cogs.questions.commands import QuestionCommandsCog
from cogs.questions.pack_handlers import PackManagementCog
from cogs.questions.read_option_handlers import ReadOptionsCog
from cogs.questions.report_handlers import QuestionReportsCog
from cogs.questions.report_notices import ReportNotifier
from cogs.questions.reporting import ReportButtonCog
from cogs.questions.terms import TermsCog


async def setup(bot: SingularityBot) -> None:
    """Register the question cogs."""
    editor, reports = bot.question_service.editor, bot.question_service.reports
    notifier = ReportNotifier(
        client=bot,
        clock=bot.clock,
        outbox=bot.outbox,
        message_sender=bot.message_sender,
        reports=reports,
    )
    notifier.register_jobs()
    bot.question_service.report_hooks.append(notifier.schedule_notice)
    await bot.add_cogs(
        ReportButtonCog(question_service=bot.question_service),
        QuestionCommandsCog(editor=editor, reports=reports),
        PackManagementCog(editor=editor),
        ReadOptionsCog(editor=editor),
        QuestionReportsCog(reports=reports),
        TermsCog(),
    )
