"""Builders for Components V2 dictionaries, which are much cheaper than Views.

Components and lines that are None are omitted, so a screen can be written as one expression.
"""

from collections.abc import Iterable
from enum import IntEnum
from itertools import batched

from discord import ButtonStyle, ChannelType, ComponentType

from bot.i18n.translation import _
from bot.ui.markdown import truncate_text
from bot.ui.screen import Attachment, Component, Screen

MAX_OPTIONS = 25
MAX_TEXT_LENGTH = 4000
MAX_BUTTONS_PER_ROW = 5
MAX_MOBILE_LABEL_LENGTH = 34
"""The longest label that a mobile client shows without truncation."""


class Color(IntEnum):
    """Accent colors for containers, as RGB values."""

    BRAND = 0x7C5CFF
    SUCCESS = 0x2FB67C
    WARNING = 0xF2B134
    ERROR = 0xE5484D
    MUTED = 0x80848E


def build_container_screen(
    *components: Component | None,
    color: int = Color.BRAND,
    files: Iterable[Attachment] = (),
    mentioned_user_ids: Iterable[int] = (),
) -> Screen:
    """Return a screen with one container of `components` and an accent `color`."""
    container = {
        "type": ComponentType.container.value,
        "accent_color": int(color),
        "components": [*filter(None, components)],
    }
    return Screen([container], tuple(files), tuple(mentioned_user_ids))


def build_text_screen(*lines: str | None) -> Screen:
    """Return a screen that contains only the non-empty `lines` of text."""
    return Screen(
        [{"type": ComponentType.text_display.value, "content": "\n".join(filter(None, lines))}]
    )


def build_text(*lines: str | None) -> Component | None:
    """Return a text display of the non-empty `lines`, or None if there are none."""
    content = "\n".join(filter(None, lines))
    return {"type": ComponentType.text_display.value, "content": content} if content else None


def build_section(accessory: Component, *lines: str | None) -> Component:
    """Return a section that shows `lines` next to `accessory`, such as a button."""
    return {
        "type": ComponentType.section.value,
        "components": [build_text(*lines)],
        "accessory": accessory,
    }


def build_separator() -> Component:
    """Return a horizontal separator."""
    return {"type": ComponentType.separator.value}


def build_action_row(*components: Component | None) -> Component | None:
    """Return a row of up to five buttons or one select, or None if it is empty."""
    children = [*filter(None, components)]
    return {"type": ComponentType.action_row.value, "components": children} if children else None


def build_action_rows(
    buttons: Iterable[Component | None], buttons_per_row: int = MAX_BUTTONS_PER_ROW
) -> list[Component]:
    """Split `buttons` into action rows of at most `buttons_per_row`."""
    batches = batched(filter(None, buttons), buttons_per_row, strict=False)
    return [
        {"type": ComponentType.action_row.value, "components": list(batch)} for batch in batches
    ]


def build_button(
    label: str,
    custom_id: str,
    style: ButtonStyle = ButtonStyle.secondary,
    *,
    emoji: str | None = None,
    disabled: bool = False,
) -> Component:
    """Return a button, with `label` truncated to Discord's limit."""
    component: Component = {
        "type": ComponentType.button.value,
        "style": style.value,
        "label": truncate_text(label, 80),
        "custom_id": custom_id,
    }
    if emoji:
        component["emoji"] = {"name": emoji}
    if disabled:
        component["disabled"] = True
    return component


def build_link_button(label: str, url: str) -> Component:
    """Return a button that opens `url`."""
    return {
        "type": ComponentType.button.value,
        "style": ButtonStyle.link.value,
        "label": truncate_text(label, 80),
        "url": url,
    }


def build_option(
    label: str,
    value: object,
    description: str | None = None,
    *,
    emoji: str | None = None,
    selected: bool = False,
) -> Component:
    """Return an option for a select, radio group or checkbox group."""
    component: Component = {
        "label": truncate_text(label, 100),
        "value": str(value),
        "default": selected,
    }
    if description:
        component["description"] = truncate_text(description, 100)
    if emoji:
        component["emoji"] = {"name": emoji}
    return component


