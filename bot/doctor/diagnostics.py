"""Runs the checks in order."""

from collections.abc import AsyncIterator

from bot.config.settings import load_settings
from bot.core.errors import OperatorError
from bot.doctor.application import check_discord
from bot.doctor.installation import check_database, check_questions, check_settings
from bot.doctor.result import CheckResult


async def run_diagnostics() -> AsyncIterator[tuple[str, CheckResult]]:
    """Check settings, database, questions and Discord, yielding (subject, result)."""
    try:
        settings = load_settings()
    except OperatorError as error:
        for line in str(error).splitlines():
            yield "Settings", CheckResult("FAIL", line)
        return
    checks = {
        "Settings": check_settings,
        "Database": check_database,
        "Questions": check_questions,
        "Discord": check_discord,
    }
    for subject, check in checks.items():
        try:
            async for result in check(settings):
                yield subject, result
        except OperatorError as error:
            yield subject, CheckResult("FAIL", str(error))
