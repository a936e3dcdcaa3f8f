"""Component routes of the profile and leaderboard screens."""

from bot.interactions.route import Route

PROFILE = Route("profile")
LEADERBOARD = Route("leaderboard")
OWN_RANK = Route("leaderboard.own")
GAME_LEADERBOARD = Route("leaderboard.game")
"""A page of a past month, or of a leaderboard that a game computes itself."""
SELECT_LEADERBOARD = Route("leaderboard.select")
POST_LEADERBOARD = Route("leaderboard.post")
EXPORT_LEADERBOARD = Route("leaderboard.export")
