"""Correction of suggested plans in which a small share rounds down to zero points."""

from collections.abc import Sequence

from engine.countdown.model.commands import OrderSpec
from engine.countdown.model.turn_report import Report
from engine.countdown.views.forecast import simulate_turn
from engine.countdown.views.view import View


def ensure_nonzero_allocations(
    view: View, planned_orders: Sequence[OrderSpec]
) -> tuple[OrderSpec, ...]:
    """Return `planned_orders` with each zero-point order enlarged or removed.

    An order with banked points is kept, because removing it would lose them.
    """
    orders = list(planned_orders)
    while len(orders) > 1 and _fix_first_zero_allocation(orders, simulate_turn(view, orders)):
        pass
    return tuple(orders)


def _fix_first_zero_allocation(orders: list[OrderSpec], report: Report) -> bool:
    """Move share or remove an order to fix one zero-point order; return whether it did."""
    one_point_share, last_index = -(-100 // report.points.total), len(orders) - 1
    for index, result in enumerate(report.order_results):
        if result.allotted + result.inherited:
            continue
        missing_share = one_point_share - orders[index].share
        # Take only from an order that is still accumulating points, so that no execution this turn
        # is delayed.
        donor_indices = [
            donor_index
            for donor_index, donor in enumerate(report.order_results)
            if not donor.execution_count
            and orders[donor_index].share - missing_share >= one_point_share
        ]
        if missing_share > 0 and donor_indices:
            _move_share(orders, donor_indices[-1], index, missing_share)
        elif report.points.total == 1:
            # A single point cannot be split, so the first order gets it.
            _remove_order(orders, last_index, recipient_index=0)
        elif index < last_index and not result.banked_before:
            _remove_order(orders, index, recipient_index=last_index)
        else:
            continue
        return True
    return False


def _remove_order(orders: list[OrderSpec], index: int, recipient_index: int) -> None:
    """Delete `orders[index]` after adding its share to the order at `recipient_index`."""
    _move_share(orders, index, recipient_index, orders[index].share)
    del orders[index]


def _move_share(orders: list[OrderSpec], source_index: int, target_index: int, share: int) -> None:
    """Move `share` percent from the order at `source_index` to that at `target_index`."""
    orders[target_index] = orders[target_index]._replace(share=orders[target_index].share + share)
    orders[source_index] = orders[source_index]._replace(share=orders[source_index].share - share)
