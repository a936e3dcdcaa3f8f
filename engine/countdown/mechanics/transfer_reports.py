"""Report entries that state what a deal, fee, repayment or refund moved."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from engine.countdown.model.limits import MAX_PENDING_ENTRIES
from engine.countdown.model.state import CountdownState
from engine.countdown.model.turn_report import ReportEntry, Transfer


@contextmanager
def report_transfer(
    state: CountdownState, entries: Mapping[int, ReportEntry], *, is_capped: bool = False
) -> Iterator[None]:
    """Add `entries`, keyed by seat, each with that seat's changes during the block.

    Nothing is added if the block raises. `is_capped` keeps only the last `MAX_PENDING_ENTRIES`;
    set it for player commands, whose number is unbounded.
    """
    before = {seat: _copy_assets(state, seat) for seat in entries}
    yield
    for seat, entry in entries.items():
        stocks, ratings, progress = map(
            _subtract_amounts, _copy_assets(state, seat), before[seat], strict=True
        )
        transfer = entry.transfer or Transfer()
        transfer.stocks, transfer.ratings, transfer.progress = stocks, ratings, progress
        pending_entries = state.private_states[seat].pending_entries
        pending_entries.append(entry._replace(transfer=transfer))
        if is_capped:
            del pending_entries[:-MAX_PENDING_ENTRIES]


def _copy_assets(state: CountdownState, seat: int) -> list[dict[int, int]]:
    """Return copies of the seat's stocks, ratings and progress, as three dicts."""
    private_state = state.private_states[seat]
    return [
        private_state.stocks.copy(),
        dict(enumerate(state.board.projects[seat].ratings)),
        dict(enumerate(private_state.progress)),
    ]


def _subtract_amounts(after: dict[int, int], before: dict[int, int]) -> dict[int, int]:
    """Return `after` minus `before` for each key, omitting zero differences."""
    differences = {key: after.get(key, 0) - before.get(key, 0) for key in before | after}
    return {key: difference for key, difference in differences.items() if difference}
