"""Skill ratings, using OpenSkill's Plackett-Luce model."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

lazy from openskill.models import PlackettLuce

from bot.games.player_stats import MatchScores

ALL_TIME_SEASON = "all"
INITIAL_RATING = 1000
_RATING_SCALE = 25


class Skill(NamedTuple):
    """A player's estimated skill, its uncertainty, and their number of rated games."""

    mu: float = 25
    sigma: float = 25 / 3
    game_count: int = 0

    @property
    def rating(self) -> int:
        """The displayed rating: a lower bound, so that one lucky game cannot rank first."""
        return round(INITIAL_RATING + _RATING_SCALE * (self.mu - 3 * self.sigma))


def get_monthly_season(timestamp: float, time_zone: str) -> str:
    """Return the `YYYY-MM` season that contains `timestamp` in `time_zone`.

    Seasons sort chronologically, and before `ALL_TIME_SEASON`.
    """
    return datetime.fromtimestamp(timestamp, ZoneInfo(time_zone)).strftime("%Y-%m")


def compute_new_skills(
    skills: Mapping[int, Skill], matches: Iterable[MatchScores]
) -> dict[int, Skill]:
    """Return the updated skill of each seat that had an opponent in `matches`.

    Seats that are not in `skills` are ignored.
    """
    model = PlackettLuce()
    new_skills: dict[int, Skill] = {}
    for scores in matches:
        seats = [seat for seat in scores if seat in skills]
        if len(seats) < 2:
            continue
        old_skills = [new_skills.get(seat, skills[seat]) for seat in seats]
        ranks = [float(sum(scores[other] > scores[seat] for other in seats)) for seat in seats]
        teams = model.rate(
            [[model.rating(skill.mu, skill.sigma)] for skill in old_skills], ranks=ranks
        )
        for seat, (new_rating,) in zip(seats, teams, strict=True):
            new_skills[seat] = Skill(new_rating.mu, new_rating.sigma, skills[seat].game_count + 1)
    return new_skills
