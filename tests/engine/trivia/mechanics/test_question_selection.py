"""Question selection, option order and pool storage."""

from collections import Counter
from itertools import pairwise

import pytest

from engine.trivia.model.commands import Begin, ExtendPool, RecordActivity, SetLanguage
from engine.trivia.model.compact_question import QuestionBatch
from engine.trivia.model.events import PoolLow
from engine.trivia.model.question import Difficulty, QuestionFilter
from engine.trivia.model.question_pool import QuestionPool
from engine.trivia.model.violations import ViolationCode
from tests.engine.trivia.driver import (
    EngineDriver,
    build_question,
    build_questions,
    filter_events,
    start_game,
    start_pack_game,
)

TRUE_FALSE = {"options": 2, "is_true_false": True, "order": (1, 0)}


def get_ids(question_views):
    return [question_view.id for question_view in question_views]


def collect_duel_questions(game, count):
    """Return `count` questions from tied duels between seats 0 and 1."""
    duel_views = []
    while len(duel_views) < count:
        duel = game.open_duel(0, 1)
        while game.get_arena(duel).winner is None:
            game.play_round(duel, True, True)
            duel_views.append(game.get_arena(duel).question)
    return duel_views[:count]


def test_charge_questions_repeat_oldest_first_after_pool_is_exhausted():
    game = start_game(batch=QuestionBatch(selected=build_questions("q", 90)))
    question_ids = get_ids(game.collect_charge_questions(1, 180))
    assert len(set(question_ids[:60])) == 60
    assert question_ids[:60] == question_ids[60:120] == question_ids[120:]


def test_duel_questions_have_four_options_and_are_unseen():
    game = start_game(
        3,
        batch=QuestionBatch(
            selected=build_questions("three", 20, options=3) + build_questions("q", 60)
        ),
    )
    charge_ids = set(get_ids(game.collect_charge_questions(2, 70)))
    duel_views = collect_duel_questions(game, 40)
    assert {len(question_view.options) for question_view in duel_views} == {4}
    assert len(set(get_ids(duel_views[:20])) - charge_ids) == 20
    # Only seat 2 has seen the rest, so they precede any question that a duelist has seen.
    assert not set(get_ids(duel_views[:20])) & set(get_ids(duel_views[20:25]))


def test_duels_use_unseen_charge_questions_before_repeating():
    game = start_game(3, batch=QuestionBatch(selected=build_questions("q", 30)))
    game.fill_bar(0)
    duel = game.open_duel(0, 1)
    duel_ids = set()
    for _ in range(16):
        duel_ids.add(game.get_arena(duel).question.id)
        game.simulate_restart(10)
    assert len(duel_ids) == 16
    duel_ids.add(game.get_arena(duel).question.id)
    assert not duel_ids & set(get_ids(game.collect_charge_questions(2, 40)))


def test_correct_option_position_is_uniform():
    game = start_game(trim_after=())
    charge_counts = Counter(
        question_view.options.index("right")
        for question_view in game.collect_charge_questions(0, 1200)
    )
    duel_counts = Counter(
        question_view.options.index("right") for question_view in collect_duel_questions(game, 400)
    )
    assert all(255 <= charge_counts[index] <= 345 for index in range(4))
    assert all(74 <= duel_counts[index] <= 126 for index in range(4))


def test_consecutive_correct_option_positions_are_independent():
    indices = [
        question_view.options.index("right")
        for question_view in start_game(trim_after=()).collect_charge_questions(0, 1201)
    ]
    pairs = Counter(pairwise(indices))
    assert len(pairs) == 16
    assert all(48 <= count <= 102 for count in pairs.values())


def test_fixed_option_order_is_never_shuffled_or_trimmed():
    game = start_pack_game(*build_questions("q", 9, order=(2, 1, 3, 0)))
    game.now += 3000
    option_orders = {
        question_view.options
        for question_view in game.collect_charge_questions(0, 6) + collect_duel_questions(game, 3)
    }
    assert option_orders == {("wrong 2", "wrong 1", "wrong 3", "right")}


