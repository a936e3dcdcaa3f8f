"""Players' question reports, and the questions that hosts have retired."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Table, bindparam, delete, func, literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.clock import Clock
from bot.database.connection import Database
from bot.database.tables.questions import question_reports as reports
from bot.database.tables.questions import retired_questions as retired
from engine.trivia.model.compact_question import CompactQuestion
from engine.trivia.model.question import Question

MAX_OPEN_REPORTS = 100
"""Per user and guild. A further report replaces the user's oldest."""

_SELECT_RETIRED_IDS = select(retired.c.question_id).where(retired.c.guild_id == bindparam("guild"))


@dataclass(frozen=True)
class ReportedQuestion:
    """One entry in a guild's list of reported or retired questions."""

    question: Question
    reporter_count: int
    index: int
    """The 0-based index in the list."""
    total_count: int
    languages: tuple[str, ...] = ()
    """The languages in which players saw it, where known."""


class ReportRepository:
    """Stores question reports and retirements per guild."""

    def __init__(
        self,
        database: Database,
        clock: Clock,
        find_current: Callable[[int, str], Awaitable[CompactQuestion | None]] | None = None,
    ) -> None:
        """`find_current` returns a question's present version, by guild ID and question ID."""
        self._find_current = find_current
        self._database = database
        self._clock = clock

    async def add_report(
        self, guild_id: int, question: CompactQuestion, user_id: int, language: str | None = None
    ) -> bool:
        """Store the user's report of `question` as shown in `language`, unless it is a duplicate.

        Returns False if the question is retired.
        """
        row = {
            "guild_id": guild_id,
            "question_id": question.id,
            "user_id": user_id,
            "reported_at": self._clock.now(),
            "body": question.body,
            "language": language if language in {None, *question.languages} else question.language,
            "format_version": Question.document_format.version,
        }
        is_by_user = (reports.c.guild_id == guild_id) & (reports.c.user_id == user_id)
        newest_first = (
            select(reports.c.question_id).where(is_by_user).order_by(reports.c.reported_at.desc())
        )
        async with self._database.begin_transaction() as connection:
            if await connection.scalar(
                select(retired).where(_match_question(retired, guild_id, question.id))
            ):
                return False
            await connection.execute(
                self._database.build_insert(reports).on_conflict_do_nothing(), row
            )
            await connection.execute(
                delete(reports).where(
                    is_by_user, reports.c.question_id.in_(newest_first.offset(MAX_OPEN_REPORTS))
                )
            )
        return True

    async def count_reported_questions(self, guild_id: int) -> int:
        """Return the number of questions that have open reports in the guild."""
        async with self._database.open_connection() as connection:
            return await _count_questions(connection, reports, guild_id)

    async def load_reported_question(self, guild_id: int, index: int) -> ReportedQuestion | None:
        """Return the question at the clamped `index`, most reported first, or None."""
        order = func.count().desc(), func.min(reports.c.reported_at)
        return await self._load_entry(reports, guild_id, index, *order)

    async def load_retired_question(self, guild_id: int, index: int) -> ReportedQuestion | None:
        """Return the retired question at the clamped `index`, newest first, or None."""
        return await self._load_entry(
            retired, guild_id, index, func.max(retired.c.retired_at).desc()
        )

    async def load_retired_ids(self, connection: AsyncConnection, guild_id: int) -> set[str]:
        """Return the IDs of the questions that the guild has retired."""
        return set(await connection.scalars(_SELECT_RETIRED_IDS, {"guild": guild_id}))

    async def retire_question(self, guild_id: int, question_id: str) -> bool:
        """Exclude a reported question from the guild's games, and delete its reports.

        Returns False if the question has no open report.
        """
        condition = _match_question(reports, guild_id, question_id)
        source_rows = (
            select(
                reports.c.guild_id,
                reports.c.question_id,
                literal(self._clock.now()),
                reports.c.body,
                reports.c.format_version,
                reports.c.language,
            )
            .where(condition)
            .order_by(reports.c.reported_at)
            .limit(1)
        )
        insert_retired = self._database.build_insert(retired).from_select(
            list(retired.c), source_rows
        )
        async with self._database.begin_transaction() as connection:
            await connection.execute(insert_retired.on_conflict_do_nothing())
            return (await connection.execute(delete(reports).where(condition))).rowcount > 0

    async def dismiss_reports(self, guild_id: int, question_id: str) -> bool:
        """Delete the question's reports in the guild. Return False if there were none."""
        return await self._delete_rows(reports, guild_id, question_id)

    async def restore_question(self, guild_id: int, question_id: str) -> bool:
        """Undo the question's retirement in the guild. Return False if it was not retired."""
        return await self._delete_rows(retired, guild_id, question_id)

    async def _delete_rows(self, table: Table, guild_id: int, question_id: str) -> bool:
        """Delete the guild's rows for the question from `table`; return whether there were any."""
        async with self._database.begin_transaction() as connection:
            result = await connection.execute(
                delete(table).where(_match_question(table, guild_id, question_id))
            )
            return result.rowcount > 0

    async def _load_entry(
        self, table: Table, guild_id: int, index: int, *order: ColumnElement[Any]
    ) -> ReportedQuestion | None:
        """Load the guild's question at the clamped `index` with its report details, or `None`."""
        is_in_guild = table.c.guild_id == guild_id
        async with self._database.open_connection() as connection:
            total_count = await _count_questions(connection, table, guild_id)
            if not total_count:
                return None
            index = min(max(index, 0), total_count - 1)
            query = (
                select(table.c.question_id, func.count())
                .where(is_in_guild)
                .group_by(table.c.question_id)
                .order_by(*order, table.c.question_id)
            )
            row = (await connection.execute(query.offset(index).limit(1))).first()
            if row is None:
                return None
            question_id, reporter_count = row
            # Reports of one question may differ in format, so take both columns from one row.
            document_query = select(table.c.body, table.c.format_version).where(
                _match_question(table, guild_id, question_id)
            )
            document = (
                await connection.execute(document_query.order_by(table.c.body).limit(1))
            ).first()
            language_query = select(table.c.language).where(
                _match_question(table, guild_id, question_id), table.c.language.is_not(None)
            )
            languages = tuple(sorted(await connection.scalars(language_query.distinct())))
        if document is None:
            return None
        question = Question.from_stored(*document)
        if self._find_current and (current := await self._find_current(guild_id, question_id)):
            question = current.to_question()
        return ReportedQuestion(question, reporter_count, index, total_count, languages)


async def _count_questions(connection: AsyncConnection, table: Table, guild_id: int) -> int:
    """Count the guild's distinct questions in `table`."""
    query = select(func.count(table.c.question_id.distinct())).where(table.c.guild_id == guild_id)
    return await connection.scalar(query) or 0


def _match_question(table: Table, guild_id: int, question_id: str) -> ColumnElement[bool]:
    """Build the SQL condition for the rows of `table` with this guild and question."""
    return (table.c.guild_id == guild_id) & (table.c.question_id == question_id)
