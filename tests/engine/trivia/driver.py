"""A trivia test driver that serializes the state before each command, like the bot."""

from dataclasses import replace

import pytest

from engine.game import Recover, RuleViolationError, Tick
from engine.strength import Strength
from engine.trivia.model.commands import AddComputer, Answer, Attack, Begin, Commit, Join, Ready
from engine.trivia.model.compact_question import CompactQuestion, QuestionBatch
from engine.trivia.model.question import Difficulty, Question, QuestionFilter, QuestionText, Source
from engine.trivia.model.state import DuelPhase
from engine.trivia.model.tuning import BalanceConfig
from engine.trivia.rules import RULES, create_game
from engine.trivia.simulation import generate_questions
from engine.trivia.views.view import create_view

START_TIME = 1_000_000.0
OPTIONS = ("right", "wrong 1", "wrong 2", "wrong 3")


def build_question(question_id, difficulty=Difficulty.EASY, options=4, languages=("en",), **fields):
    """Return a compact question with `options` options in each of `languages`."""
    wordings = {
        language: QuestionText(text=f"{question_id} in {language}", options=OPTIONS[:options])
        for language in languages
    }
    question = Question(
        id=question_id,
        category="science",
        difficulty=difficulty,
        source=Source.BUNDLED,
        wordings=wordings,
        **fields,
    )
    return CompactQuestion.from_question(question)


def build_questions(prefix, count, **fields):
    """Return `count` questions whose IDs start with `prefix`."""
    return tuple(build_question(f"{prefix}{index}", **fields) for index in range(count))


def choose_option(question_view, right):
    """Return the index of the correct option if `right`, and otherwise of a wrong one."""
    index = question_view.options.index("right")
    return index if right else (index + 1) % len(question_view.options)


def filter_events(events, event_type):
    """Return the `events` whose type is exactly `event_type`."""
    return [event for event in events if type(event) is event_type]


