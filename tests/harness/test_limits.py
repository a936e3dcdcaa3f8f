"""Each of Discord's limits is reported for a request that exceeds only that limit."""

import pytest

from benchmarks.fake_discord.payload_validation import MAX_FILE_BYTES
from tests.harness.limits import find_limit_violation

DEFAULT_OPTIONS = [{"label": name, "value": name, "default": True} for name in "ab"]


def build_message_request(*components, **fields):
    return "POST", "/channels/1/messages", {"components": list(components), **fields}


def build_row_request(**component):
    return build_message_request({"type": 1, "components": [{"custom_id": "a", **component}]})


def build_modal_request(**component):
    field = {"type": 18, "label": "A", "component": {"custom_id": "a", **component}}
    modal = {"title": "A", "custom_id": "modal", "components": [field]}
    return "POST", "/interactions/1/token/callback", {"type": 9, "data": modal}


def build_command_request(**fields):
    return "PUT", "/applications/1/commands", [{"name": "a", "description": "b"} | fields]


@pytest.mark.parametrize(
    ("http_request", "expected"),
    [
        (build_message_request({"type": 10, "content": " "}), "a text is blank"),
        (build_message_request(*[{"type": 10, "content": "t" * 2001}] * 2), "text has length 4002"),
        (build_message_request({"type": 17, "components": []}), "components has length 0"),
        (build_message_request(nonce="n" * 26), "nonce has length 26"),
        (build_message_request(attachments=[{"description": "d" * 1025}]), "file description"),
        ((*build_message_request(), [MAX_FILE_BYTES + 1]), "TOO_LARGE"),
        (build_row_request(type=2, style=1, label=" "), "a button is blank"),
        (build_row_request(type=3, max_values=3, options=DEFAULT_OPTIONS), "exceeds the options"),
        (build_row_request(type=3, options=DEFAULT_OPTIONS), "exceed max_values"),
        (build_modal_request(type=4, value="abc", max_length=2), "value has length 3"),
        (build_modal_request(type=4, disabled=True), "is disabled"),
        (("POST", "/channels/1/threads", {"name": "n" * 101}), "thread name"),
        (build_command_request(description_localizations={"tr": "d" * 101}), "description of a"),
        (build_command_request(name_localizations={"tr": "iki kelime"}), "bad name"),
    ],
)
def test_find_limit_violation_exceeded_limit_is_named(http_request, expected):
    assert expected in find_limit_violation(*http_request)


@pytest.mark.parametrize(
    "http_request",
    [
        (*build_message_request({"type": 10, "content": "t" * 4000}), [MAX_FILE_BYTES]),
        build_row_request(type=3, max_values=2, options=DEFAULT_OPTIONS),
        build_modal_request(type=4, value="ab", max_length=2),
        build_command_request(description="d" * 100),
        ("PATCH", "/channels/1", {"archived": True}),
    ],
)
def test_find_limit_violation_request_at_limit_is_accepted(http_request):
    assert find_limit_violation(*http_request) is None