def build_select(
    custom_id: str,
    options: Iterable[Component],
    placeholder: str = "",
    *,
    min_values: int = 1,
    max_values: int = 1,
) -> Component:
    """Return a string select. `max_values` is capped at the number of options."""
    option_list = list(options)
    return {"type": ComponentType.select.value, "options": option_list} | _build_select_fields(
        custom_id, placeholder, min_values, min(max_values, len(option_list))
    )


def build_user_select(custom_id: str, placeholder: str = "") -> Component:
    """Return a select for exactly one user."""
    return {"type": ComponentType.user_select.value} | _build_select_fields(
        custom_id, placeholder, 1, 1
    )


def build_role_select(
    custom_id: str, placeholder: str = "", *, selected_id: int | None = None
) -> Component:
    """Return a select for zero or one role, with `selected_id` as its default."""
    defaults = _build_default_values("role", [selected_id] if selected_id else [])
    return (
        {"type": ComponentType.role_select.value}
        | defaults
        | _build_select_fields(custom_id, placeholder, 0, 1)
    )


def build_channel_select(
    custom_id: str,
    placeholder: str = "",
    *,
    selected_ids: Iterable[int] = (),
    min_values: int = 1,
    max_values: int = 1,
) -> Component:
    """Return a select for text, voice and announcement channels."""
    return {
        "type": ComponentType.channel_select.value,
        "channel_types": [ChannelType.text.value, ChannelType.voice.value, ChannelType.news.value],
        **_build_default_values("channel", selected_ids),
    } | _build_select_fields(custom_id, placeholder, min_values, max_values)


def build_image(image: Attachment, alt_text: str) -> Component:
    """Return a media gallery that shows `image`, which must be in the screen's files."""
    return build_linked_image(f"attachment://{image.name}", alt_text)


def build_linked_image(url: str, alt_text: str) -> Component:
    """Return a media gallery that shows the image at `url`, which Discord fetches."""
    item = {"media": {"url": url}, "description": truncate_text(alt_text, 1024)}
    return {"type": ComponentType.media_gallery.value, "items": [item]}


def build_file(file: Attachment) -> Component:
    """Return a file component for `file`, which must be in the screen's files."""
    return {"type": ComponentType.file.value, "file": {"url": f"attachment://{file.name}"}}


def strip_files(screen: Screen) -> Screen:
    """Return a copy of `screen` with no files: attached images go, downloads become a warning."""
    return Screen(
        _strip_file_components(screen.components), mentioned_user_ids=screen.mentioned_user_ids
    )


def _strip_file_components(components: list[Component]) -> list[Component]:
    """Recursively remove attachment galleries and replace file components with a warning."""
    stripped: list[Component | None] = []
    for component in components:
        match component["type"]:
            case ComponentType.media_gallery.value:
                if not component["items"][0]["media"]["url"].startswith("attachment:"):
                    stripped.append(component)
            case ComponentType.file.value:
                warning = _("The file is missing: Discord does not let me upload here right now.")
                stripped.append(build_text(f"⚠️ {warning}"))
            case ComponentType.container.value:
                children = _strip_file_components(component["components"])
                stripped.append(component | {"components": children})
            case _:
                stripped.append(component)
    return [*filter(None, stripped)]


def _build_default_values(entity_type: str, entity_ids: Iterable[int]) -> Component:
    """Return the `default_values` field, or no field if `entity_ids` is empty."""
    values = [{"id": str(entity_id), "type": entity_type} for entity_id in entity_ids]
    return {"default_values": values} if values else {}


def _build_select_fields(
    custom_id: str, placeholder: str, min_values: int, max_values: int
) -> Component:
    """Build the fields common to select menus, truncating `placeholder` to 150 characters."""
    fields: Component = {"custom_id": custom_id, "min_values": min_values, "max_values": max_values}
    if placeholder:
        fields["placeholder"] = truncate_text(placeholder, 150)
    return fields
