from collections import Counter
from functools import partial
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.trivia.model.compact_question import CompactQuestion
from engine.trivia.model.question import Difficulty, Question, QuestionText, Source
from questions.selection.difficulty_calibration import calibrate_difficulty
from questions.selection.index import QuestionIndex
from questions.selection.sampler import QuestionSampler

EASY, MEDIUM, HARD = Difficulty


def build_questions(count, category="A", difficulty=EASY, languages=("en",), option_count=4):
    question_text = QuestionText(text="?", options=tuple("abcd"[:option_count]))
    return [
        CompactQuestion.from_question(
            Question(
                id=f"{category}-{difficulty}-{'+'.join(languages)}-{option_count}-{n}",
                category=category,
                difficulty=difficulty,
                source=Source.PACK,
                wordings=dict.fromkeys(languages, question_text),
            )
        )
        for n in range(count)
    ]


def sample_batch(
    primary,
    requested_counts,
    *,
    fallback=(),
    languages=("en",),
    usage_ranks=None,
    excluded=(),
    seed=0,
):
    sampler = QuestionSampler(
        requested_counts, languages, usage_ranks or {}, excluded, Random(seed)
    )
    return sampler.sample_batch(
        [], QuestionIndex(primary).get_buckets(), QuestionIndex(fallback).get_buckets()
    )


def test_sampling_is_even_across_categories_of_any_size():
    bank = (
        build_questions(2000, "Games") + build_questions(40, "Art") + build_questions(5, "Gadgets")
    )
    sampled = Counter(question.category for question in sample_batch(bank, {EASY: 65}).selected)
    assert sampled == {"Games": 30, "Art": 30, "Gadgets": 5}


def test_sampling_prefers_unused_then_least_recently_used():
    bank = build_questions(10)
    usage_ranks = {compact.id: rank for rank, compact in enumerate(bank[:8])}
    sampled = [
        question.id for question in sample_batch(bank, {EASY: 5}, usage_ranks=usage_ranks).selected
    ]
    assert set(sampled[:2]) == {bank[8].id, bank[9].id}
    assert sampled[2:] == [compact.id for compact in bank[:3]]


def test_scarce_difficulty_falls_back_to_nearest():
    bank = (
        build_questions(50, difficulty=EASY)
        + build_questions(50, difficulty=MEDIUM)
        + build_questions(4, difficulty=HARD)
    )
    sampled = Counter(question.difficulty for question in sample_batch(bank, {HARD: 10}).selected)
    assert sampled == {HARD: 4, MEDIUM: 6}


def test_sampling_prefers_all_languages_and_covers_each_language():
    bank = build_questions(500) + build_questions(4, languages=("en", "es", "tr"))
    bank += build_questions(20, languages=("en", "es")) + build_questions(
        20, languages=("en", "tr")
    )
    sampled = sample_batch(bank, {EASY: 10}, languages=("es", "tr")).selected
    assert all(len(question.languages) == 3 for question in sampled[:4])
    assert Counter(code for question in sampled for code in question.languages) == {
        "en": 16,
        "es": 10,
        "tr": 10,
    }


def test_filter_without_duel_questions_gets_fallback_questions():
    batch = sample_batch(
        build_questions(50, option_count=2), {EASY: 10}, fallback=build_questions(50, "B")
    )
    assert (len(batch.selected), len(batch.fallback)) == (10, 10)


def test_batches_share_question_objects():
    bank = build_questions(5)
    first, second = (sample_batch(bank, {EASY: 5}, seed=seed).selected for seed in (1, 2))
    assert set(map(id, first)) == set(map(id, second))


def test_sampling_cost_is_independent_of_bank_size():
    class LookupCountingSet(set):
        lookup_count = 0

        def __contains__(self, question_id):
            self.lookup_count += 1
            return False

    lookup_counts = []
    for size in 100, 5000:
        excluded = LookupCountingSet()
        sample_batch(build_questions(size), {EASY: 50}, excluded=excluded)
        lookup_counts.append(excluded.lookup_count)
    assert lookup_counts == [50, 50]


def test_calibrate_difficulty_requires_minimum_sample_size():
    assert calibrate_difficulty(EASY, 0, 19) is EASY
    assert calibrate_difficulty(EASY, 16, 20) is EASY
    assert calibrate_difficulty(EASY, 8, 20) is MEDIUM
    assert calibrate_difficulty(EASY, 60, 200) is HARD
    assert calibrate_difficulty(HARD, 190, 200) is EASY


BUCKET_STRATEGY = st.tuples(
    st.sampled_from("ABC"),
    st.sampled_from(Difficulty),
    st.sampled_from([("en",), ("en", "es"), ("en", "es", "tr")]),
    st.sampled_from([2, 4]),
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    bucket_sizes=st.dictionaries(BUCKET_STRATEGY, st.integers(1, 12), max_size=12),
    requested_counts=st.dictionaries(st.sampled_from(Difficulty), st.integers(0, 20)),
    languages=st.sets(st.sampled_from(["en", "es", "tr"])),
    seed=st.integers(0, 99),
)
def test_batch_is_full_deterministic_unique_and_respects_exclusions(
    bucket_sizes, requested_counts, languages, seed
):
    bank = [
        compact
        for bucket, count in bucket_sizes.items()
        for compact in build_questions(count, *bucket)
    ]
    excluded = {compact.id for compact in bank[::5]}
    usage_ranks = {compact.id: rank for rank, compact in enumerate(bank[::3])}
    primary = [compact for compact in bank if compact.category == "A"]
    sample = partial(
        sample_batch,
        primary,
        requested_counts,
        fallback=bank,
        languages=languages,
        usage_ranks=usage_ranks,
        excluded=excluded,
        seed=seed,
    )
    batch = sample()

    assert batch == sample()
    ids = [question.id for question in (*batch.selected, *batch.fallback)]
    assert len(ids) == len(set(ids))
    assert excluded.isdisjoint(ids)
    total = sum(requested_counts.values())
    usable = {compact.id for compact in bank if compact.is_duel_eligible} - excluded
    assert len(usable.intersection(ids)) >= min(total, len(usable))
    selection = {compact.id for compact in primary} - excluded
    if len(selection) <= total:
        assert {question.id for question in batch.selected} == selection