class EngineDriver:
    """Sends commands to one trivia game on a virtual clock."""

    def __init__(self, people=2, computers=0, selection=None, seed=1, **tuning):
        self.now = START_TIME
        self.events = []
        long_timeouts = {"idle_after": 1e6, "abandon_after": 1e6}
        self.state = create_game(seed, self.now, BalanceConfig(**long_timeouts | tuning), selection)
        for _ in range(people):
            self.send_command(Join())
        for _ in range(computers):
            self.send_command(AddComputer(strength=Strength.MEDIUM))

    def begin_game(self, batch=None):
        """Start the game with `batch` or with synthetic questions, and return this driver."""
        self.send_command(Begin(batch=batch or generate_questions(self.state.selection)))
        return self

    def send_command(self, command):
        """Serialize and reload the state, apply `command` and return the events."""
        state = RULES.state_type.model_validate_json(self.state.model_dump_json())
        state.set_static_data(self.state.get_static_data())
        self.state = state
        events = RULES.apply(state, command, self.now)
        self.events += events
        return events

    def assert_rejected(self, command, reason):
        """Assert that `command` is rejected with `reason` and no change; return its details."""
        before = self.state.model_dump_json(), self.state.get_static_data()
        with pytest.raises(RuleViolationError) as error:
            self.send_command(command)
        assert error.value.reason is reason
        assert (self.state.model_dump_json(), self.state.get_static_data()) == before
        return error.value.details

    def advance_time(self, seconds):
        """Advance the clock by `seconds`, ticking at each deadline; return the events."""
        until, events = self.now + seconds, []
        while self.state.deadline is not None and self.state.deadline <= until:
            self.now = max(self.now, self.state.deadline)
            events += self.send_command(Tick())
        self.now = until
        return events

    def simulate_restart(self, downtime):
        """Skip `downtime` seconds without ticks, send `Recover` and return the events."""
        self.now += downtime
        return self.send_command(Recover())

    def get_view(self, seat=None, language=None):
        """Return the view of `seat`, or of a spectator if it is None."""
        return create_view(self.state, seat, language)

    def get_panel(self, seat):
        """Return the private panel of `seat`."""
        return self.get_view(seat).get_panel()

    def get_charge(self, seat):
        """Return (charge, required charge) for the collective of `seat`."""
        collective = self.get_panel(seat).collective
        return collective.charge, collective.required_charge

    def get_members(self, seat):
        """Return the seats in the collective of `seat`."""
        return self.get_panel(seat).collective.members

    def build_answer_command(self, seat, right=True):
        """Return a correct or wrong `Answer` to the current question of `seat`."""
        panel = self.get_panel(seat)
        return Answer(
            seat=seat,
            question_number=panel.question_number,
            option=choose_option(panel.question, right),
        )

    def answer_questions(self, seat, right=True, times=1, after=3):
        """Answer `times` charge questions, each `after` seconds later; return the events."""
        events = []
        for _ in range(times):
            self.now += after
            events += self.send_command(self.build_answer_command(seat, right))
        return events

    def fill_bar(self, seat):
        """Answer correctly until the collective of `seat` has enough charge to attack."""
        charge, required_charge = self.get_charge(seat)
        return self.answer_questions(seat, times=max(0, required_charge - charge), after=0)

    def attack_seat(self, seat, target):
        """Fill the bar of `seat`, attack `target` and return the duel's ID."""
        self.fill_bar(seat)
        return self.send_command(Attack(seat=seat, target=target))[-1].duel

    def open_duel(self, seat, target):
        """Attack `target`, mark both duelists as ready and return the duel's ID."""
        duel = self.attack_seat(seat, target)
        self.send_command(Ready(seat=seat, duel=duel))
        self.send_command(Ready(seat=target, duel=duel))
        return duel

    def get_arena(self, duel, seat=None):
        """Return the arena of `duel` as `seat` sees it."""
        return self.get_view(seat).find_arena(duel)

    def build_duel_command(self, seat, duel, right=True, kind=Commit):
        """Return a correct or wrong `Commit` or `Suggest` for the open question of `duel`."""
        arena = self.get_arena(duel, seat)
        return kind(
            seat=seat, duel=duel, round=arena.round, option=choose_option(arena.question, right)
        )

    def play_round(self, duel, attacker_right, defender_right):
        """Commit an answer for both duelists, and return the events of the second commit."""
        if self.get_arena(duel).phase is DuelPhase.REVEAL:
            self.advance_time(self.state.tuning.reveal_time)
        arena = self.get_arena(duel)
        self.send_command(self.build_duel_command(arena.attacker.seat, duel, attacker_right))
        return self.send_command(self.build_duel_command(arena.defender.seat, duel, defender_right))

    def play_duel(self, seat, target, win=True):
        """Play a whole duel that `seat` wins if `win`, and return its rounds' events."""
        duel, events = self.open_duel(seat, target), []
        while self.get_arena(duel).winner is None:
            events += self.play_round(duel, win, not win)
        return events

    def collect_charge_questions(self, seat, count, right=True):
        """Answer `count` charge questions for `seat`, and return those questions."""
        presented = []
        for _ in range(count):
            presented.append(self.get_panel(seat).question)
            self.answer_questions(seat, right)
        return presented


def start_game(people=2, computers=0, batch=None, **settings):
    """Return a driver for a started game with `people` and `computers`."""
    return EngineDriver(people, computers, **settings).begin_game(batch)


def start_pack_game(*selected, fallback=(), alone=False, recent_ids=(), **settings):
    """Return a driver for a started game whose pack has the `selected` questions."""
    selection = QuestionFilter(packs=(1,), alone=alone)
    pack_questions = tuple(replace(question, source=Source.PACK) for question in selected)
    batch = QuestionBatch(selected=pack_questions, fallback=fallback, recent_ids=recent_ids)
    return start_game(batch=batch, selection=selection, **settings)
