"""The screens that build an order, one select per field, offering only valid choices."""

from collections import defaultdict
from functools import partial

from discord import ButtonStyle

from bot.i18n.translation import N_, _
from bot.ui.components import (
    MAX_OPTIONS,
    build_action_row,
    build_button,
    build_option,
    build_select,
    build_text,
)
from bot.ui.pagination import paginate_items
from bot.ui.screen import Component, Screen
from bot.ui.truncation import join_within_limit
from cogs.countdown import routes
from cogs.countdown.routes import Tab, encode_action
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext
from cogs.countdown.text.error_messages import format_violation
from cogs.countdown.text.glossary import (
    ACTION_TERMS,
    format_action_points,
    format_effects,
    format_rating,
)
from engine.countdown.mechanics.proposed_materials import get_material_design, is_proposed
from engine.countdown.mechanics.ratings import resolve_attribute
from engine.countdown.model.enums import (
    ESPIONAGE_ACTIONS,
    LOWEST_ATTRIBUTE,
    RESEARCH_ACTIONS,
    Action,
    ActionType,
)
from engine.countdown.model.public_state import PublicState
from engine.countdown.views.action_builder import (
    find_next_field,
    list_next_options,
    list_retarget_options,
)
from engine.countdown.views.action_options import (
    ActionOption,
    ActionTypeSummary,
    compute_effect_magnitudes,
    find_new_design_violation,
    list_action_type_summaries,
)

_FIELD_PLACEHOLDERS = {
    "innovation": N_("Which innovation?"),
    "target": N_("Which rival?"),
    "material": N_("Which material?"),
    "attribute": N_("Which attribute?"),
}


def render_action_types_screen(render_context: RenderContext) -> Screen:
    """Render the select of available action types, and why the others are unavailable."""
    options: list[Component] = []
    blocked_by_reason: dict[str, list[str]] = defaultdict(list)
    for summary in list_action_type_summaries(render_context.view):
        term = ACTION_TERMS[summary.kind]
        if not summary.violation:
            options.append(
                build_option(
                    _(term.name), summary.kind, _format_action_summary(summary), emoji=term.emoji
                )
            )
        elif _is_applicable(render_context.public_state, summary.kind):
            blocked_by_reason[format_violation(summary.violation, render_context.names)].append(
                _(term.name)
            )
    return render_context.build_screen(
        _("Add an order"),
        build_action_row(
            build_select(routes.SELECT_ACTION(render_context.game_id), options, _("What to do?"))
        )
        if options
        else None,
        _build_unavailable_text(blocked_by_reason),
        build_action_row(render_context.build_tab_button(_("Back"), Tab.QUEUE)),
    )


def render_action_picker_screen(
    render_context: RenderContext, partial_action: Action, field_name: str
) -> Screen:
    """Render the select for `field_name`, the next missing field of `partial_action`."""
    valid_choices: list[ActionOption] = []
    blocked_by_reason: dict[str, list[str]] = defaultdict(list)
    for action_choice in list_next_options(render_context.view, partial_action):
        if action_choice.violation:
            blocked_by_reason[
                format_violation(action_choice.violation, render_context.names)
            ].append(_format_choice_label(render_context, action_choice, field_name, True))
        else:
            valid_choices.append(action_choice)
    page = paginate_items(valid_choices, render_context.page, MAX_OPTIONS)
    options = [
        build_option(
            _format_choice_label(render_context, action_choice, field_name),
            encode_action(action_choice.action),
            _format_choice_description(render_context, action_choice, field_name),
        )
        for action_choice in page.items
    ]
    term = ACTION_TERMS[partial_action.kind]
    selected_names = [
        str(render_context.names.format_param(name, value))
        for name in _FIELD_PLACEHOLDERS
        if (value := getattr(partial_action, name)) is not None
    ]
    return render_context.build_screen(
        " · ".join([_(term.name), *selected_names]),
        build_text(
            _(term.description),
            format_subtext(_format_espionage_odds(render_context))
            if partial_action.kind in ESPIONAGE_ACTIONS
            else None,
        ),
        _build_new_design_component(render_context, partial_action.kind)
        if partial_action.kind in RESEARCH_ACTIONS
        else None,
        build_action_row(
            build_select(
                routes.SELECT_ACTION(render_context.game_id),
                options,
                _(_FIELD_PLACEHOLDERS[field_name]),
            )
        )
        if options
        else None,
        page.build_pagination_row(
            partial(routes.SELECT_ACTION, render_context.game_id, encode_action(partial_action))
        ),
        _build_unavailable_text(blocked_by_reason),
        build_action_row(render_context.build_tab_button(_("Back"), Tab.ACTIONS)),
    )


def build_retarget_selects(render_context: RenderContext, action: Action) -> list[Component | None]:
    """Build one select for each field of the queued `action` that can take another value."""
    rows = []
    for field_name, choices in list_retarget_options(render_context.view, action).items():
        if all(choice.action == action for choice in choices):
            continue
        # A longer list keeps the current value and the newest inventions. The picker pages all.
        ranked_choices = sorted(choices, key=lambda choice: choice.action == action)
        options = [
            build_option(
                _format_choice_label(render_context, choice, field_name),
                encode_action(choice.action),
                _format_choice_description(render_context, choice, field_name),
                selected=choice.action == action,
            )
            for choice in choices
            if choice in ranked_choices[-MAX_OPTIONS:]
        ]
        custom_id = routes.RETARGET_ORDER(render_context.game_id, encode_action(action), field_name)
        placeholder = _(_FIELD_PLACEHOLDERS[field_name])
        rows.append(build_action_row(build_select(custom_id, options, placeholder)))
    return rows