def test_true_false_share_never_exceeds_10_percent():
    game = start_game(
        batch=QuestionBatch(
            selected=build_questions("tf", 100, **TRUE_FALSE) + build_questions("q", 150)
        )
    )
    is_true_false = [
        len(question_view.options) == 2 for question_view in game.collect_charge_questions(0, 250)
    ]
    assert sum(is_true_false) >= 20
    assert all(sum(is_true_false[:count]) <= count / 10 for count in range(251))


@pytest.mark.parametrize(
    ("harden_above", "expected_counts"), [(1, (30, 15, 5)), (0.7, (10, 20, 20))]
)
def test_charge_difficulty_mix_is_harder_for_strong_table(harden_above, expected_counts):
    game = start_game(harden_above=harden_above)
    game.answer_questions(0, times=10)
    counts = Counter(question.difficulty for question in game.collect_charge_questions(0, 50))
    assert tuple(counts[difficulty] for difficulty in Difficulty) == expected_counts


@pytest.mark.parametrize(
    ("wrong_count", "host_difficulty", "expected"),
    [
        (0, None, Difficulty.HARD),
        (12, None, Difficulty.MEDIUM),
        (40, None, Difficulty.EASY),
        (0, Difficulty.EASY, Difficulty.EASY),
        (40, Difficulty.HARD, Difficulty.HARD),
    ],
)
def test_duel_difficulty_follows_duelists_unless_host_chose(wrong_count, host_difficulty, expected):
    game = start_game(3, selection=QuestionFilter(difficulty=host_difficulty))
    game.answer_questions(2, right=bool(wrong_count), times=60)
    for seat in (0, 1):
        game.answer_questions(seat, right=False, times=wrong_count)
        game.answer_questions(seat, times=20)
    duel = game.open_duel(0, 1)
    assert game.get_arena(duel, 0).question == game.get_arena(duel, 1).question
    assert game.get_arena(duel).question.difficulty is expected


def test_duel_difficulty_alternates_for_good_duelists_and_follows_the_weaker():
    game = start_game()
    game.answer_questions(0, times=50)
    game.answer_questions(1, times=39)
    game.answer_questions(1, right=False, times=11)
    difficulties = [question.difficulty for question in collect_duel_questions(game, 3)]
    assert difficulties == [Difficulty.MEDIUM, Difficulty.HARD, Difficulty.MEDIUM]


@pytest.mark.parametrize(
    ("wrong_count", "attacker", "expected"),
    [(5, 0, Difficulty.HARD), (5, 1, Difficulty.EASY), (1, 1, Difficulty.HARD)],
)
def test_duel_difficulty_clearly_better_defender_gets_easy(wrong_count, attacker, expected):
    game = start_game()
    game.answer_questions(0, times=50)
    game.answer_questions(1, right=False, times=wrong_count)
    game.answer_questions(1, times=50 - wrong_count)
    assert game.get_arena(game.open_duel(attacker, 1 - attacker)).question.difficulty is expected


def test_duels_low_on_one_difficulty_request_questions():
    hard_questions = build_questions("hard", 60, difficulty=Difficulty.HARD)
    game = start_game(
        batch=QuestionBatch(selected=build_questions("q", 240) + hard_questions), harden_above=1
    )
    assert not filter_events(game.events, PoolLow)
    collect_duel_questions(game, 45)
    assert len(filter_events(game.events, PoolLow)) == 1


@pytest.mark.parametrize("question_count", [3, 4, 5, 8])
def test_small_pack_repeats_no_question_within_duel(question_count):
    game = start_pack_game(*build_questions("q", question_count), alone=True)
    question_ids = get_ids(collect_duel_questions(game, 30))
    assert all(len(set(question_ids[start : start + 3])) == 3 for start in range(0, 30, 3))
    assert len(set(question_ids)) == question_count


