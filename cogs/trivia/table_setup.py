"""The players and settings with which a trivia game is created, and those of a rematch."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.games.transaction import GameTransaction
from bot.repositories.games import Participant
from cogs.trivia.game_type import TriviaGame
from cogs.trivia.seating import seat_participant
from engine.strength import Strength
from engine.trivia.model.commands import AddComputer
from engine.trivia.model.question import QuestionFilter
from engine.trivia.model.state import Control, TriviaState
from engine.trivia.views.view import create_view


@dataclass(frozen=True, kw_only=True)
class TableSetup:
    """A new game's initial seats and settings. A setting of None uses the guild's default."""

    participants: Sequence[Participant] = ()
    computer_strengths: Sequence[Strength] = ()
    question_filter: QuestionFilter | None = None
    duel_seconds: float | None = None
    is_own_rematch: bool = False
    """Whether the creator played the previous game, and so needs no host role."""

    def seat_players(self, transaction: GameTransaction[TriviaState]) -> None:
        """Seat `participants` in order, and then the computer players."""
        for participant in self.participants:
            seat_participant(transaction, participant)
        for strength in self.computer_strengths:
            transaction.apply_command(AddComputer(strength=strength))


def build_rematch_setup(game: TriviaGame, creator: Participant, now: float) -> TableSetup:
    """Return the settings and rivals of the finished `game`, with `creator` first if they played.

    The other people are included only if they played to the end, and the game ended within one
    lobby timeout of `now`. Otherwise an old button would seat people who have gone.
    """
    view = create_view(game.state)
    players, creator_seat = view.list_players(), game.find_seat(creator.user_id)
    is_own_rematch = any(
        player.seat == creator_seat and player.control is not Control.HANDED_OVER
        for player in players
    )
    is_recent = now - game.state.ran_at <= view.tuning.lobby_time
    rivals = [
        game.participants[player.seat]._replace(language=player.language)
        for player in players
        if is_recent and player.control is Control.PERSON and player.seat != creator_seat
    ]
    return TableSetup(
        participants=[creator, *rivals] if is_own_rematch else rivals,
        computer_strengths=[
            player.strength for player in players if player.control is Control.COMPUTER
        ],
        question_filter=view.selection,
        duel_seconds=view.tuning.duel_time,
        is_own_rematch=is_own_rematch,
    )
