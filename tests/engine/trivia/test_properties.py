"""Invariants that hold after every valid or invalid random command."""

import json
from random import Random

import pytest

from engine.game import ErasePlayer, Recover, RuleViolationError, Tick
from engine.strength import Strength
from engine.trivia.computer.strategy import choose_move
from engine.trivia.mechanics.attacks import is_collective_busy
from engine.trivia.mechanics.duel_history import build_timeline
from engine.trivia.model import commands
from engine.trivia.model.compact_question import CompactQuestion, QuestionBatch
from engine.trivia.model.question import Difficulty, QuestionFilter
from engine.trivia.model.state import DuelPhase
from engine.trivia.rules import RULES
from engine.trivia.views.view import create_view
from tests.engine.trivia.driver import EngineDriver, build_questions, start_game

SEEDS = range(12)
STEP_COUNT = 900


def create_random_game(seed):
    rng = Random(seed)
    size = rng.choice([2, 12, 200])
    batch = QuestionBatch(
        selected=build_questions("q", size, languages=("en", "es"))
        + build_questions("tf", size // 3, options=2, order=(0, 1))
        + build_questions("three", size // 4, options=3, difficulty=Difficulty.HARD)
    )
    selection = QuestionFilter(packs=(1,), alone=True) if seed % 2 else None
    game = EngineDriver(rng.randint(2, 6), rng.randint(0, 2), selection, seed, idle_after=40)
    return game.begin_game(batch), rng


def generate_command(game, rng):
    state = game.state
    if state.deadline <= game.now and rng.random() < 0.8:
        return Tick()
    if state.paused and rng.random() < 0.3:
        return commands.Resume()
    seat = rng.choice(state.seats)
    roll = rng.random()
    if roll < 0.6 and not state.paused:
        order = (state.find_seat_duel(seat.number) or seat).presented[1]
        simulated_answer = order.find("0") if rng.random() < 0.75 else 0
        command = choose_move(
            create_view(state, seat.number), Strength.EASY, lambda: simulated_answer, rng
        )
        return command or Tick()
    if roll > 0.98:
        return rng.choice(
            [
                Recover(),
                commands.Pause(reason="test"),
                commands.Leave(seat=seat.number),
                commands.TakeSeat(seat=rng.choice([None, seat.number])),
                commands.ExtendPool(
                    batch=QuestionBatch(selected=build_questions(f"new{game.now}-", 4))
                ),
                rng.choice([ErasePlayer, commands.HandOver])(seat=rng.randrange(30)),
            ]
        )
    duel = rng.choice(state.duels) if state.duels else None
    command_type = rng.choice(
        [commands.Answer, commands.Attack, commands.Ready, commands.Commit, commands.RecordActivity]
        + [commands.CancelAttack]
        + [commands.Suggest] * 4
    )
    return command_type(
        seat=rng.choice([seat.number] * 9 + [-1]),
        question_number=seat.question_count - rng.randrange(2),
        target=rng.randrange(9),
        duel=duel.id if duel else 0,
        round=duel.round - (rng.random() < 0.2) if duel else 0,
        option=rng.randint(-1, 4),
        language=rng.choice(["en", "es", "tr"]),
    )


def play_random_commands(game, rng):
    """Yield (command, events) for random commands; events is None for a rejected one."""
    for _ in range(STEP_COUNT):
        if game.state.is_over:
            return
        game.now += rng.random()
        command = generate_command(game, rng)
        before = game.state.model_dump_json(), game.state.get_static_data()
        try:
            events = game.send_command(command)
        except RuleViolationError:
            assert (game.state.model_dump_json(), game.state.get_static_data()) == before
            events = None
        yield command, events


@pytest.mark.parametrize("seed", SEEDS)
def test_invariants_hold_under_random_commands(seed):
    game, rng = create_random_game(seed)
    all_seats = [player.seat for player in game.get_view().list_players()]
    for command, _ in play_random_commands(game, rng):
        state, board = game.state, game.get_view().get_board()
        assert (
            sorted(seat for collective in board.collectives for seat in collective.members)
            == all_seats
        )
        assert all(
            collective.charge >= 0 and collective.leader in collective.members
            for collective in board.collectives
        )
        assert state.is_over == (len(board.collectives) == 1)
        dueling_leaders = [
            state.get_seat(side.seat).leader for duel in state.duels for side in duel.sides
        ]
        assert len(dueling_leaders) == len(set(dueling_leaders))
        assert all(
            duel.stake == len(state.list_seats_at_stake(duel.defender.seat)) for duel in state.duels
        )
        assert build_timeline(state)[-1].leaders == {
            seat.number: seat.leader for seat in state.seats
        }
        queued_leaders = [attack.leader for attack in state.attack_queue]
        assert len(queued_leaders) == len(set(queued_leaders))
        for attack in state.attack_queue:
            attacker, target = state.get_seat(attack.leader), state.get_seat(attack.target)
            assert attacker.number == attacker.leader != target.leader
            assert (
                state.paused
                or attack.starts_at
                or attacker.charge < state.get_required_charge(attacker.number)
                or is_collective_busy(state, attacker.number)
                or is_collective_busy(state, target.leader)
            )
        if type(command) is Tick and not state.is_over:
            assert state.deadline > game.now
    assert game.state.duels_started


@pytest.mark.parametrize("seed", SEEDS)
def test_state_round_trip_at_every_step_does_not_change_results(seed):
    game, rng = create_random_game(seed)
    in_memory_state = game.state.model_copy(deep=True)
    for step, (command, events) in enumerate(play_random_commands(game, rng)):
        if step % 300 == 0:
            game.state.set_static_data(
                RULES.static_data_type.model_validate_json(
                    in_memory_state.static_data.model_dump_json()
                )
            )
        if events is not None:
            assert RULES.apply(in_memory_state, command, game.now) == events
    assert in_memory_state == game.state


def collect_visible_state(state, viewer):
    view = create_view(state, viewer)
    public_parts = (
        view.get_board(),
        view.list_players(),
        [view.find_arena(duel.id) for duel in state.duels],
    )
    return public_parts if viewer is None else (public_parts, view.get_panel(), view.list_targets())


def replace_hidden_state(state, viewer):
    """Return a copy of `state` in which everything hidden from `viewer` is different."""
    other = state.model_copy(update={"static_data": None}).model_copy(deep=True)
    pool_questions = list(state.static_data.questions)

    def swap_correct_option(presented):
        """Return a question with the same displayed options and a different correct one."""
        index, order = presented
        question = pool_questions[index].to_question()
        swap = {"0": order.replace("0", "")[0], order.replace("0", "")[0]: "0"}
        source = [
            int(swap.get(str(position), position))
            for position in range(len(question.original.options))
        ]
        wordings = {
            language: text.model_copy(
                update={"options": tuple(text.options[position] for position in source)}
            )
            for language, text in question.wordings.items()
        }
        swapped_question = question.model_copy(update={"wordings": wordings})
        pool_questions.append(CompactQuestion.from_question(swapped_question))
        return len(pool_questions) - 1, order.translate(str.maketrans(swap))

    for seat in other.seats:
        seat.presented = swap_correct_option(seat.presented) if seat.number == viewer else (0, "10")
    for duel in other.duels:
        if duel.phase is DuelPhase.QUESTION:
            duel.presented = swap_correct_option(duel.presented)
            for side in duel.sides:
                if side.seat != viewer and side.pick is not None:
                    side.pick = (side.pick + 1) % 4
        for seat in other.seats:
            if viewer not in (seat.number, seat.leader):
                option, _ = duel.suggestions.get(seat.number, (0, False))
                duel.suggestions[seat.number] = (option + 1) % 4, False
    other.static_data = state.static_data.model_construct(questions=tuple(pool_questions))
    return other


@pytest.mark.parametrize("seed", SEEDS)
def test_view_does_not_depend_on_hidden_state(seed):
    game, rng = create_random_game(seed)
    viewers = [None, *(seat.number for seat in game.state.seats)]
    for step, _ in enumerate(play_random_commands(game, rng)):
        if step % 3 == 0:
            viewer = rng.choice(viewers)
            other = replace_hidden_state(game.state, viewer)
            assert collect_visible_state(other, viewer) == collect_visible_state(game.state, viewer)


def test_state_json_has_no_questions_and_bounded_size():
    game = start_game(8)
    game.answer_questions(0, times=900)
    state_json = game.state.model_dump_json()
    game.answer_questions(0, times=400)
    assert len(game.state.model_dump_json()) <= len(state_json) + 8 < 4096
    questions = json.loads(game.state.get_static_data().model_dump_json())["questions"]
    texts = {question["wordings"]["en"]["text"] for question in questions}
    assert texts
    assert not [text for text in texts if text in state_json]
