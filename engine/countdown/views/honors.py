"""Honors: titles that do not depend on the standings, and that no winner can take."""

from enum import StrEnum
from typing import NamedTuple

from engine.countdown.model.enums import Domain, Phase
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.statistics import ProjectStatistics
from engine.countdown.views.view import View

SPRINT_TURNS = 5


class HonorType(StrEnum):
    """An honor. Each comment describes the value that is compared."""

    SPRINTER = "sprinter"  # the score gained in the last `SPRINT_TURNS`, in whole percent
    INVENTOR = "inventor"  # inventions introduced
    VISIONARY = "visionary"  # the highest rating of an introduced innovation
    INDUSTRIALIST = "industrialist"  # the sum of the production ratings
    DEALMAKER = "dealmaker"  # `ProjectStatistics.deal_turn_count`
    SPYMASTER = "spymaster"  # `ProjectStatistics.espionage_count`
    GUARDIAN = "guardian"  # `ProjectStatistics.challenge_points`


_SECRET_HONORS = (HonorType.DEALMAKER, HonorType.SPYMASTER, HonorType.GUARDIAN)


class Honor(NamedTuple):
    """The current or final state of one honor."""

    kind: HonorType
    holders: tuple[int, ...]
    """The seats with the best value. It is empty if that value is 0 or secret."""
    best_value: int
    is_secret: bool
    """Whether rivals' values are hidden, as they are private until the game ends."""
    own_value: int | None
    """The viewer's value; None for a spectator, or if the viewer's domain cannot compete."""


def list_honors(view: View) -> list[Honor]:
    """Return every honor of the game, as far as the viewer may know it."""
    board, honors = view.board, []
    own_project = view.context.project if view.context else None
    for kind in HonorType:
        if kind is HonorType.GUARDIAN and not (board.doomsday or board.impediment):
            continue
        is_secret = kind in _SECRET_HONORS and board.phase is not Phase.OVER
        values = {
            seat: _compute_value(board, kind, seat, view.statistics.get(seat))
            for seat in board.projects
        }
        eligible_seats = [] if is_secret else [seat for seat in values if seat not in board.winners]
        best_value = max((values[seat] for seat in eligible_seats), default=0)
        holders = tuple(seat for seat in eligible_seats if 0 < values[seat] == best_value)
        own_value = None
        if own_project and not (
            own_project.domain is Domain.EDU
            and kind in (HonorType.INDUSTRIALIST, HonorType.SPYMASTER)
        ):
            own_value = values[own_project.seat]
        honors.append(Honor(kind, holders, best_value, is_secret, own_value))
    return honors


def _compute_value(
    board: PublicState, kind: HonorType, seat: int, statistics: ProjectStatistics | None
) -> int:
    """Return the seat's value of the metric that the honor `kind` is awarded for."""
    statistics = statistics or ProjectStatistics()
    innovations = [item for item in board.innovations.values() if item.creator == seat]
    match kind:
        case HonorType.SPRINTER:
            snapshots = board.history[-SPRINT_TURNS - 1 :]
            scores = [snapshot.scores[seat] for snapshot in snapshots if seat in snapshot.scores]
            return max(0, scores[-1] - scores[0]) // 10 if scores else 0
        case HonorType.INVENTOR:
            return len(innovations) + sum(item.creator == seat for item in board.materials.values())
        case HonorType.VISIONARY:
            return max((item.rating for item in innovations), default=0)
        case HonorType.INDUSTRIALIST:
            return sum(board.projects[seat].production.values())
        case HonorType.DEALMAKER:
            return statistics.deal_turn_count
        case HonorType.SPYMASTER:
            return statistics.espionage_count
        case HonorType.GUARDIAN:
            return statistics.challenge_points
