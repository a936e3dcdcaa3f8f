"""Component routes of the daily quiz."""

from bot.interactions.route import Route

OPEN = Route("daily.open")
"""Today's introduction, or the user's attempt. It starts no timer."""
START = Route("daily.start")
NEXT = Route("daily.next")
ANSWER = Route("daily.answer")
RESULT = Route("daily.result")
REVIEW = Route("daily.review")
REPORT = Route("daily.report")
SHARE = Route("daily.share")
OPEN_POST_MODAL = Route("daily.post")
SUBMIT_POST_MODAL = Route("daily.post.submit")
