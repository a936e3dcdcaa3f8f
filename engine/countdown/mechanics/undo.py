"""The undo history of a player's queue edits. It lasts until the turn is resolved."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.countdown.model.commands import UndoEdit
from engine.countdown.model.enums import Control
from engine.countdown.model.limits import MAX_UNDO_STEPS
from engine.countdown.model.private_state import ProjectContext, QueueEdit
from engine.countdown.model.violations import ViolationCode
from engine.game import RuleViolationError


@contextmanager
def record_edit(context: ProjectContext) -> Iterator[None]:
    """Add the block's changes to the queue and research to a player's undo history.

    The block must replace `Order` objects, not modify them.
    """
    private_state = context.private_state
    queue, research = private_state.queue.copy(), private_state.research.copy()
    yield
    if context.project.control is not Control.PERSON:
        return
    removed = [item for item in research if item not in private_state.research]
    added = [item.action for item in private_state.research if item not in research]
    if removed or added or queue != private_state.queue:
        private_state.edit_count += 1
        private_state.edits.append(QueueEdit(private_state.edit_count, queue, removed, added))
        del private_state.edits[:-MAX_UNDO_STEPS]


def undo_edit(context: ProjectContext, command: UndoEdit) -> None:
    """Restore the orders, banked points and research from before the latest edit."""
    private_state = context.private_state
    if not private_state.edits or private_state.edits[-1].id != command.edit:
        raise RuleViolationError(ViolationCode.CANNOT_UNDO)
    edit = private_state.edits.pop()
    private_state.queue = edit.queue
    private_state.research = [
        *(item for item in private_state.research if item.action not in edit.added_research),
        *edit.removed_research,
    ]
