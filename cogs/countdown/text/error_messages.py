"""Player-facing messages for Countdown's rule violations."""

from typing import Any

from bot.i18n.translation import N_, _
from bot.ui.markdown import format_relative_time
from cogs.countdown.text.glossary import EFFECT_TERMS, TRAIT_TERMS
from cogs.countdown.text.name_formatter import NameFormatter
from engine.countdown.model.enums import Phase
from engine.countdown.model.violations import Violation, ViolationCode
from engine.game import RuleViolationError

VIOLATION_TEMPLATES = {
    ViolationCode.UNKNOWN_COMMAND: N_("That cannot be done in this game."),
    ViolationCode.STALE_TURN: N_("That was for an earlier turn. It is now turn {turn}."),
    ViolationCode.NO_SUCH_SEAT: N_("That project is not in this game."),
    ViolationCode.AUTOPLAY_ACTIVE: N_("The computer is playing your project. Take it back first."),
    ViolationCode.NOT_A_HUMAN_SEAT: N_("That project belongs to the computer."),
    ViolationCode.OUT_OF_RANGE: N_("{field}: choose from {low} to {high}."),
    ViolationCode.TEXT_EMPTY: N_("{field}: this cannot be empty."),
    ViolationCode.TEXT_TOO_LONG: N_("{field}: the most characters allowed is {limit}."),
    ViolationCode.TEXT_NOT_PLAIN: N_(
        "{field}: use plain words, with no link, hidden character or “<”."
    ),
    ViolationCode.NAME_TAKEN: N_("That name is already in use in this game. Choose another."),
    ViolationCode.UNKNOWN_TIME_ZONE: N_(
        "I do not know that time zone. Try a city, such as Madrid."
    ),
    ViolationCode.BAD_START_DATE: N_("The start must be within the next three days."),
    ViolationCode.TOO_MANY_ATTRIBUTES: N_("That is too many attributes: the most is {limit}."),
    ViolationCode.TOO_FEW_PROJECTS: N_(
        "A game needs one person and two projects, computers included."
    ),
    ViolationCode.TOO_MANY_PROJECTS: N_(
        "That makes {count} projects, and the most is {limit}. Choose fewer seats or computers."
    ),
    ViolationCode.GAME_FULL: N_("Every seat is taken. You can still watch."),
    ViolationCode.NO_LATE_STARTS: N_(
        "This game has begun and takes no late starts. You can still watch."
    ),
    ViolationCode.DOMAIN_NOT_ALLOWED: N_("This game allows only these domains: {allowed}."),
    ViolationCode.TOO_EARLY_TO_START: N_("A game of daily turns cannot start yet. It can {at}."),
    ViolationCode.NOT_ON_BALLOT: N_("That attribute is not on the ballot."),
    ViolationCode.HELD_ANOTHER_SEAT: N_(
        "Whoever has played {seat} knows its secrets, and can play no other project in this game."
    ),
    ViolationCode.SEAT_NOT_ABANDONED: N_("That project still has its player."),
    ViolationCode.SEAT_NOT_OFFERED: N_("That seat is no longer open."),
    ViolationCode.SILENCED: N_("A moderator has stopped your messages and notes in this game."),
    ViolationCode.TOO_MANY_MESSAGES: N_(
        "You have sent this turn's {limit} messages. You can write again next turn."
    ),
    ViolationCode.PROMISE_NEEDS_RECIPIENT: N_(
        "An offer with promises goes to one project. Pick it first."
    ),
    ViolationCode.PROMISE_ON_OWN_PROPOSAL: N_("{seat} always votes Yes on its own proposal."),
    ViolationCode.EMPTY_PACT: N_("Add a truce or a promised vote."),
    ViolationCode.PAUSED: N_("The game is paused."),
    ViolationCode.NOT_PAUSED: N_("The game is not paused."),
    ViolationCode.QUEUE_FULL: N_("Your queue is full at {limit}. Remove an order first."),
    ViolationCode.ALREADY_QUEUED: N_("That is already in your queue."),
    ViolationCode.NOT_QUEUED: N_("That order is no longer in your queue."),
    ViolationCode.SHARES_NOT_100: N_("The shares add up to {total}, and must make 100."),
    ViolationCode.QUEUE_CHANGED: N_("Your queue has changed. Check it and try again."),
    ViolationCode.CANNOT_UNDO: N_(
        "That can no longer be undone: your orders or the turn have moved on."
    ),
    ViolationCode.AWAITING_VOTE: N_("It waits for the vote on {material}, counted in turn {turn}."),
    ViolationCode.ONE_MATERIAL_AT_A_TIME: N_("You can research only one material at a time."),
    ViolationCode.TOO_MUCH_RESEARCH: N_(
        "Your lab is full at {limit}. Finish or abandon some research."
    ),
    ViolationCode.MALFORMED_ACTION: N_("That order is incomplete. Pick it again."),
    ViolationCode.NO_SUCH_ATTRIBUTE: N_("This game has no such attribute."),
    ViolationCode.NO_SUCH_MATERIAL: N_("It needs a material that has been voted into the game."),
    ViolationCode.NO_SUCH_INNOVATION: N_(
        "It needs an innovation that has been voted into the game."
    ),
    ViolationCode.NO_SUCH_RESEARCH: N_("You have no such research under way."),
    ViolationCode.NO_SUCH_RIVAL: N_("Pick a rival first."),
    ViolationCode.DOMAIN_BARRED: N_("A {domain} project may not do that."),
    ViolationCode.ALREADY_POST_HUMAN: N_("{attribute} is already Post-Human."),
    ViolationCode.ALREADY_KNOWN: N_("You already know it."),
    ViolationCode.MATERIAL_NOT_KNOWN: N_("You must research the material first."),
    ViolationCode.INNOVATION_NOT_KNOWN: N_("You must research or license the innovation first."),
    ViolationCode.MAX_LEVEL_REACHED: N_("It is at the top level, {limit}."),
    ViolationCode.NEEDS_LICENSE: N_("Only a .x project can pirate without holding a licence."),
    ViolationCode.EMBARGOED: N_("A .gov project gets this open-source innovation in turn {turn}."),
    ViolationCode.NOTHING_TO_SABOTAGE: N_("There is no production to sabotage."),
    ViolationCode.NO_DOOMSDAY_CLOCK: N_("This game has no Doomsday Clock."),
    ViolationCode.NO_IMPEDIMENT: N_("No Impediment stands in the way."),
    ViolationCode.SHORT_OF_MATERIAL: N_("You need {need} {material} and have {have}."),
    ViolationCode.USE_LIMIT_REACHED: N_("It has reached its limit of {limit} a turn."),
    ViolationCode.STOCK_FULL: N_("You cannot hold more than {limit} {material}."),
    ViolationCode.IMPEDED: N_("The step to P is paid for, and waits for {impediment} to fall."),
    ViolationCode.CLOCK_AT_START: N_("{clock} cannot go back any further."),
    ViolationCode.POWER_TOO_HIGH: N_("Power cannot pass your highest attribute, which is {limit}."),
    ViolationCode.TRAITS_UNBALANCED: N_(
        "Pick one limitation for each bonus. Bonuses: {bonuses}. Limitations: {limitations}."
    ),
    ViolationCode.TRAITS_CLASH: N_("A material cannot be both {first} and {second}."),
    ViolationCode.REPEATED_CHOICE: N_("{field}: each can be picked only once."),
    ViolationCode.EFFECTS_CLASH: N_("An innovation cannot have both {first} and {second}."),
    ViolationCode.CATALOG_FULL: N_("The game's catalogue is full at {limit}."),
    ViolationCode.VOTED_DOWN: N_(
        "{proposal} was voted down, so neither its name nor its design can return."
    ),
    ViolationCode.TOO_MANY_REJECTIONS: N_(
        "{limit} of your innovations were voted down, so you can design no more."
    ),
    ViolationCode.NO_SUCH_PROPOSAL: N_("That vote has been counted."),
    ViolationCode.OWN_PROPOSAL: N_("You always vote Yes on your own proposal."),
    ViolationCode.NO_SUCH_OFFER: N_("That offer is no longer open."),
    ViolationCode.NO_SUCH_LICENSE: N_("That licence has ended."),
    ViolationCode.TOO_MANY_OFFERS: N_("You are at the limit of {limit}. End an offer first."),
    ViolationCode.INVALID_DEAL_SIDES: N_(
        "Add what you give and, unless it is a gift, what you get back."
    ),
    ViolationCode.EMERGENT_ISOLATED: N_(
        "{seat} is a .net project: no gifts, loans or licences until someone reaches a P."
    ),
    ViolationCode.EMERGENT_GAIN: N_(
        "{seat} is a .net project: until someone reaches a P, it cannot get more than it gives,"
        " at market prices."
    ),
    ViolationCode.OTHER_CANNOT_SETTLE: N_(
        "The other project cannot settle its side at the moment."
    ),
    ViolationCode.NOT_THE_CREATOR: N_("Only the innovation's creator can do that."),
    ViolationCode.ALREADY_LICENSED: N_("You already hold a licence for it."),
    ViolationCode.SHORT_OF_RATING: N_("{attribute} cannot pay that: it must stay from 1 to 9."),
    ViolationCode.NOTHING_TO_CANCEL: N_("That licence ends by itself."),
}
_WRONG_PHASE_MESSAGES = {
    Phase.SIGN_UP: N_("The game has not begun yet."),
    Phase.PRE_GAME: N_("That cannot be done during the Pre-Game."),
    Phase.MAIN: N_("That cannot be done now that the turns have begun."),
    Phase.OVER: N_("This game is over."),
}
_FIELD_LABELS = {
    "name": N_("Name"),
    "description": N_("Description"),
    "message": N_("Message"),
    "max_people": N_("People"),
    "ratio": N_("Computer projects"),
    "attribute_count": N_("Attributes"),
    "turn_seconds": N_("Seconds in a turn"),
    "deadline_hour": N_("Deadline hour"),
    "seconds": N_("Seconds"),
    "share": N_("Share"),
    "times": N_("Repeats"),
    "position": N_("Position"),
    "power": N_("Power"),
    "traits": N_("Traits"),
    "materials": N_("Materials"),
    "effects": N_("Effects"),
    "amount": N_("Amount"),
    "due": N_("Turn of repayment"),
    "points": N_("Attribute points"),
    "turns": N_("Turns"),
    "refund": N_("Refund"),
    "recipients": N_("Recipients"),
    "truce_turns": N_("Turns of truce"),
    "return_turn": N_("Turn of return"),
}


def format_violation(
    violation: RuleViolationError | Violation, names: NameFormatter | None = None
) -> str:
    """Return the translated message for `violation`.

    `names` resolves IDs to names. It may be None for a game that is not created yet.
    """
    code, details = ViolationCode(violation.reason), violation.details
    if code is ViolationCode.WRONG_PHASE:
        return _(_WRONG_PHASE_MESSAGES[details["phase"]])
    formatted_details = {key: _format_detail(key, value, names) for key, value in details.items()}
    challenge_params = names.format_challenge_params() if names else {}
    return _(VIOLATION_TEMPLATES[code]).format(**challenge_params | formatted_details)


def _format_detail(key: str, value: Any, names: NameFormatter | None) -> object:
    """Format one parameter of a rule violation for display, according to its `key`."""
    match key:
        case "field":
            return _(_FIELD_LABELS[value])
        case "at":
            return format_relative_time(value)
        case "allowed":
            return " ".join(value)
        case "first" | "second":
            return _(TRAIT_TERMS[value].name if value in TRAIT_TERMS else EFFECT_TERMS[value].name)
    return names.format_param(key, value) if names else value
