"""Reasons why a tournament command is rejected."""

from enum import StrEnum


class ViolationCode(StrEnum):
    """A rule violation. Each comment lists the keys of its details."""

    NIGHT_OVER = "night_over"
    ALREADY_STARTED = "already_started"
    START_IN_PAST = "start_in_past"
    START_TOO_FAR = "start_too_far"  # days
    TOO_FEW_PLAYERS = "too_few_players"  # need
    WAITING_LIST_FULL = "waiting_list_full"
    NOT_JOINED = "not_joined"
    REMOVED = "removed"
