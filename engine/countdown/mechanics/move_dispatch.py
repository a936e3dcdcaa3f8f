"""Dispatch of main-phase commands, for both people and computer projects."""

from collections.abc import Callable
from typing import Any

from engine.countdown.mechanics import action_queue, clauses, licenses, offers, undo, vetting
from engine.countdown.model import commands
from engine.countdown.model.private_state import ProjectContext
from engine.countdown.model.state import CountdownState
from engine.game import Event

type _PrivateHandler = Callable[[ProjectContext, Any], None]

_EDIT_HANDLERS: dict[type[commands.PlayerCommand], _PrivateHandler] = {
    commands.SetQueue: action_queue.set_queue,
    commands.AddOrder: action_queue.add_order,
    commands.StartResearch: action_queue.start_research,
    commands.RemoveOrder: action_queue.remove_order,
    commands.MoveOrder: action_queue.move_order,
    commands.SetShare: action_queue.set_share,
    commands.SetShares: action_queue.set_shares,
    commands.SetTimes: action_queue.set_times,
    commands.AbandonResearch: action_queue.abandon_research,
    commands.RetargetOrder: action_queue.retarget_order,
}
_PRIVATE_HANDLERS: dict[type[commands.PlayerCommand], _PrivateHandler] = {
    commands.UndoEdit: undo.undo_edit,
    commands.CastVote: vetting.cast_vote,
}
_MULTI_PROJECT_HANDLERS: dict[
    type[commands.PlayerCommand], Callable[[CountdownState, Any], list[Event]]
] = {
    commands.Divulge: action_queue.divulge_research,
    commands.OfferDeal: clauses.make_offer,
    commands.OfferPact: clauses.make_offer,
    commands.OfferLicense: clauses.make_offer,
    commands.Accept: clauses.accept_offer,
    commands.Decline: clauses.decline_offer,
    commands.EndOffer: offers.end_offer,
    commands.CancelLicense: licenses.cancel_license,
    commands.Revoke: licenses.revoke_license,
}


def apply_player_command(state: CountdownState, command: commands.PlayerCommand) -> list[Event]:
    """Dispatch the main-phase `command` to its handler, and return the events."""
    if handler := _EDIT_HANDLERS.get(type(command)):
        with undo.record_edit(context := state.get_project_context(command.seat)):
            handler(context, command)
        return []
    if handler := _PRIVATE_HANDLERS.get(type(command)):
        handler(state.get_project_context(command.seat), command)
        return []
    return _MULTI_PROJECT_HANDLERS[type(command)](state, command)
