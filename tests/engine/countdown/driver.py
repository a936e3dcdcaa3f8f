"""A Countdown test driver that serializes the state before each command, like the bot."""

import pytest

from engine.countdown.lifecycle.creation import create_game
from engine.countdown.mechanics.designs import compute_innovation_stats
from engine.countdown.model.commands import (
    CastVote,
    Join,
    OrderSpec,
    Ready,
    RecordActivity,
    SetQueue,
)
from engine.countdown.model.enums import Action, ActionType, Domain, Effect, Vote
from engine.countdown.model.public_state import Innovation, Material
from engine.countdown.model.settings import NamedDescription, Settings
from engine.countdown.model.state import CountdownState
from engine.countdown.model.tuning import BalanceConfig, DomainRates
from engine.countdown.model.turn_report import OrderStatus
from engine.countdown.rules import apply_command
from engine.countdown.views.view import create_view
from engine.game import RuleViolationError, Tick

NOW = 1_800_000_000.0  # 15 January 2027, 08:00 UTC
DOOMSDAY = NamedDescription(name="Meltdown", description="The reactor is failing")
IMPEDIMENT = NamedDescription(name="Great Filter", description="Nothing passes")

# Fixed round values, so that balance changes do not affect the tests' expected results.
TUNING = BalanceConfig(
    step_price=7,
    step_discount=0,
    step_growth=0,
    hasten_reward_percent=15,
    clock_per_p=1,
    clock_per_first_p=0,
    boost_turns=3,
    disrupt_turns=2,
    royalty_percent=0,
    support_percent=0,
    material_research_offset=1,
    use_offset=0,
    step_surcharge=50,
    record_reward_percent=0,
    batch=5,
    batch_price=5,
    batch_price_per_power=2,
    spy_price=10,
    stabilize_price=15,
    stabilize_rise=5,
    spy_copy_percent=0,
    post_human_tier=1,
    magnitude=5,
    tier_size=100,
    procure_percent=200,
    vote_reward_percent=25,
    impediment_per_project=100,
    best_odds=100,
    rates={
        Domain.COM: DomainRates(),
        Domain.ORG: DomainRates(research=50),
        Domain.MIL: DomainRates(utilization=70),
        Domain.EDU: DomainRates(research=50, utilization=70),
        Domain.GOV: DomainRates(research=125, production=125, utilization=70),
        Domain.NET: DomainRates(espionage=25),
        Domain.X: DomainRates(research=125, espionage=60),
    },
)


