"""Validation of requests against Discord's limits, for the fake server and the SimCord tests.

Each check raises `ApiError`, and none modifies its argument.
"""

import re
from collections.abc import Sized

from benchmarks.fake_discord.errors import ApiError, ErrorCode
from benchmarks.fake_discord.models import COMPONENTS_V2, Json, iterate_embed_texts, walk_components

ROW, BUTTON, STRING_SELECT, TEXT_INPUT = 1, 2, 3, 4
SECTION, TEXT_DISPLAY, THUMBNAIL, GALLERY, FILE, SEPARATOR = 9, 10, 11, 12, 13, 14
CONTAINER, LABEL, FILE_UPLOAD, RADIO_GROUP, CHECKBOX_GROUP, CHECKBOX = 17, 18, 19, 21, 22, 23
SELECT_TYPES = frozenset({STRING_SELECT, 5, 6, 7, 8})
MAX_FILE_BYTES = 10 * 1024 * 1024
MAX_REQUEST_BYTES = 25 * 1024 * 1024

_CONTAINER_CHILD_TYPES = frozenset({ROW, SECTION, TEXT_DISPLAY, GALLERY, FILE, SEPARATOR})
_ALLOWED_CHILD_TYPES = {
    ROW: SELECT_TYPES | {BUTTON, TEXT_INPUT},
    SECTION: frozenset({TEXT_DISPLAY}),
    CONTAINER: _CONTAINER_CHILD_TYPES,
}
_SELECT_LENGTH_LIMITS = (("custom_id", 1, 100), ("placeholder", 0, 150))
_LENGTH_LIMITS: dict[int, tuple[tuple[str, int, int], ...]] = {
    **dict.fromkeys(SELECT_TYPES, _SELECT_LENGTH_LIMITS),
    ROW: (("components", 1, 5),),
    BUTTON: (("label", 0, 80), ("custom_id", 0, 100), ("url", 0, 512)),
    STRING_SELECT: (*_SELECT_LENGTH_LIMITS, ("options", 1, 25)),
    TEXT_INPUT: (("custom_id", 1, 100), ("placeholder", 0, 100)),
    SECTION: (("components", 1, 3), ("accessory", 1, 99)),
    TEXT_DISPLAY: (("content", 1, 4000),),
    THUMBNAIL: (("description", 0, 1024),),
    GALLERY: (("items", 1, 10),),
    FILE: (),
    SEPARATOR: (),
    CONTAINER: (("components", 1, 40),),
    LABEL: (("label", 1, 45), ("description", 0, 100)),
    FILE_UPLOAD: (("custom_id", 1, 100),),
    RADIO_GROUP: (("custom_id", 1, 100), ("options", 2, 10)),
    CHECKBOX_GROUP: (("custom_id", 1, 100), ("options", 1, 10)),
    CHECKBOX: (("custom_id", 1, 100),),
}
_COMMAND_NAME_PATTERN = re.compile(r"[-_\w]{1,32}")


def require_valid(condition: object, message: str) -> None:
    """Raise an INVALID_FORM_BODY `ApiError` with `message` unless `condition` is truthy."""
    if not condition:
        raise ApiError(ErrorCode.INVALID_FORM_BODY, message)


def _check_length(name: str, value: Sized | None, min_length: int, max_length: int) -> None:
    length = len(value or "")
    if not min_length <= length <= max_length:
        raise ApiError(
            ErrorCode.INVALID_FORM_BODY,
            f"{name} has length {length}, not {min_length}-{max_length}",
        )


def check_file_size(byte_count: int) -> None:
    """Validate the size of one uploaded file."""
    if byte_count > MAX_FILE_BYTES:
        raise ApiError(ErrorCode.TOO_LARGE, f"a file has {byte_count} bytes")


def check_nonce(nonce: str) -> None:
    """Validate the nonce of a new message. An empty one stands for none."""
    _check_length("nonce", nonce, 0, 25)


def check_thread_name(name: str) -> None:
    """Validate the name of a new thread."""
    _check_length("thread name", name.strip(), 1, 100)


def check_message(data: Json) -> None:
    """Validate the state of a message after a send or an edit."""
    components = data["components"]
    if not (data["content"] or data["embeds"] or components or data["attachments"]):
        raise ApiError(ErrorCode.EMPTY_MESSAGE)
    _check_length("attachments", data["attachments"], 0, 10)
    for attachment in data["attachments"]:
        _check_length("file description", attachment.get("description"), 0, 1024)
    all_components = _check_components(components)
    top_level = {component["type"] for component in components}
    if data["flags"] & COMPONENTS_V2:
        require_valid(
            not data["content"] and not data["embeds"], "a V2 message has content or embeds"
        )
        require_valid(
            top_level <= _CONTAINER_CHILD_TYPES | {CONTAINER}, "a component cannot stand alone"
        )
        _check_length("components", all_components, 1, 40)
        _check_length(
            "text",
            "".join([child["content"] for child in all_components if "content" in child]),
            0,
            4000,
        )
        return
    require_valid(top_level <= {ROW}, "a classic message holds only rows")
    _check_length("rows", components, 0, 5)
    _check_length("content", data["content"], 0, 2000)
    _check_length("embeds", data["embeds"], 0, 10)
    for embed in data["embeds"]:
        _check_length("fields", embed.get("fields"), 0, 25)
    texts = [pair for embed in data["embeds"] for pair in iterate_embed_texts(embed)]
    for text, max_length in texts:
        _check_length("embed text", text, 0, max_length)
    _check_length("all embeds", "".join(text for text, _ in texts), 0, 6000)


