"""Reasons why a trivia command is rejected."""

from enum import StrEnum


class ViolationCode(StrEnum):
    """A rule violation. Each comment lists the keys of its details."""

    GAME_OVER = "game_over"
    NOT_BEGUN = "not_begun"
    ALREADY_BEGUN = "already_begun"
    PAUSED = "paused"  # why

    GAME_FULL = "table_full"  # limit
    TOO_FEW_SEATS = "too_few_seats"  # need, have
    NO_PERSON = "no_person"
    NO_COMPUTER = "no_computer"
    TOO_FEW_QUESTIONS = "too_few_questions"  # need, have
    NO_DUEL_QUESTIONS = "no_duel_questions"  # options

    NO_SUCH_SEAT = "no_such_seat"
    SEAT_LOST = "seat_lost"  # The computer controls this seat permanently.
    NO_OPEN_SEAT = "no_open_seat"

    STALE = "stale"  # That question or duel is over.
    NO_SUCH_OPTION = "no_such_option"
    COOLING_DOWN = "cooling_down"  # until
    IN_DUEL = "in_duel"  # duel

    NOT_LEADER = "not_leader"  # leader
    NOT_ENOUGH_CHARGE = "not_enough_charge"  # need, have
    NO_SUCH_TARGET = "no_such_target"
    OWN_COLLECTIVE = "own_collective"  # target
    TIME_UP = "time_up"
    NO_QUEUED_ATTACK = "no_queued_attack"

    NOT_DUELIST = "not_duellist"
    ALREADY_COMMITTED = "already_committed"
    NOT_IN_SWARM = "not_in_swarm"
    LEADER_COMMITTED = "leader_committed"
