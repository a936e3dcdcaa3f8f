"""Exceptions that abort a command, an interaction handler or a job."""

from bot.i18n.translation import _


class OperatorError(Exception):
    """Exits the CLI with this message and a non-zero status, without a traceback."""


class JobDeferredError(Exception):
    """Aborts an outbox job's handler, which runs again later. It does not count as a failure."""


class UserFacingError(Exception):
    """Aborts an interaction handler and shows this translated message to the user."""


class GameNotFoundError(UserFacingError):
    """The game does not exist, or the user cannot access it."""

    def __init__(self) -> None:
        super().__init__(_("That game no longer exists."))


class StaleComponentError(UserFacingError):
    """The interaction names an unknown component, or carries an invalid value."""

    def __init__(self) -> None:
        super().__init__(_("That control is out of date. Open the screen again."))
