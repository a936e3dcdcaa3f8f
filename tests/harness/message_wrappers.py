"""Read-only wrappers for messages, modals and their components."""

import copy
import re
from dataclasses import dataclass

from simcord import ChannelHandle, MemberActor, RoleHandle
from simcord.components import walk_components

BUTTON, TEXT, LABEL, RADIO_GROUP = 2, 10, 18, 21
SELECT_TYPES = {3, 5, 6, 7, 8}
SELECT_TYPES_BY_HANDLE = {MemberActor: {5, 7}, RoleHandle: {6, 7}, ChannelHandle: {8}}


class ScreenText(str):
    """Text whose `in` matches whole numbers only, so "4 days" is not in "14 days"."""

    def __contains__(self, expected):
        prefix = r"(?<!\d)(?<!\d[.,])" if expected[:1].isdigit() else ""
        suffix = r"(?![.,]?\d)" if expected[-1:].isdigit() else ""
        return re.search(prefix + re.escape(expected) + suffix, self) is not None


@dataclass(frozen=True)
class Button:
    """A button of a message."""

    label: str
    custom_id: str | None
    style: int
    disabled: bool
    emoji: str | None
    url: str | None

    @classmethod
    def from_component(cls, component):
        """Create a `Button` from a component payload."""
        return cls(
            component.get("label") or "",
            component.get("custom_id"),
            component["style"],
            component.get("disabled", False),
            (component.get("emoji") or {}).get("name"),
            component.get("url"),
        )


@dataclass(frozen=True)
class Select:
    """A select menu of a message, or any field of a modal."""

    label: str
    component: dict

    @property
    def custom_id(self):
        return self.component["custom_id"]

    @property
    def disabled(self):
        return self.component.get("disabled", False)

    @property
    def options(self):
        """Each option's value, by its label."""
        return {option["label"]: option["value"] for option in self.component.get("options", [])}

    @property
    def default_labels(self):
        """The labels of the options that are selected by default."""
        return [
            option["label"] for option in self.component.get("options", []) if option.get("default")
        ]

    def accepts_choice(self, choice):
        """Return True if `choice` (a label, value, user, role or channel) can be selected."""
        if type(choice) in SELECT_TYPES_BY_HANDLE:
            return self.component["type"] in SELECT_TYPES_BY_HANDLE[type(choice)]
        return choice in self.options or choice in self.options.values()

    def get_option_value(self, choice):
        """Return the value of the option whose label or value is `choice`."""
        assert self.accepts_choice(choice), f"{choice!r} is not among {list(self.options)}"
        return self.options.get(choice, choice)


def filter_by_name(components, name):
    """Return the components whose label or custom ID is `name`.

    If there are none, return those whose label contains `name` as whole words.
    """
    exact = [
        component for component in components if name in (component.label, component.custom_id)
    ]
    pattern = rf"(?<!\w){re.escape(name)}(?!\w)"
    return exact or [component for component in components if re.search(pattern, component.label)]


def _list_texts(components):
    return [
        component["content"]
        for component in walk_components(components)
        if component["type"] == TEXT
    ]


class Message:
    """A live view of one message that reflects the bot's edits."""

    def __init__(self, backend, stored):
        self._backend = backend
        self.stored = stored
        self.id = stored.id
        self.channel_id = stored.channel_id

    @property
    def ephemeral(self):
        return self.stored.is_ephemeral

    @property
    def deleted(self):
        return self.id not in self._backend.messages.get(self.channel_id, {})

    @property
    def text(self):
        lines = [self.stored.content, *_list_texts(self.stored.components)]
        return ScreenText("\n".join(filter(None, lines)))

    @property
    def buttons(self):
        return [Button.from_component(component) for component in self._list_components({BUTTON})]

    @property
    def labels(self):
        """The labels of the enabled buttons."""
        return [button.label for button in self.buttons if not button.disabled]

    @property
    def selects(self):
        return [
            Select(component.get("placeholder") or "", component)
            for component in self._list_components(SELECT_TYPES)
        ]

    @property
    def files(self):
        """Each attachment's bytes, by its file name."""
        cdn = self._backend.cdn
        return {file["filename"]: cdn.get(file["url"]) for file in self.stored.attachments}

    @property
    def pinged_user_ids(self):
        """The IDs of the users whom the message notified."""
        return set(self.stored.ping_user_ids)

    def find_enabled_buttons(self, name):
        """Return the enabled buttons that match `name`."""
        return filter_by_name([button for button in self.buttons if not button.disabled], name)

    def copy(self):
        """Return a snapshot that ignores later edits, to simulate a stale client."""
        return Message(self._backend, copy.deepcopy(self.stored))

    def _list_components(self, component_types):
        return [
            component
            for component in walk_components(self.stored.components)
            if component["type"] in component_types
        ]

    def __eq__(self, other):
        return isinstance(other, Message) and self.id == other.id

    def __hash__(self):
        return hash(self.id)

    def __repr__(self):
        controls = [f"[{control.label}]" for control in (*self.buttons, *self.selects)]
        return f"<{'private' if self.ephemeral else 'public'} {self.text!r} {' '.join(controls)}>"


class Modal:
    """A modal that the bot has opened."""

    def __init__(self, result, actor):
        self.result = result
        self.actor = actor
        modal = result.modal
        self.title = modal["title"]
        self.text = "\n".join(_list_texts(modal["components"]))
        self.fields = [
            Select(component["label"], component["component"])
            for component in modal["components"]
            if component["type"] == LABEL
        ]

    def get_field(self, name):
        """Return the only field that matches `name`."""
        matches = filter_by_name(self.fields, name)
        assert len(matches) == 1, f"{len(matches)} fields match {name!r} in {self}"
        return matches[0]

    def build_values(self, answers):
        """Return {custom ID: value} for submission, with defaults for unanswered fields."""
        answers_by_id = {self.get_field(name).custom_id: answer for name, answer in answers.items()}
        values = {
            field.custom_id: _encode_answer(
                field, answers_by_id.get(field.custom_id, _get_default_value(field))
            )
            for field in self.fields
        }
        return {custom_id: value for custom_id, value in values.items() if value is not None}

    def __repr__(self):
        return f"<modal {self.title!r} {[field.label for field in self.fields]}>"


def _get_default_value(field):
    return field.component.get("value") or field.default_labels or None


def _encode_answer(field, answer):
    if answer is None or not field.options:
        return answer
    values = [
        field.get_option_value(choice)
        for choice in ([answer] if isinstance(answer, str) else answer)
    ]
    return values[0] if field.component["type"] == RADIO_GROUP else values
