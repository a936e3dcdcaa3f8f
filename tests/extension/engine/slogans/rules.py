"""The sample game's state, commands and rules."""

from pydantic import Field

from engine.game import Command, ErasePlayer, GameState, Rules, RuleViolationError, Stop

SEAT_COUNT = 2


class SloganState(GameState):
    """The slogans by seat. The game ends when every seat has one."""

    slogans: list[str] = Field(default_factory=list)
    is_stopped: bool = False

    @property
    def deadline(self):
        return None

    @property
    def is_over(self):
        return self.is_stopped or len(self.slogans) == SEAT_COUNT


class Submit(Command):
    """Take the next seat with the slogan `text`."""

    text: str


def apply_command(state, command, now):
    """Apply `command` to `state`. The game has no events."""
    match command:
        case Submit(text=text):
            if state.is_over:
                raise RuleViolationError("game_over")
            state.slogans.append(text)
        case ErasePlayer(seat=seat) if seat >= 0:
            state.slogans[seat] = ""
        case Stop():
            state.is_stopped = True
    return []


RULES = Rules("slogans", SloganState, apply_command)
