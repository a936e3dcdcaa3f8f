"""A player's statistics for one game, and for all games of one type in a guild."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from engine.game import FrozenModel

MAX_RECENT_GAMES = 5
MAX_TREND_GAMES = 50
MAX_CATEGORIES = 100
"""Limits the stored categories, because a pack can define any number."""


class SuccessCount(NamedTuple):
    """A number of successes out of a total."""

    successes: int = 0
    """Correct answers, or wins."""
    total: int = 0

    def combine_with(self, other: SuccessCount) -> SuccessCount:
        """Return the field-by-field sum of this count and `other`."""
        return SuccessCount(self.successes + other.successes, self.total + other.total)


class PlayerStats(FrozenModel):
    """Counts of a player's own actions, excluding those of a computer in their seat."""

    games: SuccessCount = SuccessCount()
    """Games won. In trivia, where everyone wins, the games that the player founded."""
    answers: SuccessCount = SuccessCount()
    suggestions: SuccessCount = SuccessCount()
    duels: SuccessCount = SuccessCount()
    computer_duels: SuccessCount = SuccessCount()
    categories: dict[str, SuccessCount] = Field(default_factory=dict)
    domains: dict[str, SuccessCount] = Field(default_factory=dict)
    counters: dict[str, SuccessCount] = Field(default_factory=dict)
    """Any other totals, under names that the game chooses."""

    def combine_with(self, other: PlayerStats) -> PlayerStats:
        """Return the field-by-field sum of these statistics and `other`."""
        return PlayerStats(
            games=self.games.combine_with(other.games),
            answers=self.answers.combine_with(other.answers),
            suggestions=self.suggestions.combine_with(other.suggestions),
            duels=self.duels.combine_with(other.duels),
            computer_duels=self.computer_duels.combine_with(other.computer_duels),
            categories=_merge_counts(self.categories, other.categories),
            domains=_merge_counts(self.domains, other.domains),
            counters=_merge_counts(self.counters, other.counters),
        )


class PlayerResult(FrozenModel):
    """One player's result in one game."""

    stats: PlayerStats = Field(alias="deeds")
    rank: tuple[int, int] | None = Field(default=None, alias="place")
    """(Rank, number of competitors), in games that have standings."""
    ended_early: bool = Field(default=False, alias="was_cut_short")


class PastGame(FrozenModel):
    """An entry in a player's list of recent games."""

    game_id: int
    ended_at: float
    result: PlayerResult = Field(alias="showing")
    rating_change: int | None = Field(alias="change")
    """The change in the all-time rating, or None if the game was unrated."""


class PlayerHistory(FrozenModel):
    """A player's totals, rating trend and recent games for one game type in one guild."""

    stats: PlayerStats = Field(default=PlayerStats(), alias="deeds")
    trend: tuple[int, ...] = ()
    """The rating before the latest rated games, followed by the rating after each."""
    recent: tuple[PastGame, ...] = ()
    """Newest first."""

    def with_game(
        self,
        game_id: int,
        ended_at: float,
        result: PlayerResult,
        rating_pair: tuple[int, int] | None,
    ) -> PlayerHistory:
        """Return a copy of this history that includes one more game.

        `rating_pair` is the rating (before, after) the game, or None if it was unrated.
        """
        trend, rating_change = self.trend, None
        if rating_pair:
            old_rating, new_rating = rating_pair
            trend, rating_change = (
                (*(trend or (old_rating,))[-MAX_TREND_GAMES:], new_rating),
                new_rating - old_rating,
            )
        compact_result = result.model_copy(
            update={"stats": result.stats.model_copy(update={"categories": {}})}
        )
        latest = PastGame(
            game_id=game_id, ended_at=ended_at, result=compact_result, rating_change=rating_change
        )
        return PlayerHistory(
            stats=self.stats.combine_with(result.stats),
            trend=trend,
            recent=(latest, *self.recent)[:MAX_RECENT_GAMES],
        )


MatchScores = Mapping[int, float]
"""Scores by seat. Only their order matters, and equal scores are a draw."""


@dataclass(frozen=True)
class GameResult:
    """A finished game's player results, and the matches from which ratings are updated."""

    player_results: Mapping[int, PlayerResult]
    """Keyed by seat."""
    matches: list[MatchScores]


def _merge_counts(
    earlier: dict[str, SuccessCount], later: dict[str, SuccessCount]
) -> dict[str, SuccessCount]:
    """Sum the counts by name, and keep the `MAX_CATEGORIES` with the highest totals."""
    merged = earlier | {
        name: earlier.get(name, SuccessCount()).combine_with(count) for name, count in later.items()
    }
    return dict(sorted(merged.items(), key=lambda entry: -entry[1].total)[:MAX_CATEGORIES])