def check_modal(data: Json) -> None:
    """Validate a modal payload."""
    _check_length("title", data.get("title"), 1, 45)
    _check_length("custom_id", data.get("custom_id"), 1, 100)
    _check_length("components", data.get("components"), 1, 5)
    require_valid(
        {child["type"] for child in data["components"]} <= {ROW, LABEL, TEXT_DISPLAY}, "unlabelled"
    )
    all_components = _check_components(data["components"])
    require_valid(
        not any(child.get("disabled") for child in all_components), "a modal's field is disabled"
    )


def check_choices(choices: list[Json]) -> None:
    """Validate the choices of a command option or an autocomplete response."""
    _check_length("choices", choices, 0, 25)
    for choice in choices:
        for name in _list_localizations(choice, "name"):
            _check_length("choice name", name.strip(), 1, 100)
        _check_length("choice value", str(choice["value"]), 0, 100)


def check_commands(commands: list[Json]) -> None:
    """Validate the payload of a bulk command registration."""
    _check_length("commands", commands, 0, 100)
    for command in commands:
        if command.get("type", 1) == 1:
            require_valid(
                _check_command(command) <= 8000, f"/{command['name']} exceeds 8000 characters"
            )


def _check_command(node: Json) -> int:
    """Validate a command or option, and return its length toward the 8000-character limit."""
    names = _list_localizations(node, "name")
    descriptions = _list_localizations(node, "description")
    for name in names:
        require_valid(
            _COMMAND_NAME_PATTERN.fullmatch(name) and name == name.lower(), f"bad name {name!r}"
        )
    for description in descriptions:
        _check_length(f"description of {node['name']}", description.strip(), 1, 100)
    options, choices = node.get("options") or [], node.get("choices") or []
    _check_length("options", options, 0, 25)
    check_choices(choices)
    require_valid(not (choices and node.get("autocomplete")), "choices together with autocomplete")
    own_length = max(map(len, names)) + max(map(len, descriptions))
    choices_length = sum(
        max(map(len, _list_localizations(choice, "name"))) + len(str(choice["value"]))
        for choice in choices
    )
    return own_length + choices_length + sum(map(_check_command, options))


def _list_localizations(node: Json, key: str) -> list[str]:
    """Return the default text under `key`, followed by its translations."""
    return [node[key], *(node.get(f"{key}_localizations") or {}).values()]


def _check_components(components: list[Json]) -> list[Json]:
    """Validate `components` and their descendants, and return them all in reading order."""
    all_components = list(walk_components(components))
    for component in all_components:
        component_type = component["type"]
        for key, min_length, max_length in _LENGTH_LIMITS[component_type]:
            _check_length(key, component.get(key), min_length, max_length)
        if component_type == BUTTON:
            label = component.get("label") or ""
            require_valid(label.strip() or component.get("emoji"), "a button is blank")
            require_valid(
                component.get("url" if component["style"] == 5 else "custom_id"), "no action"
            )
        elif component_type == TEXT_DISPLAY:
            require_valid(not component["content"].isspace(), "a text is blank")
        elif component_type == TEXT_INPUT:
            _check_length("value", component.get("value"), 0, component.get("max_length", 4000))
        elif component_type in _ALLOWED_CHILD_TYPES:
            child_types = [child["type"] for child in component["components"]]
            require_valid(
                _ALLOWED_CHILD_TYPES[component_type].issuperset(child_types),
                "a component is in the wrong parent",
            )
            require_valid(
                len(child_types) == 1 or SELECT_TYPES.isdisjoint(child_types),
                "a select shares its row",
            )
        elif "options" in component:
            _check_options(component)
    custom_ids = [
        component["custom_id"] for component in all_components if "custom_id" in component
    ]
    require_valid(len(set(custom_ids)) == len(custom_ids), "a custom_id is used twice")
    return all_components


def _check_options(component: Json) -> None:
    """Validate the options of a select, radio group or checkbox group."""
    options = component["options"]
    for option in options:
        _check_length("option label", option.get("label"), 1, 100)
        _check_length("option value", option.get("value"), 1, 100)
        _check_length("option description", option.get("description"), 0, 100)
    require_valid(
        len({option["value"] for option in options}) == len(options), "a value is used twice"
    )
    default_maximum = len(options) if component["type"] == CHECKBOX_GROUP else 1
    max_values = component.get("max_values") or default_maximum
    require_valid(max_values <= len(options), "max_values exceeds the options")
    default_count = sum(bool(option.get("default")) for option in options)
    require_valid(default_count <= max_values, "the default options exceed max_values")
