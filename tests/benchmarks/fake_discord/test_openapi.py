"""The OpenAPI check must report invalid bodies, from SimCord and from the fake server."""

import json
import os
import subprocess
import sys

import aiohttp
import pytest

from benchmarks.fake_discord import FakeDiscordServer, openapi
from tests.harness.sample_bot import SampleBot

MESSAGES_PATH = "/channels/1/messages"
needs_discord_spec = pytest.mark.skipif(
    openapi.SPEC_PATH is None, reason="TEST_DISCORD_OPENAPI is not set"
)


@pytest.fixture
def use_strict_spec(tmp_path, monkeypatch):
    """Returns a function that selects a file with one route, whose `content` has maxLength 3."""
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Message"}}}
    document = {
        "paths": {
            "/channels/{channel_id}/messages": {"post": {"requestBody": {"content": content}}}
        },
        "components": {"schemas": {"Message": {"properties": {"content": {"maxLength": 3}}}}},
    }
    (spec_path := tmp_path / "openapi.json").write_text(json.dumps(document))
    return lambda: monkeypatch.setattr(openapi, "SPEC_PATH", spec_path)


def assert_one_content_violation(violations):
    (violation,) = violations
    violations.clear()
    assert violation.startswith("POST /channels/{channel_id}/messages: /content: ")


async def post_messages(*contents):
    headers = {"Authorization": f"Bot {FakeDiscordServer.token}"}
    async with FakeDiscordServer() as discord, aiohttp.ClientSession(headers=headers) as http:
        url = f"{discord.api_url}/channels/{discord.add_channel(discord.add_guild()).id}/messages"
        for content in contents:
            await http.post(url, json={"content": content}, raise_for_status=True)


async def test_fake_server_valid_body_passes():
    """The `schema_violations` fixture asserts at teardown."""
    await post_messages("abc")


async def test_fake_server_invalid_body_is_reported(use_strict_spec, schema_violations):
    use_strict_spec()
    await post_messages("abc", "abcd")
    assert_one_content_violation(schema_violations)


@pytest.fixture
def _toy_bot(monkeypatch):
    monkeypatch.setattr("tests.harness.simulated_guild.SingularityBot", SampleBot)


@pytest.mark.usefixtures("_toy_bot")
async def test_simcord_invalid_body_is_reported(server, use_strict_spec, schema_violations):
    use_strict_spec()
    for content in ("abc", "abcd"):
        await server.run_coroutine(server.bot.get_channel(server.channel.id).send(content))
    assert_one_content_violation(schema_violations)


def test_pytest_run_with_a_violation_fails(tmp_path, pytestconfig):
    (spec_path := tmp_path / "empty.json").write_text('{"paths": {}, "components": {}}')
    test_id = f"{__file__}::{test_fake_server_valid_body_passes.__name__}"
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", test_id],
        cwd=pytestconfig.rootpath,
        env=os.environ | {"TEST_DISCORD_OPENAPI": str(spec_path)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == pytest.ExitCode.TESTS_FAILED
    assert "Request bodies violate Discord's OpenAPI schema" in result.stdout


def test_find_violations_unknown_operation_is_reported(use_strict_spec):
    use_strict_spec()
    assert "no such operation" in openapi.find_violations("PATCH", MESSAGES_PATH, {})[0]


@needs_discord_spec
@pytest.mark.parametrize(
    ("method", "path", "body", "expected_pointer"),
    [
        ("POST", MESSAGES_PATH, {"content": 5}, "/content"),
        ("POST", MESSAGES_PATH, {"attachments": [{"id": True}]}, "/attachments/0/id"),
        ("POST", "/channels/1/threads", {"name": "x" * 101}, "/name"),
        ("PATCH", "/webhooks/1/token/messages/@original", {"flags": "64"}, "/flags"),
        (
            "POST",
            "/interactions/1/token/callback",
            {"type": 4, "data": {"components": [{"type": 10, "content": ""}]}},
            "/data/components/0/content",
        ),
    ],
)
def test_find_violations_invalid_field_is_named(method, path, body, expected_pointer):
    (violation,) = openapi.find_violations(method, path, body)
    assert f": {expected_pointer}: " in violation


@needs_discord_spec
def test_find_violations_integer_ids_are_accepted():
    body = {"attachments": [{"id": 0, "filename": "race.png"}]}
    assert not openapi.find_violations("POST", MESSAGES_PATH, body)
    assert not openapi.find_violations("POST", "/users/@me/channels", {"recipient_id": 1})
    assert body["attachments"][0]["id"] == 0
