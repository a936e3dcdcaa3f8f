import json
import logging

import pytest

from benchmarks.fake_opentdb import generate_results
from bot.core.clock import Clock
from bot.core.errors import OperatorError
from bot.question_bank import QuestionService
from bot.question_bank.question_stats import RECENT_GAME_COUNT
from bot.question_bank.shared_bank import REFRESH_INTERVAL_SECONDS
from cogs.questions.category_names import CATEGORY_LABELS
from engine.trivia.model.question import Difficulty, QuestionFilter, Source
from questions.bundled import load_bundled_questions
from questions.categories import STANDARD_CATEGORIES
from tests.bot.question_bank.factories import build_question_csv, generate_quiz_rows

ART_FILTER = QuestionFilter(categories=("Art",), alone=True)
ALL_COUNTS = dict.fromkeys(Difficulty, 1000)


class FrozenClock(Clock):
    current_time = 1e9

    def now(self):
        return self.current_time


@pytest.fixture
def clock():
    return FrozenClock()


@pytest.fixture
async def supply_factory(question_database, settings, clock):
    supplies = []

    async def start_supply(*files):
        supplies.append(
            QuestionService(
                question_database, settings.model_copy(update={"question_files": files}), clock
            )
        )
        await supplies[-1].start()
        return supplies[-1]

    yield start_supply
    for supply in supplies:
        await supply.close()


async def record_answers(store, supply, guild_id, answers):
    async with store.begin_transaction() as connection:
        await supply.record_answers(connection, guild_id, answers)


def test_every_standard_category_is_marked_for_translation():
    assert set(STANDARD_CATEGORIES) == CATEGORY_LABELS


async def test_sampling_avoids_questions_recently_used_in_guild(question_database, supply_factory):
    supply = await supply_factory()

    async def sample_ids(guild_id):
        batch = await supply.select_questions(
            guild_id, QuestionFilter(), {Difficulty.EASY: 100}, ["en"], seed=1
        )
        return {question.id for question in batch.selected}

    first = await sample_ids(1)
    await record_answers(
        question_database, supply, 1, [(question_id, None) for question_id in first]
    )
    assert first.isdisjoint(await sample_ids(1))
    assert await sample_ids(2) == first
    for game in range(RECENT_GAME_COUNT):
        await record_answers(question_database, supply, 1, [(f"other {game}", None)])
    assert await sample_ids(1) == first


async def test_excluded_questions_are_not_sampled(supply_factory):
    supply = await supply_factory()
    first, *rest = (await supply.select_questions(1, ART_FILTER, ALL_COUNTS, ["en"], 0)).selected
    second_batch = await supply.select_questions(
        1, ART_FILTER, ALL_COUNTS, ["en"], 0, exclude=(question.id for question in rest)
    )
    assert second_batch.selected == (first,)


async def test_difficulty_calibration_is_global_and_survives_restart(
    question_database, supply_factory, clock
):
    supply = await supply_factory()
    [easy] = (
        await supply.select_questions(1, ART_FILTER, {Difficulty.EASY: 1}, ["en"], 0)
    ).selected
    for guild_id in range(10):
        await record_answers(
            question_database,
            supply,
            guild_id,
            [(easy.id, n < 2) for n in range(8)] + [(easy.id, None)],
        )
    clock.current_time += REFRESH_INTERVAL_SECONDS
    for instance in supply, await supply_factory():
        sampled = (await instance.select_questions(99, ART_FILTER, ALL_COUNTS, ["en"], 0)).selected
        assert [question.difficulty for question in sampled if question.id == easy.id] == [
            Difficulty.HARD
        ]


async def test_question_files_are_added_to_bank_with_source(supply_factory, tmp_path, caplog):
    results = generate_results("Entertainment: Musicals & Theatres", 3)
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, results)))
    original = next(
        question
        for question in load_bundled_questions()
        if question.category == "Art" and len(question.wordings) == 1
    )
    rows = [[*row, "Office lore"] for row in generate_quiz_rows(2)] + [["Broken", "", "X"]]
    rows.append(["¿Qué?", "Sí", "A", "B", "C", "", "es", original.id])
    (tmp_path / "b.csv").write_bytes(
        build_question_csv(rows, ["Category", "Language", "Translates"])
    )
    with caplog.at_level(logging.WARNING):
        supply = await supply_factory(tmp_path / "a.jsonl", tmp_path / "b.csv")

    assert supply.list_categories()[-2:] == ["Musicals & Theatres", "Office lore"]
    availability = await supply.count_available(
        1, QuestionFilter(categories=("Musicals & Theatres",)), ["en", "es"]
    )
    assert (availability.counts_by_language, availability.sources) == (
        {"en": 3, "es": 0},
        {Source.OPENTDB},
    )
    assert "b.csv: Row 4: The right answer is missing." in caplog.text
    sampled = (await supply.select_questions(1, ART_FILTER, ALL_COUNTS, ["es"], 0)).selected
    assert [
        question.get_translation("es").text for question in sampled if question.id == original.id
    ] == ["¿Qué?"]


@pytest.mark.parametrize(
    ("content", "expected"), [(None, "cannot read"), (b"", "The file is empty")]
)
async def test_missing_or_invalid_question_file_fails_startup(
    supply_factory, tmp_path, content, expected
):
    path = tmp_path / "quiz.csv"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(OperatorError, match=expected) as error:
        await supply_factory(path)
    assert "QUESTION_FILES" in str(error.value)
    assert str(path) in str(error.value)
