"""Tournament component routes. Those that concern one night take its game ID first."""

from enum import StrEnum

from bot.interactions.route import Route

DRAFT_ID = 0
"""The game ID that stands for the user's unsaved setup."""


class SettingsSection(StrEnum):
    """The group of settings that one modal edits."""

    SCHEDULE = "schedule"
    ROUNDS = "rounds"
    QUESTIONS = "questions"


CREATE = Route("tournament.create")
EDIT = Route("tournament.edit")
SUBMIT_EDIT = Route("tournament.submit")

LIST = Route("tournament.list")
JOIN = Route("tournament.join")
LEAVE = Route("tournament.leave")
FIND_TABLE = Route("tournament.table")
STANDINGS = Route("tournament.standings")
STANDINGS_PAGE = Route("tournament.page")

START = Route("tournament.start")
MANAGE = Route("tournament.manage")
POSTPONE = Route("tournament.postpone")
END = Route("tournament.end")
REMOVE = Route("tournament.remove")
