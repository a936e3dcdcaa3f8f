"""The questions available to a guild: the shared bank, its packs and statistics."""

# Lazy, so that a worker process can import `files` without the database and HTTP libraries.
lazy from bot.question_bank.packs.repository import Pack
lazy from bot.question_bank.service import QuestionService
lazy from questions.selection.index import AvailabilitySummary

__all__ = ["AvailabilitySummary", "Pack", "QuestionService"]
