"""Measures how long a board shows an outdated charge after a player's panel has changed."""

import time

from benchmarks.fake_discord import Message
from benchmarks.simulated_players import screen_parser


class BoardLagTracker:
    """Appends each measured lag, in seconds, to `lags`."""

    def __init__(self, lags: list[float]) -> None:
        self._lags = lags
        self._bars: dict[str, tuple[str, str]] = {}
        self._stale_since: dict[str, float] = {}

    def on_answer(self, name: str, panel: Message) -> None:
        """Compare the charge on the `panel` of player `name` with the board's."""
        actual = screen_parser.parse_panel_charge(panel)
        if actual and name in self._bars:
            leader, board_charge = self._bars[name]
            if board_charge == actual:
                self._stale_since.pop(leader, None)
            else:
                self._stale_since.setdefault(leader, time.monotonic())

    def on_board_updated(self, board: Message) -> None:
        """Record the pending lag and parse the new `board`."""
        self.record_lag()
        self._bars = screen_parser.parse_board_charges(board)

    def record_lag(self) -> None:
        """Record the age of the oldest change that the board does not show yet."""
        if self._stale_since:
            self._lags.append(time.monotonic() - min(self._stale_since.values()))
            self._stale_since.clear()
