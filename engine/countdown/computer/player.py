"""Commands of computer projects, issued immediately before a turn resolves."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress

from engine.countdown.computer.deals import offer_deals, respond_to_deals
from engine.countdown.computer.economy import ValuationModel
from engine.countdown.computer.licensing import offer_licenses, respond_to_licenses
from engine.countdown.computer.planner import plan_turn
from engine.countdown.computer.responses import decline_unevaluated_licenses, review_responses
from engine.countdown.computer.standings_model import StandingsEstimate
from engine.countdown.computer.strategy import Strategy
from engine.countdown.computer.voting import generate_votes
from engine.countdown.mechanics.move_dispatch import apply_player_command
from engine.countdown.model.commands import Accept, PlayerCommand, Revoke, SetQueue
from engine.countdown.model.state import CountdownState
from engine.countdown.views.view import create_view
from engine.game import Event, RuleViolationError

Negotiator = Callable[[ValuationModel], Iterable[PlayerCommand]]


def generate_negotiation_commands(valuation: ValuationModel) -> Iterator[PlayerCommand]:
    """Yield the project's votes, license responses, deal offers and license offers."""
    yield from generate_votes(valuation)
    if valuation.strategy.horizon and valuation.strategy.makes_deals:
        yield from respond_to_licenses(valuation)
        yield from offer_deals(valuation)
        yield from offer_licenses(valuation)
    else:
        yield from decline_unevaluated_licenses(valuation)


def play_computer_seats(
    state: CountdownState,
    strategies: Mapping[int, Strategy],
    negotiators: Mapping[int, Negotiator] | None = None,
) -> list[Event]:
    """Vote, negotiate and set the queue for each seat in `strategies`; return the events.

    Planning comes last, because a deal changes both sides' resources. `negotiators` overrides
    `generate_negotiation_commands` by seat.
    """
    standings, all_events = StandingsEstimate(state.board), list[Event]()
    valuations: dict[int, ValuationModel] = {}
    changed_seats: set[int | None] = set()

    def send_commands(valuation: ValuationModel, commands: Iterable[PlayerCommand]) -> None:
        """Review and apply `commands`, collecting their events and the changed seats."""
        for command in review_responses(valuation, commands):
            events = _try_command(state, command)
            all_events.extend(events)
            if isinstance(command, Accept | Revoke):
                changed_seats.update(
                    (command.seat, *(getattr(event, "to", None) for event in events))
                )

    for seat, strategy in strategies.items():
        valuations[seat] = ValuationModel(create_view(state, seat), strategy, standings)
        send_commands(
            valuations[seat],
            (negotiators or {}).get(seat, generate_negotiation_commands)(valuations[seat]),
        )
    for seat, valuation in valuations.items():
        if valuation.strategy.makes_deals and any(offer.to == seat for offer in state.offers):
            valuation.view = create_view(state, seat)
            send_commands(valuation, respond_to_deals(valuation))
    for seat, valuation in valuations.items():
        if (
            seat in changed_seats
            or valuation.context.licensed_levels != state.get_project_context(seat).licensed_levels
        ):
            valuation = ValuationModel(create_view(state, seat), strategies[seat], standings)
        _try_command(state, SetQueue(seat=seat, orders=plan_turn(valuation)))
    return all_events


def _try_command(state: CountdownState, command: PlayerCommand) -> list[Event]:
    """Apply `command` and return its events, or an empty list if it violates a rule."""
    # The other side may no longer have what it offered. A rejected command must not block the turn.
    with suppress(RuleViolationError):
        return apply_player_command(state, command)
    return []
