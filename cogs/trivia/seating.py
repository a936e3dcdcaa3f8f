"""Seats a person in a lobby, or as a latecomer in a game that is in play."""

from bot.core.errors import UserFacingError
from bot.games.game import CREATOR_SEAT
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.repositories.games import Participant
from cogs.trivia.live_messages.ephemeral_slots import get_duel_panel_slot, get_panel_slot
from engine.trivia.model.commands import Join, ReassignSeat, TakeSeat
from engine.trivia.model.events import Joined, SeatTaken
from engine.trivia.model.state import TriviaState


def seat_participant(transaction: GameTransaction[TriviaState], participant: Participant) -> None:
    """Give `participant` a lobby seat; raise `UserFacingError` if they already have one."""
    if transaction.game.find_seat(participant.user_id) is not None:
        raise UserFacingError(_("You already have a seat in this game."))
    (joined_event,) = transaction.apply_command(Join(language=participant.language))
    assert isinstance(joined_event, Joined)
    transaction.assign_seat(joined_event.seat, participant)


def seat_latecomer(
    transaction: GameTransaction[TriviaState],
    ctx: InteractionContext,
    command_type: type[TakeSeat | ReassignSeat] = TakeSeat,
) -> None:
    """Give the user an open seat, unless they have one; refuse a user who was unseated."""
    game = transaction.game
    if game.find_seat(ctx.user_id) is not None:
        return
    if any(
        seat < CREATOR_SEAT and participant.user_id == ctx.user_id
        for seat, participant in game.participants.items()
    ):
        raise UserFacingError(_("You were removed from this game. You can join the next one."))
    event = transaction.apply_command(command_type(language=ctx.language))[0]
    assert isinstance(event, SeatTaken)
    if unseated_participant := game.participants.get(event.seat):
        # Keep the previous player on record, so that they cannot return as a latecomer.
        transaction.assign_seat(min(CREATOR_SEAT, *game.participants) - 1, unseated_participant)
        game.live_messages.pop(get_panel_slot(event.seat), None)
        for duel in game.state.duels:
            game.live_messages.pop(get_duel_panel_slot(duel.id, event.seat), None)
    transaction.assign_seat(event.seat, ctx.participant)
