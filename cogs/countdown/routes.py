"""Countdown's component routes. From `JOIN` on, the first argument is the game ID."""

from enum import StrEnum

from bot.core.errors import StaleComponentError
from bot.interactions.route import Route, parse_argument
from engine.countdown.model.enums import Action, ActionType

START_PRACTICE = Route("countdown.practise")
"""Starts a solo practice game, or reopens the existing one."""
SETUP = Route("countdown.setup")
SELECT_PRESET = Route("countdown.preset")
OPEN_OPTIONS_MODAL = Route("countdown.ask-options")
SUBMIT_OPTIONS_MODAL = Route("countdown.set-options")
SET_AUTO_HANDOVER = Route("countdown.auto-handover")
CREATE = Route("countdown.create")
PAST_ATTRIBUTES = Route("countdown.past")
GUILD_GAMES = Route("countdown.games")
USER_GAMES = Route("countdown.my-games")
FINISHED_GAMES = Route("countdown.finished-games")
MANAGED_GAMES = Route("countdown.managed-games")
SUBSCRIBE = Route("countdown.subscribe")
STOP_DMS = Route("countdown.stop-dms")
SHOW_ATTRIBUTE_HISTORY = Route("countdown.attribute-history")
REMOVE_PAST_ATTRIBUTE = Route("countdown.remove-past-attribute")

JOIN = Route("countdown.join")
OPEN_JOIN_MODAL = Route("countdown.ask-name")
SUBMIT_JOIN_MODAL = Route("countdown.enrol")
LEAVE = Route("countdown.leave")
OPEN_SUGGESTIONS_MODAL = Route("countdown.ask-suggestions")
SUBMIT_SUGGESTIONS_MODAL = Route("countdown.suggest")
CAST_BALLOT = Route("countdown.ballot")

SHOW_TAB = Route("countdown.open")
SELECT_MENU_ITEM = Route("countdown.go")
SHOW_PROJECT = Route("countdown.project")
READY = Route("countdown.ready")
SET_AUTOPLAY = Route("countdown.mind")
VOTE = Route("countdown.vote")
CAST_VOTES = Route("countdown.votes")
SET_DMS = Route("countdown.dms")

SUGGEST_PLAN = Route("countdown.plan")
CLEAR_QUEUE = Route("countdown.clear")
SELECT_ACTION = Route("countdown.pick")
EDIT_ORDER = Route("countdown.order")
RETARGET_ORDER = Route("countdown.retarget")
UNDO_EDIT = Route("countdown.undo")
MOVE_ORDER = Route("countdown.shift")
SET_SHARE = Route("countdown.share")
SET_REPEATS = Route("countdown.times")
REMOVE_ORDER = Route("countdown.remove")
OPEN_SHARES_MODAL = Route("countdown.ask-shares")
SUBMIT_SHARES_MODAL = Route("countdown.set-shares")
OPEN_ORDER_MODAL = Route("countdown.ask-order")
SUBMIT_ORDER_MODAL = Route("countdown.set-order")

EDIT_DESIGN = Route("countdown.design")
SET_DESIGN_FIELD = Route("countdown.shape")
OPEN_DESIGN_TEXT_MODAL = Route("countdown.ask-words")
SUBMIT_DESIGN_TEXT_MODAL = Route("countdown.set-words")
START_RESEARCH = Route("countdown.research")
SHOW_RESEARCH = Route("countdown.study")
ABANDON = Route("countdown.abandon")
DIVULGE = Route("countdown.divulge")

