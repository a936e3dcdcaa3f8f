"""Converts game events to rows of `game_events`."""

from collections.abc import Sequence
from typing import Any

from engine.game import Event

_NO_EVENT = {"event_index": 0, "type_name": None, "seat": None, "data": None, "format_version": 1}


def build_event_rows(
    game_id: int, version: int, created_at: float, events: Sequence[Event]
) -> list[dict[str, Any]]:
    """Return one row per event, or one placeholder row if `events` is empty."""
    transaction = {"game_id": game_id, "version": version, "created_at": created_at}
    return [
        {
            **transaction,
            "event_index": event_index,
            "type_name": event.type_name,
            "seat": vars(event).get("seat"),
            "data": event.model_dump_json(),
            "format_version": event.document_format.version,
        }
        for event_index, event in enumerate(events)
    ] or [transaction | _NO_EVENT]
