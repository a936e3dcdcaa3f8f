"""The breakdown of projects' progress by its source."""

from typing import NamedTuple

from engine.countdown.model.statistics import ProgressSource
from engine.countdown.views.results import compute_standings
from engine.countdown.views.view import View


class ProgressBreakdown(NamedTuple):
    """The progress that one project has earned."""

    seat: int
    amounts: dict[ProgressSource, int]
    """The positive amounts, largest first."""
    first_turn: int | None
    """The first recorded turn, if the project played earlier turns without statistics."""

    @property
    def total(self) -> int:
        """The progress from all sources."""
        return sum(self.amounts.values())


def list_progress_breakdowns(view: View) -> list[ProgressBreakdown]:
    """Return the breakdowns that the viewer may see and that are not empty, in rank order."""
    breakdowns = []
    for standing in compute_standings(view.board):
        if not (statistics := view.statistics.get(standing.seat)):
            continue
        items = sorted(statistics.progress.items(), key=lambda item: -item[1])
        if amounts := {source: amount for source, amount in items if amount > 0}:
            missing_turn_count = standing.turns - statistics.turn_count
            first_turn = view.board.projects[standing.seat].first_turn + missing_turn_count
            breakdowns.append(
                ProgressBreakdown(
                    standing.seat, amounts, first_turn if missing_turn_count > 0 else None
                )
            )
    return breakdowns
