"""Game creation and validation of its settings (§1.1)."""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from engine.countdown.mechanics.arithmetic import divide_half_up
from engine.countdown.mechanics.text_validation import (
    clean_description,
    clean_name,
    compute_name_key,
)
from engine.countdown.model import limits
from engine.countdown.model.public_state import (
    Attribute,
    AttributeSource,
    Doomsday,
    Impediment,
    PublicState,
)
from engine.countdown.model.settings import NamedDescription, Options, Settings
from engine.countdown.model.state import CountdownState
from engine.countdown.model.violations import ViolationCode, check_range
from engine.game import RuleViolationError


def create_game(settings: Settings, seed: int, now: float) -> CountdownState:
    """Return a game in the sign-up phase.

    Raise `RuleViolationError`, naming the setting, if `settings` is invalid.
    """
    options = Options(**{name: getattr(settings, name) for name in Options.model_fields})
    _check_options(options, now)
    attributes = [
        Attribute(*_clean_name_and_description(attribute), AttributeSource.CREATOR)
        for attribute in settings.attributes
    ]
    if len(attributes) > options.attribute_count:
        raise RuleViolationError(ViolationCode.TOO_MANY_ATTRIBUTES, limit=options.attribute_count)
    if len({compute_name_key(attribute.name) for attribute in attributes}) < len(attributes):
        raise RuleViolationError(ViolationCode.NAME_TAKEN)
    board = PublicState(
        options,
        settings.tuning,
        created_at=now,
        due=now + limits.SIGN_UP_TIMEOUT_SECONDS if options.start_at is None else options.start_at,
        attributes=attributes,
        doomsday=Doomsday(*_clean_name_and_description(settings.doomsday))
        if settings.doomsday
        else None,
        impediment=Impediment(*_clean_name_and_description(settings.impediment))
        if settings.impediment
        else None,
        vocabulary=settings.vocabulary,
    )
    past_attributes = tuple(map(clean_name, settings.past_attributes[: limits.MAX_PAST_ATTRIBUTES]))
    return CountdownState(seed=seed, board=board, past_attributes=past_attributes)


def count_computer_projects(options: Options, human_count: int) -> int:
    """Return the number of computer projects for `human_count` players.

    Computer projects never occupy a seat that a person could still take.
    """
    reserved_seats = options.seats if options.late_starts else human_count
    # Creation rejects a ratio that exceeds the limit, but a stored game may have one.
    return min(_apply_ratio(options, human_count), limits.MAX_PROJECTS - reserved_seats)


def _apply_ratio(options: Options, human_count: int) -> int:
    """Return the computer count that `options.ratio` gives `human_count`, rounded half up."""
    ratio_computers, ratio_humans = options.ratio
    return divide_half_up(human_count * ratio_computers, ratio_humans)


def has_enough_projects(options: Options, human_count: int) -> bool:
    """Return True if `human_count` players give at least one person and two projects."""
    return human_count >= 1 and human_count + count_computer_projects(options, human_count) >= 2


def _clean_name_and_description(named: NamedDescription) -> tuple[str, str]:
    return clean_name(named.name), clean_description(named.description)


def _check_options(options: Options, now: float) -> None:
    """Raise RuleViolationError for an invalid range, time zone, start date or project count."""
    check_range("max_people", options.max_people, 1, limits.MAX_PEOPLE)
    check_range("ratio", options.ratio[0], 0, limits.MAX_PROJECTS - 1)
    check_range("ratio", options.ratio[1], 1, limits.MAX_PEOPLE)
    check_range("attribute_count", options.attribute_count, 1, limits.MAX_ATTRIBUTES)
    check_range("turn_seconds", options.turn_seconds, limits.MIN_TURN_SECONDS, limits.DAY_SECONDS)
    check_range("deadline_hour", options.deadline_hour, 0, 23)
    try:
        ZoneInfo(options.time_zone)
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise RuleViolationError(ViolationCode.UNKNOWN_TIME_ZONE) from None
    latest = now + limits.MAX_START_DELAY_SECONDS
    if options.start_at is not None and not now < options.start_at <= latest:
        raise RuleViolationError(ViolationCode.BAD_START_DATE, earliest=now, latest=latest)
    if not has_enough_projects(options, options.seats):
        raise RuleViolationError(ViolationCode.TOO_FEW_PROJECTS)
    if (count := options.seats + _apply_ratio(options, options.seats)) > limits.MAX_PROJECTS:
        raise RuleViolationError(
            ViolationCode.TOO_MANY_PROJECTS, count=count, limit=limits.MAX_PROJECTS
        )
