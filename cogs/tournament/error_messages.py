"""Player-facing messages for the tournament's rule violations."""

from bot.i18n.translation import N_, _
from engine.game import RuleViolationError
from engine.tournament.model.violations import ViolationCode

_TEMPLATES: dict[str, str] = {
    ViolationCode.NIGHT_OVER: N_("This tournament is over. `/tournament list` shows the next."),
    ViolationCode.ALREADY_STARTED: N_("This tournament has already begun."),
    ViolationCode.START_IN_PAST: N_("That start time has passed. Choose a later one."),
    ViolationCode.START_TOO_FAR: N_("A tournament can start at most {days} days from now."),
    ViolationCode.TOO_FEW_PLAYERS: N_("A tournament needs {need} players. Wait for more to join."),
    ViolationCode.WAITING_LIST_FULL: N_("This tournament and its waiting list are full."),
    ViolationCode.NOT_JOINED: N_("You are not in this tournament."),
    ViolationCode.REMOVED: N_("A host removed you from this tournament."),
}


def format_violation(violation: RuleViolationError) -> str:
    """Return the translated message for `violation`."""
    return _(_TEMPLATES[violation.reason]).format(**violation.details)
