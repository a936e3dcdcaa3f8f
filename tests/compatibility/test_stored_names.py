"""A snapshot of every name in the database and in custom IDs. It holds no Python name.

Regenerate: UPDATE_SNAPSHOT=1 .venv/bin/python -m pytest tests/compatibility/test_stored_names.py
A line that changes or disappears needs an alias, a format upgrade or a migration.
"""

import inspect
import os
from enum import Enum, StrEnum
from pathlib import Path
from typing import get_type_hints

from pydantic import TypeAdapter

from bot.database.tables import load_metadata
from bot.question_bank.packs.repository import BUCKET_COUNTS_FORMAT
from bot.repositories.outbox import PAYLOAD_FORMAT
from engine.trivia.mechanics.duel_history import DuelResult
from tests.compatibility.documents import (
    COLUMN_MODELS,
    STATE_MODELS,
    get_draft_models,
    get_event_models,
    list_classes,
)

SNAPSHOT_PATH = Path(__file__).with_name("stored_names.txt")


def describe_schema(path, schema, definitions):
    """Yield one line for each leaf of a JSON schema."""
    if "$ref" in schema:
        children = [(path, definitions[schema["$ref"].rpartition("/")[2]])]
    elif "anyOf" in schema:
        children = [(path, option) for option in schema["anyOf"]]
    elif schema.get("properties"):
        children = [(f"{path}.{key}", value) for key, value in schema["properties"].items()]
    elif items := schema.get("prefixItems"):
        children = [(f"{path}[{n}/{len(items)}]", item) for n, item in enumerate(items, 1)]
    elif schema.get("items"):
        children = [(f"{path}[]", schema["items"])]
    elif isinstance(values := schema.get("additionalProperties"), dict):
        children = [(f"{path}{{}}", values)]
    else:
        children = []
        if schema.get("type") != "null":
            yield f"{path}: {'|'.join(sorted(schema.get('enum', [schema.get('type', 'any')])))}"
    for child_path, child in children:
        yield from describe_schema(child_path, child, definitions)


def describe_type(path, stored_type):
    schema = TypeAdapter(stored_type).json_schema(mode="serialization")
    return describe_schema(path, schema, schema.get("$defs"))


def describe_documents():
    models = {f"json {table}.{column}": model for (table, column), model in COLUMN_MODELS.items()}
    models |= {f"draft {key}": model for key, model in get_draft_models().items()}
    for kind, state_model in STATE_MODELS.items():
        models[f"state {kind}"] = state_model
        models |= {f"event {kind} {name}": model for name, model in get_event_models(kind).items()}
    for path, model in models.items():
        assert model.model_config["serialize_by_alias"]
        yield f"{path} version {model.document_format.version}"
        yield from describe_type(path, model)
    yield from describe_type("state trivia.history", DuelResult)
    yield f"json outbox_jobs.payload version {PAYLOAD_FORMAT.version}"
    yield f"json question_uploads.bucket_counts version {BUCKET_COUNTS_FORMAT.version}"


def describe_route(name, handler):
    hints = get_type_hints(handler)
    _context, *parameters = inspect.signature(handler).parameters.values()
    arguments = [
        ("|".join(sorted(map(str, hint))) if issubclass(hint, Enum) else hint.__name__)
        + ("" if parameter.default is parameter.empty else "?")
        for parameter in parameters
        for hint in [hints[parameter.name]]
    ]
    return f"route {name}/{len(arguments)} ({', '.join(arguments)})"


async def test_stored_names_match_snapshot(server):
    tables = load_metadata().tables.values()
    # Enums are also stored as dictionary keys, job payloads and select values.
    enums = [enum for package in ("engine", "cogs") for enum in list_classes(package, StrEnum)]
    lines = {
        *describe_documents(),
        *(f"column {table.name}.{column.name}" for table in tables for column in table.c),
        *(f"enum {'|'.join(sorted(enum))}" for enum in enums),
        *(f"job {kind}" for kind in server.bot.outbox._handlers),
        *(describe_route(name, route.method) for name, route in server.bot.router._routes.items()),
    }
    if os.environ.get("UPDATE_SNAPSHOT"):
        SNAPSHOT_PATH.write_text("\n".join(sorted(lines)) + "\n", encoding="utf-8")
    expected = set(SNAPSHOT_PATH.read_text(encoding="utf-8").splitlines())
    assert sorted(expected - lines) == [], "These stored names were removed or changed"
    assert sorted(lines - expected) == [], "New stored names: run with UPDATE_SNAPSHOT=1"
