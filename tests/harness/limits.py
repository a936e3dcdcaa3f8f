"""Applies the fake server's limits to SimCord's requests, as SimCord enforces only some of them."""

from benchmarks.fake_discord import payload_validation
from benchmarks.fake_discord.errors import ApiError
from benchmarks.fake_discord.interactions import CHOICES, MODAL
from benchmarks.fake_discord.models import COMPONENTS_V2


def find_limit_violation(method, path, body, file_sizes=()):
    """Return a description of the first limit that the request exceeds, or None."""
    try:
        for byte_count in file_sizes:
            payload_validation.check_file_size(byte_count)
        if method == "PUT" and path.endswith("/commands"):
            payload_validation.check_commands(body)
        elif path.endswith("/callback"):
            check_data = _CHECKS_BY_RESPONSE_TYPE.get(body["type"], _check_message_body)
            check_data(body.get("data") or {})
        elif path.endswith("/threads"):
            payload_validation.check_thread_name(body["name"])
        elif isinstance(body, dict):
            _check_message_body(body)
    except ApiError as error:
        return str(error)
    return None


def _check_message_body(body):
    """Validate the fields that a send or an edit sets. A body without any is not checked."""
    payload_validation.check_nonce(str(body.get("nonce") or ""))
    fields = {
        key: body.get(key) or [] for key in ("content", "embeds", "components", "attachments")
    }
    if any(fields.values()):
        # An edit need not repeat the flag, but only a V2 message has components other than rows.
        is_v2 = any(child["type"] != payload_validation.ROW for child in fields["components"])
        flags = COMPONENTS_V2 if is_v2 else body.get("flags") or 0
        payload_validation.check_message(fields | {"flags": flags})


_CHECKS_BY_RESPONSE_TYPE = {
    CHOICES: lambda data: payload_validation.check_choices(data["choices"]),
    MODAL: payload_validation.check_modal,
}