RESPOND_TO_DEAL = Route("countdown.answer")
OPEN_REVOKE_MODAL = Route("countdown.ask-revoke")
SUBMIT_REVOKE_MODAL = Route("countdown.revoke")
SELECT_OFFER_TYPE = Route("countdown.offer-type")
EDIT_OFFER = Route("countdown.bargain")
SELECT_RECIPIENT = Route("countdown.partner")
SELECT_INNOVATION = Route("countdown.licensed")
SHOW_GOODS = Route("countdown.goods")
OPEN_AMOUNT_MODAL = Route("countdown.ask-amount")
SUBMIT_AMOUNT_MODAL = Route("countdown.set-amount")
OPEN_TERMS_MODAL = Route("countdown.ask-terms")
SUBMIT_TERMS_MODAL = Route("countdown.set-terms")
SEND_OFFER = Route("countdown.offer")
SHOW_PROMISES = Route("countdown.promises")
SET_PROMISE = Route("countdown.set-promise")
OPEN_NOTE_MODAL = Route("countdown.open-note")
SUBMIT_NOTE_MODAL = Route("countdown.submit-note")

SHOW_INBOX = Route("countdown.inbox")
SHOW_CONVERSATION = Route("countdown.conversation")
OPEN_MESSAGE_MODAL = Route("countdown.open-message")
SUBMIT_MESSAGE_MODAL = Route("countdown.submit-message")
SHOW_MUTES = Route("countdown.mutes")
SET_MUTES = Route("countdown.set-mutes")
CONFIRM_REPORT = Route("countdown.confirm-report")
REPORT_MESSAGE = Route("countdown.report-message")
SHOW_REPORTS = Route("countdown.reports")
RESOLVE_REPORT = Route("countdown.resolve-report")

SET_AWAY = Route("countdown.set-away")
CONFIRM_RESIGN = Route("countdown.confirm-resign")
RESIGN = Route("countdown.resign")
SHOW_OPEN_SEATS = Route("countdown.open-seats")
CLAIM_SEAT = Route("countdown.claim-seat")
OFFER_SEAT = Route("countdown.offer-seat")
SET_SILENCED = Route("countdown.set-silenced")
CONFIRM_REMOVAL = Route("countdown.confirm-removal")
REMOVE_PLAYER = Route("countdown.remove-player")

MANAGE = Route("countdown.manage")
START = Route("countdown.start")
PAUSE = Route("countdown.pause")
EXTEND = Route("countdown.extend")
MOVE = Route("countdown.move")
CONFIRM_END = Route("countdown.ask-end")
END = Route("countdown.end")
SELECT_SEAT = Route("countdown.ask-reseat")
RESEAT = Route("countdown.reseat")
SHOW_NAMES = Route("countdown.names")
REMOVE_NAME = Route("countdown.remove-name")
OPEN_DESCRIPTION_MODAL = Route("countdown.ask-description")
SUBMIT_DESCRIPTION_MODAL = Route("countdown.describe")


class Tab(StrEnum):
    """A screen that `SHOW_TAB` renders from a `RenderContext` alone."""

    HOME = "home"
    QUEUE = "queue"
    ACTIONS = "actions"
    RESEARCH = "research"
    VOTES = "votes"
    DEALS = "deals"
    REPORT = "report"
    INTELLIGENCE = "intelligence"
    DMS = "dms"
    AWAY = "away"
    STANDINGS = "race"
    MATERIALS = "materials"
    INNOVATIONS = "innovations"
    VOTE_RESULTS = "verdicts"
    ABOUT = "about"
    RATINGS = "ratings"
    HONORS = "honors"
    PROGRESS_SOURCES = "sources"
    STORY = "story"
    LICENSE_OFFERS = "license-offers"


class ReportResolution(StrEnum):
    """What a moderator does with a reported message."""

    DISMISS = "dismiss"
    DELETE = "delete"
    SILENCE = "silence"
    """Delete it, and silence its author's project."""


def encode_action(action: Action) -> str:
    """Encode a complete or partial `action` as dotted text for a custom ID or option."""
    return ".".join("" if part is None else str(part) for part in action).rstrip(".")


def decode_action(encoded_action: str) -> Action:
    """Decode the output of `encode_action`; raise `StaleComponentError` if malformed."""
    kind, *fields = encoded_action.split(".")
    if len(fields) >= len(Action._fields):
        raise StaleComponentError
    return Action(
        parse_argument(ActionType, kind),
        *(parse_argument(int, part) if part else None for part in fields),
    )
