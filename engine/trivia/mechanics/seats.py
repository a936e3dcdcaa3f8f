"""Control of seats: leaving, autoplay, returning and joining late."""

from engine.game import ErasePlayer, Event, RuleViolationError
from engine.strength import Strength
from engine.trivia.mechanics.game_over import end_game
from engine.trivia.mechanics.lobby import remove_seat
from engine.trivia.model.commands import HandOver, Leave, RecordActivity, SetLanguage, TakeSeat
from engine.trivia.model.events import ControlChanged, LanguageChanged, SeatTaken
from engine.trivia.model.state import HUMAN_CONTROLS, Control, EndReason, Phase, Seat, TriviaState
from engine.trivia.model.violations import ViolationCode


def get_human_seat(state: TriviaState, number: int) -> Seat:
    """Return seat `number`; raise `RuleViolationError` unless a person still owns it."""
    seat = state.get_seat(number)
    if seat.control not in HUMAN_CONTROLS:
        raise RuleViolationError(ViolationCode.SEAT_LOST)
    return seat


def record_activity(state: TriviaState, seat: Seat, now: float) -> list[Event]:
    """Mark the player of `seat` as active at `now`, and return control to that player."""
    seat.active_at = state.active_at = now
    return set_control(seat, Control.PERSON)


def set_control(seat: Seat, control: Control) -> list[Event]:
    """Set who controls `seat`, canceling any scheduled computer move if that changes."""
    if seat.control is control:
        return []
    seat.control = control
    seat.moves_at = None
    return [ControlChanged(seat=seat.number, control=control)]


def refresh_language(
    state: TriviaState, seat: Seat, command: RecordActivity, now: float, by_computer: bool
) -> list[Event]:
    """Handle `RecordActivity` by updating the seat's language, if the command has one."""
    return _change_language(seat, command.language or seat.language)


def set_language(state: TriviaState, command: SetLanguage, now: float) -> list[Event]:
    """Set the question language of a person's seat."""
    return _change_language(get_human_seat(state, command.seat), command.language)


def leave_game(state: TriviaState, command: Leave, now: float) -> list[Event]:
    """Remove the seat from the lobby or, during play, enable autoplay for it."""
    return _vacate_seat(state, get_human_seat(state, command.seat), Control.AUTOPLAY)


def hand_over_seat(state: TriviaState, command: HandOver, now: float) -> list[Event]:
    """Remove the seat from the lobby or, during play, give it to the computer permanently."""
    return _vacate_seat(state, get_human_seat(state, command.seat), Control.HANDED_OVER)


def list_open_seats(state: TriviaState) -> list[Seat]:
    """Return the seats that a latecomer may take, in order of preference.

    Duelists are last. Otherwise a lone model is first, then a member, then the leader of the
    smallest collective, so that nobody joins just to become Founder.
    """

    def get_sort_key(seat: Seat) -> tuple[bool, bool, int]:
        """Order seats outside a duel first, then lone models, then by collective size."""
        model_count = len(state.list_members(seat.number))
        return state.find_seat_duel(seat.number) is not None, model_count != 1, model_count

    open_controls = (Control.COMPUTER, Control.HANDED_OVER)
    return sorted((seat for seat in state.seats if seat.control in open_controls), key=get_sort_key)


def take_seat(state: TriviaState, command: TakeSeat, now: float) -> list[Event]:
    """Give an open seat to a latecomer, with its collective but without its previous counts."""
    seat = next(
        (seat for seat in list_open_seats(state) if command.seat in (None, seat.number)), None
    )
    if seat is None:
        raise RuleViolationError(ViolationCode.NO_OPEN_SEAT)
    seat.answers = seat.suggestions = seat.duels = seat.contribution = (0, 0)
    seat.duel_points = seat.cooldown_level = seat.cooldown_until = 0
    seat.recent_answers, seat.last_answer = (), None
    seat.strength, seat.language = Strength.MEDIUM, command.language
    state.lapsed_attacks.pop(seat.number, None)
    return [SeatTaken(seat=seat.number), *record_activity(state, seat, now)]


def erase_player(state: TriviaState, command: ErasePlayer, now: float) -> list[Event]:
    """Reset the seat's language and remove its player permanently.

    This never raises, because an erasure must not depend on the state of a game.
    """
    seat = state.find_seat(command.seat)
    if seat is None or seat.control is Control.COMPUTER:
        return []
    seat.language = "en"
    return _vacate_seat(state, seat, Control.HANDED_OVER)


def _vacate_seat(state: TriviaState, seat: Seat, control: Control) -> list[Event]:
    """Remove a lobby seat, or set its `control` and abandon a game that lacks a needed person."""
    if state.phase is Phase.LOBBY:
        return remove_seat(state, seat)
    events = set_control(seat, control)
    has_person = any(other.control in HUMAN_CONTROLS for other in state.seats)
    if state.tuning.needs_person and not has_person and not state.is_over:
        events += end_game(state, EndReason.ABANDONED)
    return events


def _change_language(seat: Seat, language: str) -> list[Event]:
    """Set the seat's `language`, and return an event if that changed it."""
    if language == seat.language:
        return []
    seat.language = language
    return [LanguageChanged(seat=seat.number, language=language)]
