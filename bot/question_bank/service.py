"""The facade through which games obtain questions and record their use."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.config.settings import Settings
from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.database.connection import Database
from bot.question_bank.opentdb_sync import OpenTDBSync
from bot.question_bank.packs.availability import PackCounter
from bot.question_bank.packs.editor import PackEditor
from bot.question_bank.packs.repository import (
    Pack,
    find_pack_question,
    load_packs,
    sample_packs,
)
from bot.question_bank.packs.translation_overlay import OverlayCache
from bot.question_bank.picture_cache import PictureCache
from bot.question_bank.question_stats import QuestionStatsRepository
from bot.question_bank.reports import ReportRepository
from bot.question_bank.shared_bank import SharedQuestionBank
from engine.rng import create_rng
from engine.trivia.model.compact_question import CompactQuestion, QuestionBatch
from engine.trivia.model.question import Difficulty, QuestionFilter
from questions.selection.index import AvailabilitySummary, Buckets, QuestionIndex
from questions.selection.sampler import QuestionSampler


class QuestionService:
    """Selects questions from the shared bank and guild packs, and records answers."""

    def __init__(self, database: Database, settings: Settings, clock: Clock) -> None:
        self._database = database
        self._settings = settings
        self._clock = clock
        self._tasks = BackgroundTasks()
        self._stats = QuestionStatsRepository(database, clock)
        self.bank = SharedQuestionBank(database, clock)
        self.editor = PackEditor(database, clock, self.bank)
        self._overlays = OverlayCache(self.bank)
        self._pack_counter = PackCounter()
        self.pictures = PictureCache(database)
        self.reports = ReportRepository(database, clock, self.find_question)
        self.report_hooks: list[Callable[[Any], Awaitable[None]]] = []
        """Each is called with the `InteractionContext` of a new report."""
        self.reservation_hooks: list[Callable[[int], Awaitable[Iterable[str]]]] = []
        """Each returns, for a guild ID, the IDs of questions that no other game may reveal."""

    async def start(self) -> None:
        """Load the bank and start background downloads. The database must be open."""
        await self.bank.load_questions(self._settings.question_files)
        if self._settings.opentdb_sync:
            sync = OpenTDBSync(
                self._database, self._settings, self._clock, self._on_download_progress
            )
            self._tasks.start_task(sync.run_periodically())

    async def close(self) -> None:
        """Cancel the background download."""
        await self._tasks.close()

    def list_categories(self) -> list[str]:
        """Return the bank's non-empty categories, with the standard ones first."""
        return self.bank.list_categories()

    async def list_playable_packs(self, guild_id: int) -> list[Pack]:
        """Return the guild's packs that contain at least one question."""
        return [pack for pack in await self.editor.list_packs(guild_id) if pack.question_count]

    async def count_available(
        self, guild_id: int, question_filter: QuestionFilter, languages: Iterable[str]
    ) -> AvailabilitySummary:
        """Count the guild's questions that match `question_filter`, at any difficulty.

        Retired questions and fallback questions from other categories are not counted. A question
        that is in both a pack and the bank counts as the pack's, whose copy a game is dealt.
        """
        await self.bank.refresh_if_stale()
        categories = _get_selected_categories(question_filter)
        counts = self.bank.index.count_questions(categories)
        async with self._database.open_connection() as connection:
            retired_ids = await self.reports.load_retired_ids(connection, guild_id)
            packs = await load_packs(connection, guild_id)
            overlay = await self._overlays.get_overlay(connection, packs)
            pack_union = await self._pack_counter.count_playable_questions(
                connection,
                guild_id,
                _filter_packs(packs, question_filter),
                self.bank.index if categories else QuestionIndex(),
            )
        counts += pack_union.counts
        excluded_questions = QuestionIndex(
            filter(
                None,
                (
                    overlay.translated_index.find_question(question_id)
                    or self.bank.index.find_question(question_id)
                    for question_id in retired_ids.union(pack_union.bank_ids)
                ),
            )
        )
        counts += overlay.translated_index.count_questions(categories)
        counts -= overlay.original_index.count_questions(
            categories
        ) + excluded_questions.count_questions(categories)
        return AvailabilitySummary.from_counts(counts, languages)

    async def select_questions(
        self,
        guild_id: int,
        question_filter: QuestionFilter,
        requested_counts: Mapping[Difficulty, int],
        languages: Iterable[str],
        seed: int,
        exclude: Iterable[str] = (),
    ) -> QuestionBatch:
        """Select a game's questions by difficulty, omitting the IDs in `exclude`."""
        await self.bank.refresh_if_stale()
        rng = create_rng(seed, "draw")
        for list_reserved_ids in self.reservation_hooks:
            exclude = [*exclude, *await list_reserved_ids(guild_id)]
        async with self._database.open_connection() as connection:
            excluded_ids = await self.reports.load_retired_ids(connection, guild_id) | set(exclude)
            recency_ranks = await self._stats.load_recency_ranks(connection, guild_id)

            def is_unseen(question_id: str) -> bool:
                """Return whether the question is neither recently used nor excluded."""
                return question_id not in recency_ranks and question_id not in excluded_ids

            packs = await load_packs(connection, guild_id)
            overlay = await self._overlays.get_overlay(connection, packs)
            pack_sample = await sample_packs(
                connection,
                _filter_packs(packs, question_filter),
                sum(requested_counts.values()),
                is_unseen,
                rng,
            )

        def get_buckets(categories: Collection[str] | None) -> Buckets:
            """Return the buckets of `categories` from the translation overlay and the bank."""
            return overlay.translated_index.get_buckets(categories) + self.bank.index.get_buckets(
                categories
            )

        batch = QuestionSampler(
            requested_counts, languages, recency_ranks, excluded_ids, rng
        ).sample_batch(
            pack_sample.get_buckets(),
            get_buckets(_get_selected_categories(question_filter)),
            [] if question_filter.alone else get_buckets(None),
        )
        if not overlay.texts_by_question:
            return batch
        return QuestionBatch(
            selected=overlay.apply_translations(batch.selected),
            fallback=overlay.apply_translations(batch.fallback),
            recent_ids=batch.recent_ids,
        )

    async def record_answers(
        self, connection: AsyncConnection, guild_id: int, answers: Iterable[tuple[str, bool | None]]
    ) -> None:
        """Record one game's `answers` as (question ID, correct), where None is unanswered."""
        await self._stats.record_answers(connection, guild_id, answers)

    async def find_question(self, guild_id: int, question_id: str) -> CompactQuestion | None:
        """Return the question as a new game in the guild would get it, or None if it is gone."""
        async with self._database.open_connection() as connection:
            packs = await load_packs(connection, guild_id)
            overlay = await self._overlays.get_overlay(connection, packs)
            question = await find_pack_question(connection, packs, question_id)
        question = question or self.bank.index.find_question(question_id)
        return overlay.apply_translations([question])[0] if question else None

    async def report_question(
        self, guild_id: int, question: CompactQuestion, user_id: int, language: str | None = None
    ) -> bool:
        """Store the user's report of `question` in `language`. Return False if it is retired."""
        return await self.reports.add_report(guild_id, question, user_id, language)

    async def _on_download_progress(self, _done: int, _total: int) -> None:
        """Refresh the bank's index to include the new downloads."""
        await self.bank.refresh_index()


def _filter_packs(packs: list[Pack], question_filter: QuestionFilter) -> list[Pack]:
    """Return the non-empty packs that `question_filter` selects."""
    return [pack for pack in packs if pack.question_count and pack.id in question_filter.packs]


def _get_selected_categories(question_filter: QuestionFilter) -> Collection[str] | None:
    """Return the bank categories that the filter selects, or None for all of them."""
    return (
        question_filter.categories if question_filter.categories or question_filter.packs else None
    )
