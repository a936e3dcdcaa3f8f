"""An index of questions in buckets, so that sampling need not scan all questions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from engine.trivia.model.compact_question import CompactQuestion
from engine.trivia.model.question import Difficulty, Source


class BucketKey(NamedTuple):
    """The attributes shared by all questions in one bucket."""

    category: str
    difficulty: Difficulty
    languages: frozenset[str]
    source: Source
    fits_duel: bool

    @classmethod
    def from_question(cls, question: CompactQuestion) -> BucketKey:
        """Return the key of the bucket that `question` belongs in."""
        return cls(
            question.category,
            question.difficulty,
            question.languages,
            question.source,
            question.is_duel_eligible,
        )


Buckets = list[tuple[BucketKey, list[CompactQuestion]]]
QuestionCounts = Counter[tuple[frozenset[str], Source]]
"""Question counts, keyed by (available languages, source)."""


class QuestionIndex:
    """Questions indexed by ID and by `BucketKey`."""

    def __init__(self, questions: Iterable[CompactQuestion] = ()) -> None:
        self._questions_by_id: dict[str, CompactQuestion] = {}
        self._buckets: defaultdict[BucketKey, list[CompactQuestion]] = defaultdict(list)
        for question in questions:
            self.add_question(question)

    def __len__(self) -> int:
        return len(self._questions_by_id)

    def __iter__(self) -> Iterator[CompactQuestion]:
        return iter(self._questions_by_id.values())

    def find_question(self, question_id: str) -> CompactQuestion | None:
        """Return the question with `question_id`, or None."""
        return self._questions_by_id.get(question_id)

    def add_question(self, question: CompactQuestion) -> None:
        """Add `question`, unless the index already has one with its ID."""
        if self._questions_by_id.setdefault(question.id, question) is question:
            self._buckets[BucketKey.from_question(question)].append(question)

    def replace_question(self, question: CompactQuestion) -> None:
        """Add `question`, replacing any question with its ID."""
        if existing := self._questions_by_id.pop(question.id, None):
            self._buckets[BucketKey.from_question(existing)].remove(existing)
        self.add_question(question)

    def get_buckets(self, categories: Collection[str] | None = None) -> Buckets:
        """Return the non-empty (key, questions) buckets in `categories`, or in all if None."""
        return [
            (key, bucket)
            for key, bucket in self._buckets.items()
            if bucket and (categories is None or key.category in categories)
        ]

    def count_questions(self, categories: Collection[str] | None = None) -> QuestionCounts:
        """Count the questions in `categories`, or in all if None, by languages and source."""
        counts: QuestionCounts = Counter()
        for key, bucket in self.get_buckets(categories):
            counts[key.languages, key.source] += len(bucket)
        return counts


def count_by_language_and_source(questions: Iterable[CompactQuestion]) -> QuestionCounts:
    """Count `questions` by their (available languages, source)."""
    return Counter((question.languages, question.source) for question in questions)


@dataclass(frozen=True)
class AvailabilitySummary:
    """The number and sources of questions that match a filter, excluding fallbacks."""

    question_count: int
    counts_by_language: dict[str, int]
    sources: frozenset[Source]

    @classmethod
    def from_counts(cls, counts: QuestionCounts, languages: Iterable[str]) -> AvailabilitySummary:
        """Summarize the positive `counts`, with a total for each of `languages`."""
        counts = +counts
        counts_by_language = {
            language: sum(
                count
                for (available_languages, _), count in counts.items()
                if language in available_languages
            )
            for language in languages
        }
        return cls(counts.total(), counts_by_language, frozenset(source for _, source in counts))
