"""Builders for modals, and parsing of their submitted values."""

from collections.abc import Iterable
from typing import Any

from discord import ComponentType, TextStyle

from bot.ui.markdown import truncate_text
from bot.ui.screen import Component


def build_modal(title: str, custom_id: str, *fields: Component | None) -> Component:
    """Return a modal of one to five labeled fields or text displays, omitting None."""
    components = [field for field in fields if field]
    return {"title": truncate_text(title, 45), "custom_id": custom_id, "components": components}


def build_modal_field(
    label: str, input_component: Component, description: str | None = None
) -> Component:
    """Return a text input, select, radio group or checkbox group under `label`."""
    if "min_values" in input_component:
        input_component = input_component | {"required": input_component["min_values"] > 0}
    component = {
        "type": ComponentType.label.value,
        "label": truncate_text(label, 45),
        "component": input_component,
    }
    if description:
        component["description"] = truncate_text(description, 100)
    return component


def build_text_input(
    custom_id: str,
    value: str = "",
    *,
    max_length: int,
    required: bool = True,
    multiline: bool = False,
    placeholder: str = "",
) -> Component:
    """Return a text input, prefilled with `value` truncated to `max_length`."""
    component = {
        "type": ComponentType.text_input.value,
        "custom_id": custom_id,
        "style": (TextStyle.long if multiline else TextStyle.short).value,
        "max_length": max_length,
        "required": required,
    }
    if value:
        component["value"] = value[:max_length]
    if placeholder:
        component["placeholder"] = truncate_text(placeholder, 100)
    return component


def build_radio_group(custom_id: str, options: Iterable[Component]) -> Component:
    """Return a radio group of two to ten `options`, which must have no emoji."""
    return {
        "type": ComponentType.radio_group.value,
        "custom_id": custom_id,
        "options": list(options),
    }


def build_checkbox_group(
    custom_id: str, options: Iterable[Component], *, min_values: int = 0
) -> Component:
    """Return a checkbox group of one to ten `options`, which must have no emoji."""
    option_list = list(options)
    return {
        "type": ComponentType.checkbox_group.value,
        "custom_id": custom_id,
        "options": option_list,
        "min_values": min_values,
        "max_values": len(option_list),
    }


def parse_modal_values(components: list[Any]) -> dict[str, list[str]]:
    """Return {custom ID: values} for the `components` of a submitted modal."""
    values_by_id: dict[str, list[str]] = {}
    for label in components:
        if input_component := label.get("component"):
            value = input_component.get("value")
            values = input_component.get("values") or ([] if value is None else [value])
            values_by_id[input_component["custom_id"]] = [str(value) for value in values]
    return values_by_id
