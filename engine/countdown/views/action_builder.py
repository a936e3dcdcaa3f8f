"""Incremental construction of an action, one field per menu."""

from engine.countdown.mechanics.action_validation import (
    find_structure_violation,
    get_required_fields,
)
from engine.countdown.mechanics.ratings import resolve_attribute
from engine.countdown.model.enums import LOWEST_ATTRIBUTE, Action, ActionType
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.violations import ViolationCode, create_violation
from engine.countdown.views.action_options import (
    ActionOption,
    build_action_option,
    list_action_options,
    list_field_values,
)
from engine.countdown.views.results import compute_standings
from engine.countdown.views.view import View

_FIELD_ORDER = ("innovation", "target", "material", "attribute")


def find_next_field(board: PublicState, partial_action: Action) -> str | None:
    """Return the first required field that `partial_action` has not set, or None."""
    fields = get_required_fields(board, partial_action)
    return next(
        (name for name in _FIELD_ORDER if name in fields and getattr(partial_action, name) is None),
        None,
    )


def list_next_options(view: View, partial_action: Action) -> list[ActionOption]:
    """Return one option per value of the next unset field of `partial_action`.

    Each has the price and violation of its best completion.
    """
    field = find_next_field(view.board, partial_action)
    if field is None:
        return []
    set_fields = {
        name: value for name in _FIELD_ORDER if (value := getattr(partial_action, name)) is not None
    }
    if partial_action.kind is ActionType.UTILIZE and not set_fields:
        options = _list_utilize_options(view)
    else:
        options = list_action_options(view, partial_action.kind, **set_fields)
    best_options: dict[Action, ActionOption] = {}
    for option in options:
        extended_action = partial_action._replace(
            draft=option.action.draft, **{field: getattr(option.action, field)}
        )
        if extended_action not in best_options or _get_sort_key(option) < _get_sort_key(
            best_options[extended_action]
        ):
            best_options[extended_action] = option
    return [option._replace(action=action) for action, option in best_options.items()]


def list_retarget_options(view: View, action: Action) -> dict[str, list[ActionOption]]:
    """Return, for each field of the queued `action`, the valid actions with another value in it.

    Each list also contains `action` itself, unless that has become invalid. A new design has no
    such fields.
    """
    context, fields = view.own_context, get_required_fields(view.board, action)
    options: dict[str, list[ActionOption]] = {}
    for name, values in list_field_values(context, action.kind).items():
        for value in values if name in fields else ():
            candidate = action._replace(**{name: value})  # type: ignore[arg-type]
            if name == "innovation":
                candidate = _adapt_fields(view, candidate)
            if find_structure_violation(context, candidate):
                continue
            option = build_action_option(view, candidate, replaced_action=action)
            if not option.violation:
                options.setdefault(name, []).append(option)
    return options


def _adapt_fields(view: View, action: Action) -> Action:
    """Set or clear `attribute` and `target`, as the effects of `action.innovation` require.

    A missing attribute defaults to the lowest, and a missing target to the leading rival.
    """
    fields, context = get_required_fields(view.board, action), view.own_context
    attribute = LOWEST_ATTRIBUTE if action.attribute is None else action.attribute
    if "target" not in fields:
        return action._replace(attribute=attribute if "attribute" in fields else None, target=None)
    target = action.target or next(
        row.seat for row in compute_standings(view.board) if row.seat != context.project.seat
    )
    return action._replace(attribute=resolve_attribute(context, attribute), target=target)


def _list_utilize_options(view: View) -> list[ActionOption]:
    """Return Utilize options for one valid target, as the price is equal for all."""
    options = []
    rival = next(seat for seat in view.board.projects if seat != view.own_context.project.seat)
    for innovation_id in view.board.innovations:
        if view.own_context.get_effective_level(innovation_id):
            sample = list_action_options(
                view, ActionType.UTILIZE, innovation=innovation_id, target=rival
            )
            has_valid_option = any(not option.violation for option in sample)
            options += (
                sample
                if has_valid_option
                else list_action_options(view, ActionType.UTILIZE, innovation=innovation_id)
            )
        else:
            violation = create_violation(
                ViolationCode.INNOVATION_NOT_KNOWN, innovation=innovation_id
            )
            options.append(
                ActionOption(
                    Action(ActionType.UTILIZE, innovation=innovation_id), 0, {}, violation, None
                )
            )
    return options


def _get_sort_key(option: ActionOption) -> tuple[bool, int]:
    """Order options without a violation first, then by ascending price."""
    return option.violation is not None, option.price
