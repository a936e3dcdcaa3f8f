"""Random commands for property tests: many are invalid, but games still progress."""

from random import Random

from engine.countdown.computer.planner import suggest_plan
from engine.countdown.mechanics.action_validation import get_required_fields
from engine.countdown.mechanics.proposed_materials import list_material_ids
from engine.countdown.model import commands
from engine.countdown.model.contracts import Terms
from engine.countdown.model.enums import (
    LOWEST_ATTRIBUTE,
    Action,
    ActionType,
    DealKind,
    Domain,
    Effect,
    InnovationDesign,
    MaterialDesign,
    Trait,
    Vote,
)
from engine.countdown.rules import apply_command
from engine.game import RuleViolationError, Tick
from tests.engine.countdown.driver import DOOMSDAY, IMPEDIMENT, TUNING, EngineDriver

TURN_COUNT, COMMANDS_PER_TURN = 8, 50
DOMAINS = dict(zip("ABCDEFG", Domain, strict=True))


def create_populated_game(seed, join_order="ABCDEFG"):
    """Return a mid-game driver with one project per domain, each named by a letter."""
    tuning = TUNING.model_copy(update={"best_odds": 90})
    challenges = {"doomsday": DOOMSDAY, "impediment": IMPEDIMENT} if seed % 2 else {}
    game = EngineDriver(seed, max_people=len(join_order), tuning=tuning, **challenges)
    for name in join_order:
        game.join_game(DOMAINS[name], name=name, suggestions=[f"Idea {name}", "Shared"])
    game.tick_at_deadline()
    seats, rng = list_seats_by_name(game), Random(seed)
    for seat in seats:
        game.set_ratings(*(rng.randint(2, 8) for _ in range(9)), seat=seat)
    for trait in (Trait.POTENT, Trait.UNSTABLE, Trait.SELF_REPRODUCING):
        stocks = {seat: rng.randint(1, 30) for seat in seats}
        material = game.add_material(rng.randint(1, 3), trait, stocks=stocks)
        game.board.materials[material].creator = seats[0]
        for seat in rng.sample(seats, 4):
            game.get_project(seat).production[material] = 2
    for seat, effect in zip(seats, Effect, strict=True):
        game.add_innovation([rng.randint(1, 3)], effect, creator=seat, level=2)
    return game


def list_seats_by_name(game):
    """Return the game's seats, sorted by project name."""
    return sorted(game.board.projects, key=lambda seat: game.get_project(seat).name)