def test_low_accuracy_eases_charge_questions_but_not_duels():
    game = start_game(3, selection=QuestionFilter(difficulty=Difficulty.HARD))
    game.answer_questions(2, right=False, times=40)
    assert game.state.is_eased
    assert {
        question_view.difficulty for question_view in game.collect_charge_questions(0, 6)[1:]
    } == {Difficulty.EASY}
    assert {question_view.difficulty for question_view in collect_duel_questions(game, 3)} == {
        Difficulty.HARD
    }
    game.answer_questions(2, times=90)
    assert game.get_panel(2).question.difficulty is Difficulty.HARD


def test_easing_starts_below_60_percent_and_ends_at_70_percent():
    game = start_game()
    game.answer_questions(0, times=12)
    game.answer_questions(0, right=False, times=8)
    assert not game.state.is_eased
    game.answer_questions(0, right=False)
    assert game.state.is_eased
    game.answer_questions(0, times=8)
    assert game.state.is_eased
    game.answer_questions(0)
    assert (game.state.answers, game.state.is_eased) == ((21, 30), False)


def test_long_game_trims_charge_options_but_not_duel_options():
    game, counts = start_game(), []
    for seconds in (1799, 1, 599, 1, 9000):
        game.answer_questions(0, after=seconds)
        counts.append(len(game.get_panel(0).question.options))
    assert counts == [4, 3, 3, 2, 2]
    assert len(collect_duel_questions(game, 1)[0].options) == 4


def test_pack_questions_of_any_difficulty_precede_fallback():
    pack_questions = build_questions("own", 30, difficulty=Difficulty.HARD)
    game = start_pack_game(*pack_questions, fallback=build_questions("bank", 90))
    assert [question_id[:3] for question_id in get_ids(game.collect_charge_questions(0, 25))] == [
        "own"
    ] * 20 + ["ban"] * 5
    assert [question_id[:3] for question_id in get_ids(collect_duel_questions(game, 12))] == [
        "own"
    ] * 10 + ["ban"] * 2


@pytest.mark.parametrize("seat", range(8))
def test_pack_fresh_questions_precede_recent_ones_for_every_seat(seat):
    fresh_questions = build_questions("new", 9, difficulty=Difficulty.HARD)
    recent_questions = build_questions("old", 21)
    game = start_pack_game(
        *fresh_questions,
        *recent_questions,
        recent_ids={question.id for question in recent_questions},
        fallback=build_questions("bank", 90),
        people=8,
    )
    prefixes = [question.id[:3] for question in game.collect_charge_questions(seat, 21)]
    assert prefixes == ["new"] * 6 + ["old"] * 14 + ["ban"]


def test_pack_true_false_questions_precede_fallback():
    game = start_pack_game(
        *build_questions("tf", 40, **TRUE_FALSE), fallback=build_questions("bank", 90)
    )
    prefixes = [question.id[:2] for question in game.collect_charge_questions(1, 41)]
    assert prefixes == ["tf"] * 40 + ["ba"]


def test_exclusive_filter_never_uses_fallback():
    game = start_pack_game(
        *build_questions("own", 6), fallback=build_questions("bank", 90), alone=True
    )
    assert {
        question_id[:3]
        for question_id in get_ids(
            game.collect_charge_questions(0, 20) + collect_duel_questions(game, 9)
        )
    } == {"own"}


@pytest.mark.parametrize(
    "second_question", [build_question("b"), build_question("b", **TRUE_FALSE)]
)
def test_game_with_two_questions_can_finish(second_question):
    game = start_pack_game(build_question("a"), second_question, alone=True)
    game.play_duel(0, 1)
    assert game.state.is_over


