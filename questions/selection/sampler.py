"""Selects one game's questions.

The criteria, in priority order, are: a language that the players read, the requested difficulty, no
recent use in the guild, and an even spread over categories. The cost depends on the number of
requested and recently used questions, not on the size of the bank.
"""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate, chain, islice
from math import gcd
from random import Random

from engine.trivia.model.compact_question import CompactQuestion, QuestionBatch
from engine.trivia.model.question import Difficulty
from questions.selection.index import Buckets

_FALLBACK_DIFFICULTIES = {
    Difficulty.EASY: (Difficulty.MEDIUM, Difficulty.HARD),
    Difficulty.MEDIUM: (Difficulty.EASY, Difficulty.HARD),
    Difficulty.HARD: (Difficulty.MEDIUM, Difficulty.EASY),
}


class QuestionSampler:
    """Samples one batch of questions.

    `recency_ranks` maps recently used question IDs to ranks, where higher is more recent.
    """

    def __init__(
        self,
        requested_counts: Mapping[Difficulty, int],
        languages: Iterable[str],
        recency_ranks: Mapping[str, int],
        excluded_ids: Collection[str],
        rng: Random,
    ) -> None:
        self._requested_counts = {
            difficulty: count for difficulty, count in requested_counts.items() if count > 0
        }
        self._requested_total = sum(self._requested_counts.values())
        self._languages = frozenset(languages)
        self._recency_ranks = recency_ranks
        self._excluded_ids = excluded_ids
        self._rng = rng
        self._selected_by_id: dict[str, CompactQuestion] = {}

    def sample_batch(
        self, pack_buckets: Buckets, category_buckets: Buckets, fallback_buckets: Buckets
    ) -> QuestionBatch:
        """Sample the pack and category buckets, then `fallback_buckets` for any shortfall."""
        # Sample each source in full, so that a large category does not crowd out a small pack.
        from_packs = self._sample_buckets(pack_buckets, self._requested_counts)
        selected = [*from_packs, *self._sample_buckets(category_buckets, self._requested_counts)]
        fallback = self._sample_buckets(fallback_buckets, self._compute_shortfall(selected))
        return QuestionBatch(
            selected=tuple(self._sort_by_preference(selected)),
            fallback=tuple(self._sort_by_preference(fallback)),
            recent_ids=frozenset(self._selected_by_id.keys() & self._recency_ranks.keys()),
        )

    def _compute_shortfall(self, questions: list[CompactQuestion]) -> dict[Difficulty, int]:
        """Return the missing counts. Only four-option questions count, as duels need them."""
        difficulties = [question.difficulty for question in questions if question.is_duel_eligible]
        missing_counts = {
            difficulty: max(0, count - difficulties.count(difficulty))
            for difficulty, count in self._requested_counts.items()
        }
        missing_total = self._requested_total - len(difficulties)
        if missing_total <= 0:
            return {}
        missing_sum = sum(missing_counts.values())
        return {
            difficulty: -(-count * missing_total // missing_sum)
            for difficulty, count in missing_counts.items()
        }

    def _sample_buckets(
        self, buckets: Buckets, requested_counts: Mapping[Difficulty, int]
    ) -> list[CompactQuestion]:
        """Sample duel questions, plus others in proportion (in full if the former are too few)."""
        duel_buckets = [(key, bucket) for key, bucket in buckets if key.fits_duel]
        other_buckets = [(key, bucket) for key, bucket in buckets if not key.fits_duel]
        questions = self._sample_by_language(duel_buckets, requested_counts)
        if other_buckets:
            # Questions with fewer options are added on top: all of them for a small selection, and
            # in proportion to their number for a large one.
            is_small = len(questions) < sum(requested_counts.values())
            fraction = (
                1 if is_small else _count_questions(other_buckets) / _count_questions(buckets)
            )
            extra_counts = {
                difficulty: round(count * fraction)
                for difficulty, count in requested_counts.items()
            }
            questions += self._sample_by_language(other_buckets, extra_counts)
        return questions

    def _sample_by_language(
        self, buckets: Buckets, requested_counts: Mapping[Difficulty, int]
    ) -> list[CompactQuestion]:
        """Prefer questions in all players' languages, then in each one, then in any."""
        questions: list[CompactQuestion] = []
        single_languages = [frozenset([language]) for language in sorted(self._languages)]
        for languages in dict.fromkeys([self._languages, *single_languages, frozenset[str]()]):
            readable = [(key, bucket) for key, bucket in buckets if languages <= key.languages]
            difficulties = [
                question.difficulty for question in questions if languages <= question.languages
            ]
            capacity = sum(requested_counts.values()) - len(difficulties)
            missing_counts = {
                difficulty: count - difficulties.count(difficulty)
                for difficulty, count in requested_counts.items()
            }
            questions += self._sample_by_difficulty(readable, missing_counts, capacity)
        return questions

    def _sample_by_difficulty(
        self, buckets: Buckets, missing_counts: dict[Difficulty, int], capacity: int
    ) -> list[CompactQuestion]:
        """Select up to `capacity` questions, with difficulty fallback; reduce `missing_counts`."""
        questions: list[CompactQuestion] = []
        for fallback_level in range(len(Difficulty)):
            for difficulty, count in missing_counts.items():
                if (limit := min(count, capacity - len(questions))) <= 0:
                    continue
                actual_difficulty = (difficulty, *_FALLBACK_DIFFICULTIES[difficulty])[
                    fallback_level
                ]
                matching_buckets = [
                    (key, bucket) for key, bucket in buckets if key.difficulty is actual_difficulty
                ]
                sampled = list(islice(self._iterate_least_recently_used(matching_buckets), limit))
                self._selected_by_id.update((question.id, question) for question in sampled)
                missing_counts[difficulty] -= len(sampled)
                questions += sampled
        return questions

    def _iterate_least_recently_used(self, buckets: Buckets) -> Iterator[CompactQuestion]:
        """Yield unused questions round-robin by category, then used ones, oldest first."""
        by_category = defaultdict(list)
        for key, bucket in buckets:
            by_category[key.category].append(bucket)
        iterators = deque(
            _iterate_in_random_order(category_buckets, self._rng)
            for category_buckets in by_category.values()
        )
        self._rng.shuffle(iterators)
        visited_ids: set[str] = set()
        recently_used = []
        while iterators:
            iterator = iterators.popleft()
            for question in iterator:
                if (
                    question.id in visited_ids
                    or question.id in self._excluded_ids
                    or question.id in self._selected_by_id
                ):
                    continue
                visited_ids.add(question.id)
                if question.id in self._recency_ranks:
                    recently_used.append(question)
                    continue
                yield question
                iterators.append(iterator)
                break
        yield from sorted(recently_used, key=lambda question: self._recency_ranks[question.id])

    def _sort_by_preference(self, questions: list[CompactQuestion]) -> list[CompactQuestion]:
        """Sort by fewest missing languages, then by recency rank, breaking ties randomly."""
        self._rng.shuffle(questions)
        return sorted(
            questions,
            key=lambda question: (
                len(self._languages - question.languages),
                self._recency_ranks.get(question.id, -1),
            ),
        )


def _count_questions(buckets: Buckets) -> int:
    return sum(len(bucket) for _, bucket in buckets)


def _iterate_in_random_order(
    buckets: list[list[CompactQuestion]], rng: Random
) -> Iterator[CompactQuestion]:
    """Yield each question once, in a random order, without copying or shuffling."""
    offsets = list(accumulate(chain([0], map(len, buckets))))
    size = offsets.pop()
    # A stride that is coprime with the size visits every index.
    while gcd(stride := rng.randint(1, size), size) != 1:
        pass
    index = rng.randrange(size)
    for _ in range(size):
        index = (index + stride) % size
        bucket_index = bisect_right(offsets, index) - 1
        yield buckets[bucket_index][index - offsets[bucket_index]]