def _is_applicable(public_state: PublicState, action_type: ActionType) -> bool:
    """Return False for an action against a Challenge that this game does not have."""
    required_challenges = {
        ActionType.STABILIZE: public_state.doomsday,
        ActionType.OVERCOME: public_state.impediment,
    }
    return required_challenges.get(action_type, public_state) is not None


def _format_espionage_odds(render_context: RenderContext) -> str:
    """Format the best chance of an espionage attempt, and the consequence of a failure."""
    template = _("The chance is {percent}%, or less against a defence. If it fails, you are named.")
    return template.format(percent=render_context.public_state.tuning.best_odds)


def _format_action_summary(summary: ActionTypeSummary) -> str:
    """Return the action type's description, prefixed by its minimum price where relevant."""
    description = _(ACTION_TERMS[summary.kind].description)
    if summary.min_price is None or summary.kind in (ActionType.GUARD, ActionType.OVERCOME):
        return description
    return f"{_('From {points} AP').format(points=summary.min_price)} · {description}"


def _build_new_design_component(
    render_context: RenderContext, action_type: ActionType
) -> Component | None:
    """Build the new-design button, or text giving the reason that it is unavailable."""
    if violation := find_new_design_violation(render_context.view, action_type):
        return build_text(format_subtext(format_violation(violation, render_context.names)))
    return build_action_row(build_design_button(render_context, action_type, ButtonStyle.primary))


def build_design_button(
    render_context: RenderContext,
    action_type: ActionType,
    style: ButtonStyle = ButtonStyle.secondary,
) -> Component:
    """Build the button that opens the material or innovation design editor."""
    label = (
        _("Design a material")
        if action_type is ActionType.RESEARCH_MATERIAL
        else _("Design an innovation")
    )
    return build_button(label, routes.EDIT_DESIGN(render_context.game_id, action_type), style)


def _format_choice_label(
    render_context: RenderContext,
    action_choice: ActionOption,
    field_name: str,
    is_markdown: bool = False,
) -> str:
    """Format the choice's `field_name` value, or the whole order if it has a draft design."""
    names = render_context.names if is_markdown else render_context.labels
    if action_choice.action.draft is not None:
        return render_context.format_order(action_choice.action, names)
    if field_name == "attribute" and action_choice.action.attribute == LOWEST_ATTRIBUTE:
        return _("My lowest attribute")
    return str(names.format_param(field_name, getattr(action_choice.action, field_name)))


def _format_choice_description(
    render_context: RenderContext, action_choice: ActionOption, field_name: str
) -> str:
    """Format the choice's cost and any shortage, with its rating, stock or effects."""
    project_context, action = render_context.view.own_context, action_choice.action
    has_exact_price = (
        find_next_field(render_context.public_state, action) is None
        or action.kind is ActionType.UTILIZE
    )
    parts = [
        format_action_points(action_choice.price)
        if has_exact_price
        else _("From {points} AP").format(points=action_choice.price)
    ]
    if action_choice.materials:
        parts[0] += f" + {render_context.labels.format_materials(action_choice.materials)}"
    if action_choice.shortage:
        parts.insert(0, _("⏳ Short of materials"))
    if field_name == "attribute" and action.attribute == LOWEST_ATTRIBUTE:
        lowest = resolve_attribute(project_context, LOWEST_ATTRIBUTE)
        template = _("now {attribute}, then whichever is lowest")
        parts.append(template.format(attribute=render_context.labels.format_attribute(lowest)))
    elif field_name == "attribute" and action.attribute is not None:
        owner = (
            render_context.public_state.projects[action.target]
            if action.target
            else project_context.project
        )
        parts.append(
            _("rating {rating}").format(rating=format_rating(owner.ratings[action.attribute]))
        )
    elif field_name == "material" and action.material is not None:
        if is_proposed(render_context.public_state, action.material):
            parts.insert(0, _("⏳ Waits for its vote"))
        parts.append(
            _("power {power} · you hold {stock}").format(
                power=get_material_design(render_context.public_state, action.material).power,
                stock=project_context.private_state.stocks.get(action.material, 0),
            )
        )
    elif field_name == "innovation" and action.innovation is not None:
        innovation = render_context.public_state.innovations[action.innovation]
        parts += format_effects(
            compute_effect_magnitudes(render_context.view, innovation.materials, innovation.effects)
        )
    return " · ".join(parts)


def _build_unavailable_text(blocked_by_reason: dict[str, list[str]]) -> Component | None:
    """Build the list of blocked choices grouped by reason, or None if there are none."""
    if not blocked_by_reason:
        return None
    entries = [
        f"-# **{join_within_limit(names, 160, ', ')}** — {reason}"
        for reason, names in blocked_by_reason.items()
    ]
    return build_text(_("**Not possible now**"), join_within_limit(entries, 2000))