@pytest.mark.parametrize(
    ("selected", "reason", "expected_details"),
    [
        ((), ViolationCode.TOO_FEW_QUESTIONS, {"need": 2, "have": 0}),
        ((build_question("a"),) * 3, ViolationCode.TOO_FEW_QUESTIONS, {"need": 2, "have": 1}),
        (build_questions("q", 9, options=3), ViolationCode.NO_DUEL_QUESTIONS, {"options": 4}),
    ],
)
def test_begin_with_unplayable_pack_is_rejected(selected, reason, expected_details):
    game = EngineDriver(selection=QuestionFilter(packs=(1,), alone=True))
    batch = QuestionBatch(selected=selected, fallback=build_questions("bank", 50))
    assert game.assert_rejected(Begin(batch=batch), reason) == expected_details


def test_low_pool_requests_once_and_new_questions_precede_repeats():
    initial_questions = build_questions("q", 90)
    game = start_game(batch=QuestionBatch(selected=initial_questions))
    assert not filter_events(game.answer_questions(0, times=39), PoolLow)
    assert len(filter_events(game.answer_questions(0, times=30), PoolLow)) == 1
    game.send_command(ExtendPool(batch=QuestionBatch(selected=initial_questions)))
    assert not filter_events(game.answer_questions(0), PoolLow)
    game.send_command(
        ExtendPool(batch=QuestionBatch(selected=initial_questions + build_questions("new", 90)))
    )
    question_ids = get_ids(game.collect_charge_questions(0, 61))[1:]
    assert len({question_id for question_id in question_ids if question_id.startswith("new")}) == 60
    assert len(filter_events(game.events, PoolLow)) == 2


def test_charge_questions_prefer_seat_language_while_unseen():
    game = EngineDriver()
    game.send_command(SetLanguage(seat=0, language="tr"))
    game.begin_game(
        QuestionBatch(
            selected=build_questions("en", 60) + build_questions("tr", 15, languages=("en", "tr"))
        )
    )
    presented = [
        (question_view.language, question_view.is_translated)
        for question_view in game.collect_charge_questions(0, 12)
    ]
    assert presented == [("tr", True)] * 10 + [("en", False)] * 2


def test_duel_questions_prefer_languages_of_all_seats():
    fully_translated = build_questions("all", 9, languages=("en", "es", "tr"))
    partly_translated = build_questions("en", 30) + build_questions(
        "es", 30, languages=("en", "es")
    )
    game = start_game(batch=QuestionBatch(selected=partly_translated + fully_translated))
    game.send_command(RecordActivity(seat=0, language="es"))
    game.send_command(SetLanguage(seat=1, language="tr"))
    duel = game.open_duel(0, 1)
    question_id = game.get_arena(duel).question.id
    texts = [game.get_arena(duel, seat).question.text for seat in (0, 1, None)]
    assert texts == [f"{question_id} in es", f"{question_id} in tr", f"{question_id} in en"]
    assert game.get_view(None, "tr").find_arena(duel).question.text == f"{question_id} in tr"


def test_pool_round_trip_keeps_difficulty_and_interns_questions():
    originals = build_questions("q", 3, languages=("en", "tr"), order=(1, 0, 2, 3))
    pool_json = QuestionPool(
        questions=(*originals[:2], originals[2].with_difficulty(Difficulty.HARD))
    ).model_dump_json()
    first_load, second_load = (
        QuestionPool.model_validate_json(pool_json).questions for _ in range(2)
    )
    assert first_load[:2] == originals[:2]
    assert first_load[2].to_question() == originals[2].to_question().model_copy(
        update={"difficulty": "hard"}
    )
    assert all(first is second for first, second in zip(first_load, second_load, strict=True))


def test_pool_with_corrupt_text_fails_validation_on_load():
    pool_json = QuestionPool(questions=build_questions("q", 1)).model_dump_json()
    with pytest.raises(
        ValueError, match=r"(?m)\btext\n +Field required|missing required field `text`"
    ):
        QuestionPool.model_validate_json(pool_json.replace('"text"', '"tExt"'))
