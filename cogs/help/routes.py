"""Component routes of the help screens."""

from bot.interactions.route import Route

HELP = Route("help")
"""Opens a topic, such as `trivia` or `countdown`, in an ephemeral message."""
PAGE = Route("help.lesson")
CONTENTS = Route("help.contents")
