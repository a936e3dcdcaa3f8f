"""Per-project totals for the recap and the honors. They are private until the game ends."""

from dataclasses import dataclass, field
from enum import StrEnum


class ProgressSource(StrEnum):
    """The origin of attribute progress."""

    INNOVATIONS = "innovations"
    DEVELOP = "develop"
    VOTES = "votes"
    LICENSES = "licenses"
    ESPIONAGE = "espionage"
    CHALLENGES = "challenges"
    RECORDS = "records"
    OTHER = "other"


@dataclass(slots=True)
class ProjectStatistics:
    """One project's totals over the `turn_count` turns that were recorded."""

    turn_count: int = 0
    """It is below the turns played if the game was stored before statistics existed."""
    progress: dict[ProgressSource, int] = field(default_factory=dict)
    deal_turn_count: int = 0
    """The turns with at least one accepted deal or license, so that tiny deals add nothing."""
    espionage_count: int = 0
    """The successful Spy, Steal, Sabotage and Pirate actions."""
    challenge_points: int = 0
    """The action points spent on Stabilize and Overcome."""

    def record_progress(self, source: ProgressSource, amount: int) -> None:
        """Add the signed `amount` to the total of `source`."""
        if amount:
            self.progress[source] = self.progress.get(source, 0) + amount
