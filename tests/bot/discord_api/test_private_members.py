"""The private discord.py members that the bot uses exist, and only one package uses them."""

import ast
import inspect
from operator import attrgetter
from pathlib import Path

import discord
import pytest
from discord import app_commands
from discord.webhook.async_ import AsyncWebhookAdapter

ROOT = Path(__file__).parents[3]
ADVICE = f"changed in discord.py {discord.__version__}: update bot/discord_api"
# The playground patches SimCord, and postgres.py reads asyncpg's socket.
EXEMPT_PATHS = ("bot/discord_api/", "bot/playground/", "bot/database/postgres.py")
# Documented members of named tuples, `os` and SQLAlchemy rows.
DOCUMENTED_MEMBERS = {"_asdict", "_replace", "_fields", "_make", "_exit", "_mapping"}


@pytest.mark.parametrize(
    "path",
    [
        "client.http._HTTPClient__session._request",
        "client.http.add_role",
        "client.http.bulk_upsert_global_commands",
        "client.http.get_bot_gateway",
        "client.http.get_guilds",
        "client.http.remove_role",
        "client._connection.parsers",
        "shard._parent._backoff._exp",
        "shard._parent.ws._keep_alive.beat",
        "shard._parent.ws.log_receive",
        "shard._parent.ws.send_heartbeat",
        "shard._parent.ws.socket._handle_ping_pong_exception",
        "shard._parent.ws.socket._writer.transport.pause_reading",
        "guild._remove_thread",
    ],
)
async def test_private_member_exists_on_connected_client(connected_bot, path):
    client = connected_bot.bot
    roots = {"client": client, "shard": client.get_shard(0), "guild": client.guilds[0]}
    root, _, member = path.partition(".")
    try:
        attrgetter(member)(roots[root])
    except AttributeError:
        pytest.fail(f"{path} {ADVICE}")


@pytest.mark.parametrize(
    ("owner", "name", "expected_parameters"),
    [
        (app_commands.CommandTree, "_call", {"interaction"}),
        (AsyncWebhookAdapter, "request", {"route", "session", "payload", "multipart", "params"}),
        (discord.http.HTTPClient, "request", {"route", "files", "form"}),
    ],
)
def test_private_method_has_expected_parameters(owner, name, expected_parameters):
    method = getattr(owner, name, lambda: None)
    parameters = inspect.signature(method).parameters.keys()
    assert expected_parameters <= parameters, f"{owner.__name__}.{name} {ADVICE}"


@pytest.mark.parametrize("name", ["_to_json", "_from_json"])
def test_replaced_json_function_is_still_called(name):
    assert f"utils.{name}(" in inspect.getsource(discord.gateway), f"utils.{name} {ADVICE}"


def list_private_accesses(tree):
    """Return each `x.http` in `tree`, and each `x._name` that its module does not define."""
    nodes = list(ast.walk(tree))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    defined = {node.attr for node in attributes if getattr(node.value, "id", "") in ("self", "cls")}
    defined |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    defined |= {node.id for node in nodes if isinstance(node, ast.Name)}
    return [
        node.attr
        for node in attributes
        if node.attr == "http"
        or (
            node.attr.startswith("_")
            and not node.attr.endswith("__")
            and node.attr not in defined | DOCUMENTED_MEMBERS
        )
    ]


def test_other_packages_use_no_private_members():
    assert list_private_accesses(ast.parse("guild._threads, client.http")) == ["_threads", "http"]
    paths = [
        path.relative_to(ROOT) for name in ("bot", "cogs") for path in (ROOT / name).rglob("*.py")
    ]
    accesses = [
        f"{path}: {name}"
        for path in paths
        if not path.as_posix().startswith(EXEMPT_PATHS)
        for name in list_private_accesses(ast.parse((ROOT / path).read_bytes()))
    ]
    assert accesses == []
