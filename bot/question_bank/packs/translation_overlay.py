"""Applies the translations in a guild's packs to the shared bank's questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cachetools import LRUCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.tables.questions import pack_translations
from bot.question_bank.packs.batching import iterate_cooperatively, iterate_rows_in_batches
from bot.question_bank.packs.repository import Pack
from bot.question_bank.shared_bank import SharedQuestionBank
from engine.trivia.model.compact_question import CompactQuestion
from engine.trivia.model.question import QuestionText
from questions.selection.index import QuestionIndex
from questions.translation_matching import (
    SerializedTranslation,
    add_translations,
    group_by_question,
)

_MAX_CACHED_QUESTIONS = 20_000
"""The limit on questions in all cached overlays. The least recently used is evicted."""


@dataclass(frozen=True)
class TranslationOverlay:
    """Copies of bank questions with one guild's additional translations."""

    texts_by_question: dict[str, dict[str, str]] = field(default_factory=dict)
    translated_index: QuestionIndex = field(default_factory=QuestionIndex)
    original_index: QuestionIndex = field(default_factory=QuestionIndex)
    """The bank's unmodified versions of the same questions."""

    def apply_translations(
        self, questions: Iterable[CompactQuestion]
    ) -> tuple[CompactQuestion, ...]:
        """Return `questions`, each with the overlay's translations added."""
        return tuple(
            add_translations(question, self.texts_by_question[question.id])
            if question.id in self.texts_by_question
            else question
            for question in questions
        )


class OverlayCache:
    """An LRU cache of translation overlays, rebuilt when the bank changes."""

    def __init__(self, bank: SharedQuestionBank) -> None:
        self._bank = bank
        self._entries: LRUCache[tuple[int, ...], tuple[int, TranslationOverlay]] = LRUCache(
            _MAX_CACHED_QUESTIONS, getsizeof=lambda entry: len(entry[1].texts_by_question)
        )

    async def get_overlay(
        self, connection: AsyncConnection, packs: Sequence[Pack]
    ) -> TranslationOverlay:
        """Return the overlay for the translations in `packs`, building it if needed."""
        packs = [pack for pack in packs if pack.translation_count]
        if not packs:
            return TranslationOverlay()
        key = tuple(pack.upload_id for pack in packs)
        revision, overlay = self._entries.get(key, (None, TranslationOverlay()))
        if revision != self._bank.revision:
            revision = self._bank.revision
            overlay = await self._build_overlay(connection, packs)
            # `LRUCache` raises `ValueError` for an entry larger than the whole cache.
            if len(overlay.texts_by_question) <= _MAX_CACHED_QUESTIONS:
                self._entries[key] = revision, overlay
        return overlay

    async def _build_overlay(
        self, connection: AsyncConnection, packs: Sequence[Pack]
    ) -> TranslationOverlay:
        """Load the translations in `packs` and index the bank's questions with and without them."""
        translations = [
            translation
            for pack in packs
            for translation in await load_pack_translations(connection, pack)
        ]
        overlay = TranslationOverlay(group_by_question(translations))
        async for question_id in iterate_cooperatively(overlay.texts_by_question):
            if question := self._bank.index.find_question(question_id):
                overlay.original_index.add_question(question)
                overlay.translated_index.add_question(
                    add_translations(question, overlay.texts_by_question[question_id])
                )
        return overlay


async def load_pack_translations(
    connection: AsyncConnection, pack: Pack
) -> list[SerializedTranslation]:
    """Return the pack's translations of questions that are not in the pack."""
    rows = iterate_rows_in_batches(
        connection, pack_translations, pack.upload_id, pack.translation_count
    )
    return [
        SerializedTranslation(
            row.question_id,
            row.language,
            QuestionText.document_format.upgrade_json(row.question_text, row.format_version),
        )
        async for row in rows
    ]
