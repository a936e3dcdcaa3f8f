"""Player-facing messages for the trivia game's rule violations."""

from discord import ChannelType

from bot.i18n.translation import N_, _
from bot.interactions.permissions import get_required_permissions
from bot.ui.markdown import format_relative_time
from cogs.trivia.game_type import PauseReason, TriviaGame, format_seat_name, quote_public_buttons
from engine.game import RuleViolationError
from engine.trivia.model.violations import ViolationCode

_VIOLATION_TEMPLATES: dict[str, str] = {
    ViolationCode.GAME_OVER: N_("This game is over."),
    ViolationCode.NOT_BEGUN: N_("This game has not begun yet."),
    ViolationCode.ALREADY_BEGUN: N_("This game has already begun."),
    ViolationCode.GAME_FULL: N_("All {limit} seats are taken."),
    ViolationCode.TOO_FEW_SEATS: N_(
        "A game needs {need} players. Wait for a friend, or add a computer."
    ),
    ViolationCode.NO_PERSON: N_("At least one person must play. Press **Join** first."),
    ViolationCode.NO_COMPUTER: N_("There is no computer player to remove."),
    ViolationCode.TOO_FEW_QUESTIONS: N_(
        "A game needs at least {need} questions, and this selection has {have}. Choose more."
    ),
    ViolationCode.NO_DUEL_QUESTIONS: N_(
        "Duels need questions with {options} options, and this selection has none. Choose more."
    ),
    ViolationCode.NO_SUCH_SEAT: N_("That seat is not in this game."),
    ViolationCode.SEAT_LOST: N_("The computer plays that seat for the rest of this game."),
    ViolationCode.NO_OPEN_SEAT: N_("No computer has a seat to give up in this game."),
    ViolationCode.STALE: N_("That question is already closed."),
    ViolationCode.NO_SUCH_OPTION: N_("That is not one of the options."),
    ViolationCode.COOLING_DOWN: N_("Too many misses for a shared bar. Answer again {until}."),
    ViolationCode.IN_DUEL: N_("You are in a duel. Your questions wait until it ends."),
    ViolationCode.NOT_LEADER: N_("Only your leader, {leader}, can attack."),
    ViolationCode.NOT_ENOUGH_CHARGE: N_("You need {need} charge and have {have}."),
    ViolationCode.NO_SUCH_TARGET: N_(
        "Nobody of that name plays here. Pick a target from the list."
    ),
    ViolationCode.OWN_COLLECTIVE: N_(
        "{target} is on your side. Pick a model outside your collective."
    ),
    ViolationCode.TIME_UP: N_("Time is up. Running duels finish."),
    ViolationCode.NO_QUEUED_ATTACK: N_("You have no attack waiting."),
    ViolationCode.NOT_DUELIST: N_("Only the two duellists answer in a duel."),
    ViolationCode.ALREADY_COMMITTED: N_("Your answer is in, and final."),
    ViolationCode.NOT_IN_SWARM: N_("Only the swarm of a duelling leader can suggest."),
    ViolationCode.LEADER_COMMITTED: N_("Your leader has already answered."),
}
_CHANNEL_TYPE_BY_PAUSE_REASON: dict[str, ChannelType] = {
    PauseReason.FORBIDDEN_IN_THREAD: ChannelType.public_thread,
    PauseReason.FORBIDDEN_IN_VOICE: ChannelType.voice,
}


def format_violation(violation: RuleViolationError, game: TriviaGame) -> str:
    """Return the translated message for `violation`, with seats replaced by names."""
    details = dict(violation.details)
    if violation.reason == ViolationCode.PAUSED:
        return quote_public_buttons(game, format_pause_reason(details["why"]))
    for key in details.keys() & {"leader", "target"}:
        details[key] = format_seat_name(game, details[key])
    if "until" in details:
        details["until"] = format_relative_time(details["until"] + 1)
    return quote_public_buttons(game, _(_VIOLATION_TEMPLATES[violation.reason])).format(**details)


def format_pause_reason(pause_reason: str) -> str:
    """Return the message that says why the game is paused and how to resume it."""
    if pause_reason == PauseReason.CHANNEL_GONE:
        return "⏸️ " + _(
            "Paused: the channel is gone. A moderator can bring the game back with `/trivia move`."
        )
    if pause_reason == PauseReason.NOT_IN_THREAD:
        return "⏸️ " + _(
            "Paused: I was removed from the game's private thread. Mention me there to add me "
            "again, or use `/trivia move` in another channel."
        )
    channel_type = _CHANNEL_TYPE_BY_PAUSE_REASON.get(pause_reason, ChannelType.text)
    return "⏸️ " + _(
        "Paused: I cannot post in the game's channel. Give me these permissions there: {names}. "
        "Then press **Play** on the board, or use `/trivia move` in another channel."
    ).format(names=", ".join(map(_, get_required_permissions(channel_type.value).values())))
