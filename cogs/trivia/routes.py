"""Trivia and duel component routes. Those that concern one game take its ID first."""

from bot.interactions.route import Route

JOIN = Route("trivia.join")
LEAVE = Route("trivia.leave")
CHANGE_COMPUTERS = Route("trivia.computer")
CATEGORIES = Route("trivia.categories")
PACKS = Route("trivia.packs")
DIFFICULTY = Route("trivia.difficulty")
SET_EXCLUSIVE = Route("trivia.alone")
BEGIN = Route("trivia.begin")
REMATCH = Route("trivia.rematch")
START_PRACTICE = Route("trivia.practise")

PLAY = Route("trivia.play")
ANSWER = Route("trivia.answer")
REPORT = Route("trivia.report")
SCORES = Route("trivia.scores")
TAKE_SEAT = Route("trivia.take_seat")

STOP = Route("trivia.stop")
REPLACE = Route("trivia.replace")
MOVE = Route("trivia.move")

REVIEW = Route("review")
"""Shows a player the questions that they missed in a finished game."""
REVIEW_PAGE = Route("review.page")
PROFILE_CATEGORIES = Route("profile.categories")

TARGETS = Route("duel.targets")
ATTACK = Route("duel.attack")
CANCEL_ATTACK = Route("duel.cancel")
ENTER = Route("duel.enter")
COMMIT = Route("duel.commit")
SUGGEST = Route("duel.suggest")
REPORT_IN_DUEL = Route("duel.report")
