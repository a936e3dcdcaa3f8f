"""Component routes of the privacy screens."""

from bot.interactions.route import Route

PRIVACY = Route("privacy")
EXPORT = Route("privacy.export")
CONFIRM_ERASURE = Route("privacy.ask")
ERASE = Route("privacy.erase")