class EngineDriver:
    """Sends commands to one Countdown game on a virtual clock."""

    def __init__(self, seed=1, **settings):
        self.now = NOW
        self.state = create_game(
            Settings(**{"tuning": TUNING, "ratio": (0, 1)} | settings), seed, NOW
        )

    @property
    def board(self):
        return self.state.board

    def get_project(self, seat=1):
        """Return the public state of the project at `seat`."""
        return self.board.projects[seat]

    def get_private_state(self, seat=1):
        """Return the private state of the project at `seat`."""
        return self.state.private_states[seat]

    def get_view(self, seat=1):
        """Return the view of `seat`, or of a spectator if it is None."""
        return create_view(self.state, seat)

    def send_command(self, command):
        """Serialize and reload the state, apply `command` and return the events."""
        self.state = CountdownState.model_validate_json(self.state.model_dump_json())
        return apply_command(self.state, command, self.now)

    def assert_rejected(self, command, reason, **details):
        """Assert that `command` is rejected with `reason` and `details`, changing nothing."""
        state_json = self.state.model_dump_json()
        with pytest.raises(RuleViolationError) as error:
            self.send_command(command)
        assert error.value.reason == reason
        assert details.items() <= error.value.details.items()
        assert self.state.model_dump_json() == state_json

    def join_game(self, domain=".com", suggestions=(), name=None):
        """Add a person's project, and return its seat."""
        seat = self.state.next_seat
        self.send_command(Join(name=name or f"Team {seat}", domain=domain, suggestions=suggestions))
        return seat

    def tick_at_deadline(self):
        """Advance the clock to the deadline, send `Tick` and return the events."""
        self.now = self.state.deadline
        return self.send_command(Tick())

    def play_turns(self, count=1):
        """Resolve `count` turns with every player active; return the last turn's events."""
        for _ in range(count):
            for private_state in self.state.private_states.values():
                private_state.is_active_this_turn = True
            events = self.tick_at_deadline()
        return events

    def mark_all_ready(self):
        """Send `Ready` for every person, and return the events."""
        return [
            event
            for project in self.board.human_projects
            for event in self.send_command(Ready(seat=project.seat))
        ]

    def record_activity(self, seat):
        """Send `RecordActivity` for `seat`, and return the events."""
        return self.send_command(RecordActivity(seat=seat))

    def set_queue(self, *orders, seat=1):
        """Replace the queue of `seat` with `orders`.

        Each is (action, share), (action, share, times) or a bare action, which gets 100%.
        """
        orders = [
            OrderSpec(order, 100) if isinstance(order, Action) else OrderSpec(*order)
            for order in orders
        ]
        self.send_command(SetQueue(seat=seat, orders=orders))

    def assert_order_rejected(self, action, reason, seat=1, **details):
        """Assert that a queue of only `action` is rejected with `reason` and `details`."""
        self.assert_rejected(
            SetQueue(seat=seat, orders=[OrderSpec(action, 100)]), reason, **details
        )

    def cast_votes(self, proposal, yes=(), no=()):
        """Vote on `proposal` for the seats in `yes` and `no`."""
        for seats, vote in ((yes, Vote.YES), (no, Vote.NO)):
            for seat in seats:
                self.send_command(CastVote(seat=seat, proposal=proposal, vote=vote))

    def set_ratings(self, *ratings, seat=1):
        """Set the first ratings of `seat`. A single value sets all of them."""
        project_ratings = self.get_project(seat).ratings
        project_ratings[: len(ratings) if len(ratings) > 1 else None] = (
            ratings if len(ratings) > 1 else ratings * len(project_ratings)
        )

    def add_material(self, power=1, *traits, known_by=(), stocks=None):
        """Insert a material without research or a vote, and return its ID.

        `known_by` lists the seats that know it, and `stocks` maps seats to amounts.
        """
        self.board.proposals_made += 1
        material_id = self.board.proposals_made
        self.board.materials[material_id] = Material(
            material_id, 1, 0, f"Stuff {material_id}", "", power, traits
        )
        for seat in known_by:
            self.get_project(seat).production[material_id] = 0
        for seat, amount in (stocks or {}).items():
            self.get_private_state(seat).stocks[material_id] = amount
        return material_id

    def add_innovation(self, materials, *effects, creator=1, level=1):
        """Insert an innovation, by default a Breakthrough, and return its ID."""
        self.board.proposals_made += 1
        innovation_id, effects = self.board.proposals_made, effects or (Effect.BREAKTHROUGH,)
        self.board.innovations[innovation_id] = Innovation(
            innovation_id,
            creator,
            self.board.turn - 1,
            (f"Device {innovation_id}"),
            "",
            tuple(materials),
            effects,
            *compute_innovation_stats(self.board, materials, len(effects)),
        )
        self.get_project(creator).levels[innovation_id] = level
        return innovation_id

    def get_order_results(self, seat=1):
        """Return the order results in the last report of `seat`."""
        return self.get_private_state(seat).report.order_results

    def list_entry_params(self, kind, seat=1):
        """Return the params of each entry of type `kind` in the last report of `seat`."""
        return [
            entry.params
            for entry in self.get_private_state(seat).report.entries
            if entry.kind is kind
        ]

    def get_wait_reason(self, index=0, seat=1):
        """Assert that the order at `index` is waiting, and return its violation code."""
        result = self.get_order_results(seat)[index]
        assert result.status is OrderStatus.WAITING
        return result.violation.reason


def start_game(*domains, **settings):
    """Return a driver at turn 1 with one person per domain, by default two .com."""
    domains = domains or (".com", ".com")
    game = EngineDriver(**{"max_people": len(domains)} | settings)
    for domain in domains:
        game.join_game(domain)
    game.tick_at_deadline()
    if not game.board.turn:
        game.tick_at_deadline()
    return game


def build_develop_action(attribute=0):
    """Return the action that develops `attribute`."""
    return Action(ActionType.DEVELOP, attribute)


def build_material_action(kind, material, target=None):
    """Return an action of type `kind` on `material`."""
    return Action(kind, material=material, target=target)


def build_innovation_action(kind, innovation):
    """Return an action of type `kind` on `innovation`."""
    return Action(kind, innovation=innovation)


def build_utilize_action(innovation, attribute=None, target=None):
    """Return the action that utilizes `innovation`."""
    return Action(ActionType.UTILIZE, attribute, innovation=innovation, target=target)


def filter_events(events, event_type):
    """Return the `events` that are instances of `event_type`."""
    return [event for event in events if isinstance(event, event_type)]
