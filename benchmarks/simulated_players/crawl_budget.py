"""Bounds a crawl of the bot's screens. The tests' crawler and the benchmarks' both use it."""

import re
from collections import Counter
from collections.abc import Sequence

from benchmarks.simulated_players.screen_parser import get_route_name


class CrawlBudget:
    """Allows each action once, and each route up to `max_uses_per_route` times.

    Actions that differ only in their digits, such as IDs and page numbers, count as one.
    """

    def __init__(self, max_uses_per_route: int) -> None:
        self._max_uses_per_route = max_uses_per_route
        self._route_use_counts: Counter[str] = Counter()
        self._used_action_keys: set[str] = set()

    def try_use_action(self, custom_id: str, values: Sequence[object] | None) -> bool:
        """Record a use of `custom_id` with `values` and return True, unless it exceeds a limit."""
        route, action_key = get_route_name(custom_id), re.sub(r"\d", "", f"{custom_id} {values}")
        if (
            action_key in self._used_action_keys
            or self._route_use_counts[route] >= self._max_uses_per_route
        ):
            return False
        self._used_action_keys.add(action_key)
        self._route_use_counts[route] += 1
        return True

    def reset_routes(self, max_uses_per_route: int) -> None:
        """Allow every route `max_uses_per_route` more uses, of actions that are still unused."""
        self._route_use_counts.clear()
        self._max_uses_per_route = max_uses_per_route

    def reset_actions(self) -> None:
        """Allow the used actions again."""
        self._used_action_keys.clear()
