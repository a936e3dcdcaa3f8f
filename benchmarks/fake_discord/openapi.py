"""Validates request bodies against Discord's OpenAPI file, if TEST_DISCORD_OPENAPI names one."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
lazy import jsonschema_rs

# Resolved at import, because the tests change the working directory.
SPEC_PATH = Path(name).resolve() if (name := os.environ.get("TEST_DISCORD_OPENAPI")) else None
MAX_MESSAGE_CHARACTERS = 300

violations: list[str] = []
"""What SimCord and the fake server found during this test. A fixture asserts that it is empty."""


def find_violations(method: str, path: str, body: object) -> list[str]:
    """Describe each schema violation in `body`. `path` excludes the /api/v10 prefix."""
    if SPEC_PATH is None or body is None or (method in ("GET", "DELETE") and not body):
        return []
    return _load_spec(SPEC_PATH).find_violations(method, path, body)


class _Spec:
    def __init__(self, document: dict[str, Any]) -> None:
        self._components = document["components"]
        self._paths = document["paths"]
        self._validators = {}
        # A literal segment such as @original takes precedence over a parameter.
        self._templates = sorted(self._paths, key=lambda template: template.count("{"))
        patterns = (re.sub(r"\{\w+\}", "[^/]+", template) for template in self._templates)
        self._path_pattern = re.compile("|".join(f"({pattern})" for pattern in patterns))

    def find_violations(self, method: str, path: str, body: object) -> list[str]:
        match = self._path_pattern.fullmatch(path)
        template = match and self._templates[match.lastindex - 1]
        operation = self._paths.get(template, {}).get(method.lower())
        if operation is None:
            return [f"{method} {path}: the OpenAPI file has no such operation"]
        if (method, template) not in self._validators:
            self._validators[method, template] = self._compile_validator(operation)
        validator, body = self._validators[method, template], _stringify_ids(body)
        if validator.is_valid(body):
            return []
        return [f"{method} {template}: {_describe_error(e)}" for e in validator.iter_errors(body)]

    def _compile_validator(self, operation: dict[str, Any]) -> jsonschema_rs.Draft202012Validator:
        if "requestBody" not in operation:
            return jsonschema_rs.Draft202012Validator({"const": {}})
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        return jsonschema_rs.Draft202012Validator(
            schema | {"components": self._components}, validate_formats=False
        )


@cache
def _load_spec(spec_path: Path) -> _Spec:
    return _Spec(msgspec.json.decode(spec_path.read_bytes()))


def _stringify_ids(body: Any) -> Any:
    """Unlike its schema, Discord accepts integers for `attachments[].id` and `recipient_id`."""
    if not isinstance(body, dict):
        return body
    body = _stringify_field(body, "recipient_id")
    if isinstance(body.get("attachments"), list):
        body = body | {"attachments": [_stringify_field(a, "id") for a in body["attachments"]]}
    return body | {"data": _stringify_ids(body["data"])} if "data" in body else body


def _stringify_field(mapping: Any, key: str) -> Any:
    is_integer = isinstance(mapping, dict) and type(mapping.get(key)) is int
    return mapping | {key: str(mapping[key])} if is_integer else mapping


def _describe_error(error: jsonschema_rs.ValidationError) -> str:
    """Report the cause of `error`: within anyOf or oneOf, from the closest branch."""
    while branches := [branch for branch in getattr(error.kind, "context", ()) if branch]:
        error = min(branches, key=_rank_branch)[0]
    pointer = "/".join(map(str, error.instance_path))
    return f"/{pointer}: {error.message[-MAX_MESSAGE_CHARACTERS:]}"


def _rank_branch(errors: list[jsonschema_rs.ValidationError]) -> tuple[bool, int, int]:
    has_wrong_type = any(error.instance_path[-1:] == ["type"] for error in errors)
    return has_wrong_type, -len(errors[0].instance_path), len(errors)