class CommandGenerator:
    """Generates random commands. It picks projects by name, independent of seat numbers."""

    def __init__(self, game, seed):
        self.game, self.rng = game, Random(seed)

    def choose_option(self, options):
        """Return a random one of `options`, or occasionally the invalid ID 99."""
        options = list(options)
        return self.rng.choice(options) if options and self.rng.random() < 0.97 else 99

    def choose_seat(self):
        """Return a random seat, which is occasionally invalid."""
        return self.choose_option(list_seats_by_name(self.game))

    def generate_materials(self):
        """Return a random amount of one material, or an empty dict."""
        material = self.choose_option(list(self.game.board.materials)[:4])
        return {material: self.rng.randint(0, 8)} if self.rng.random() < 0.8 else {}

    def generate_action(self, seat, kind=None):
        """Return a random action for `seat` with the fields that its type requires."""
        board, private_state = self.game.board, self.game.get_private_state(seat)
        values = {
            "attribute": self.choose_option([*range(9), LOWEST_ATTRIBUTE, LOWEST_ATTRIBUTE]),
            "material": self.choose_option(list_material_ids(board)),
            "innovation": self.choose_option(board.innovations),
            "target": self.choose_seat(),
        }
        if private_state.research and self.rng.random() < 0.1:
            return self.rng.choice(private_state.research).action
        kind = kind or self.rng.choice(
            [*ActionType, ActionType.UTILIZE, ActionType.UTILIZE, ActionType.STEAL]
        )
        fields = get_required_fields(board, Action(kind, innovation=values["innovation"]))
        return Action(kind, **{name: values[name] for name in fields})

    def generate_design(self, seat):
        """Return a random material or innovation design for `seat`."""
        rng, name = (
            self.rng,
            f"Secret {self.game.get_project(seat).name}{self.rng.random():.6f}",
        )
        if rng.random() < 0.5:
            traits = tuple(rng.sample(list(Trait), rng.choice([0, 2])))
            return MaterialDesign(name, "", rng.randint(0, 9), traits)
        effects = tuple(rng.sample(list(Effect), rng.randint(1, 2)))
        return InnovationDesign(
            name, "", (self.choose_option(list_material_ids(self.game.board)),), effects
        )

    def generate_terms(self):
        """Return random license terms."""
        rng = self.rng
        attributes = {rng.randrange(9): 1} if rng.random() < 0.5 else {}
        turns = rng.choice([None, 1, 3])
        return Terms(
            self.generate_materials(), attributes, rng.random() < 0.5, turns, rng.random() < 0.3
        )

    def generate_command(self):
        """Return a random main-phase command from a random seat."""
        rng, board = self.rng, self.game.board
        seat = rng.choice(list_seats_by_name(self.game))
        view = self.game.get_view(seat)
        queued_actions = [action.action for action in view.own_context.private_state.queue] or [
            Action(ActionType.GUARD)
        ]
        action, share = rng.choice(queued_actions), rng.randint(0, 101)
        offer = self.choose_option(
            open_offer.id for open_offer in (*view.offers, *view.license_offers)
        )
        license_id = self.choose_option(active_license.id for active_license in view.licenses)
        own_innovation = self.choose_option(
            innovation_id
            for innovation_id, innovation in board.innovations.items()
            if innovation.creator == seat
        )
        kind, to = rng.choice(list(DealKind)), rng.choice([None, self.choose_seat()])
        take = {} if kind is DealKind.GIFT else self.generate_materials()
        deal = {
            "kind": kind,
            "to": self.choose_seat(),
            "give": self.generate_materials(),
            "take": take,
        }
        vote = {"proposal": self.choose_option(board.proposals), "vote": rng.choice(list(Vote))}
        if rng.random() < 0.03:
            return suggest_plan(view)
        command_type, fields = rng.choice(
            [
                *[(commands.AddOrder, {"action": self.generate_action(seat)})] * 4,
                (commands.StartResearch, {"design": self.generate_design(seat), "share": share}),
                (commands.RemoveOrder, {"action": action}),
                (commands.SetShare, {"action": action, "share": share}),
                (commands.MoveOrder, {"action": action, "position": share % 4}),
                (commands.SetTimes, {"action": action, "times": share % 3}),
                (
                    commands.RetargetOrder,
                    {"action": action, "new_action": self.generate_action(seat, action.kind)},
                ),
                (commands.UndoEdit, {"edit": view.own_context.private_state.edit_count}),
                (commands.AbandonResearch, {"action": action}),
                (commands.Divulge, {"to": to, "action": action}),
                (commands.CastVote, vote),
                (commands.OfferDeal, deal | {"due": board.turn + share % 4}),
                (
                    commands.OfferLicense,
                    {"innovation": own_innovation, "terms": self.generate_terms(), "to": to},
                ),
                *[(commands.Accept, {"offer": offer})] * 3,
                (rng.choice([commands.Decline, commands.EndOffer]), {"offer": offer}),
                (commands.CancelLicense, {"license_id": license_id}),
                (commands.Revoke, {"license_id": license_id, "refund": share}),
            ]
        )
        return command_type(seat=seat, **fields)


def generate_commands(game, seed):
    """Yield random commands for the current state, with a `Tick` after each turn's."""
    generator = CommandGenerator(game, seed)
    for _ in range(TURN_COUNT):
        for _ in range(COMMANDS_PER_TURN):
            yield generator.generate_command()
        game.now = game.state.deadline
        yield Tick()
        if game.state.is_over:
            return


def try_command(state, command, now):
    try:
        return apply_command(state, command, now)
    except RuleViolationError as error:
        return error.reason, error.details
