"""Accumulation of each turn's report into a project's statistics."""

from engine.countdown.model.enums import ActionType
from engine.countdown.model.statistics import ProjectStatistics
from engine.countdown.model.turn_report import Report, ReportEntryType

_DEAL_ENTRY_TYPES = frozenset(
    {
        ReportEntryType.OFFER_ACCEPTED,
        ReportEntryType.DEAL_TAKEN,
        ReportEntryType.LICENSE_SOLD,
        ReportEntryType.LICENSE_TAKEN,
    }
)
_ESPIONAGE_ENTRY_TYPES = frozenset(
    {
        ReportEntryType.SPIED,
        ReportEntryType.STOLE,
        ReportEntryType.SABOTAGED,
        ReportEntryType.PIRATED,
    }
)


def record_report(statistics: ProjectStatistics, report: Report) -> None:
    """Add one turn, with its deals, espionage and Challenge spending, to `statistics`."""
    entry_types = [entry.kind for entry in report.entries]
    statistics.turn_count += 1
    statistics.deal_turn_count += not _DEAL_ENTRY_TYPES.isdisjoint(entry_types)
    statistics.espionage_count += sum(kind in _ESPIONAGE_ENTRY_TYPES for kind in entry_types)
    statistics.challenge_points += sum(
        result.spent
        for result in report.order_results
        if result.action.kind in (ActionType.STABILIZE, ActionType.OVERCOME)
    )
