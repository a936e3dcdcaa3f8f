"""Measurements of the simulated players, over any number of games."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass(slots=True)
class PlayStatistics:
    """Latencies and counts, shared by sessions."""

    latencies: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """Seconds from each interaction to its initial response, by route."""
    board_lags: list[float] = field(default_factory=list)
    graded_count: int = 0
    """Charge answers after which the panel showed a new question."""
    unknown_question_count: int = 0
    ended_game_count: int = 0
    notices: Counter[str] = field(default_factory=Counter)
    """Counts of ephemeral messages without gameplay components, such as errors."""

    @property
    def interaction_count(self) -> int:
        """The number of interactions with a recorded latency."""
        return sum(map(len, self.latencies.values()))
