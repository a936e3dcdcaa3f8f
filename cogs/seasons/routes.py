"""Component routes of seasons. Their first argument is the season's number in its guild."""

from bot.interactions.route import Route

SHOW = Route("season")
OPEN_MODAL = Route("season.edit")
"""A number after the newest season's creates one."""
SUBMIT_MODAL = Route("season.edit.submit")
SHOW_ROLE = Route("season.role")
SELECT_ROLE = Route("season.role.select")
SET_ROLE_MODE = Route("season.role.mode")
CONFIRM_END = Route("season.end")
END = Route("season.end.yes")
DELETE = Route("season.delete.yes")
