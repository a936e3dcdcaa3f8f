"""Simulated people, who send only the commands that the screens recommend."""

from collections.abc import Container

from engine.countdown.computer.advice import advise_offers, advise_votes
from engine.countdown.computer.planner import suggest_plan
from engine.countdown.model.commands import Accept, CastVote, Decline, TakeBack
from engine.countdown.model.enums import Control
from engine.countdown.model.limits import MAX_TURNS
from engine.countdown.model.state import CountdownState
from engine.countdown.model.violations import ViolationCode
from engine.countdown.rules import apply_command
from engine.countdown.simulation.strategy_names import StrategyName
from engine.countdown.views.view import create_view, get_pending_actions
from engine.game import Event, RuleViolationError

ABSENT_TURNS: dict[StrategyName | None, Container[int]] = {
    StrategyName.SUGGEST: (),
    StrategyName.HOLIDAY: range(12, 19),
    StrategyName.QUITTER: range(6, MAX_TURNS + 1),
}
"""The turns in which each simulated person is inactive, without handing the project over."""


def follow_advice(state: CountdownState, seat: int, now: float) -> list[Event]:
    """Answer offers and cast votes as advised, and queue the suggested plan; return the events.

    If the computer controls `seat`, the player takes it back first.
    """
    events = []
    if state.board.projects[seat].control is not Control.PERSON:
        events += apply_command(state, TakeBack(seat=seat), now)
    events += _answer_offers(state, seat, now)
    view = create_view(state, seat)
    if pending_proposals := get_pending_actions(view).votes:
        advice_by_proposal = advise_votes(view)
        for proposal in pending_proposals:
            command = CastVote(seat=seat, proposal=proposal, vote=advice_by_proposal[proposal].vote)
            events += apply_command(state, command, now)
    return events + apply_command(state, suggest_plan(create_view(state, seat)), now)


def _answer_offers(state: CountdownState, seat: int, now: float) -> list[Event]:
    """Accept advised offers one at a time, as the advice changes after each; decline the rest."""
    events, attempted_offers = [], set[int]()
    while advised_offers := [
        offer
        for offer, advice in advise_offers(create_view(state, seat)).items()
        if advice.should_accept and offer not in attempted_offers
    ]:
        attempted_offers.add(advised_offers[0])
        try:
            events += apply_command(state, Accept(seat=seat, offer=advised_offers[0]), now)
        except RuleViolationError as error:
            # Advice cannot see the other side's stocks.
            if error.reason is not ViolationCode.OTHER_CANNOT_SETTLE:
                raise
    for offer in create_view(state, seat).incoming_offers:
        events += apply_command(state, Decline(seat=seat, offer=offer.id), now)
    return events
