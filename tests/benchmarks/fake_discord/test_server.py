"""The fake server must reject what Discord rejects, or results against it are invalid."""

import asyncio
from types import SimpleNamespace

import aiohttp
import pytest

from benchmarks.fake_discord import (
    FakeDiscordServer,
    Fault,
    InvalidUserActionError,
    Permission,
    Rate,
)

COMPONENTS_V2_FLAG = 1 << 15


def build_text(content):
    return {"type": 10, "content": content}


def build_button(custom_id="go", label="Go"):
    return {"type": 2, "style": 1, "label": label, "custom_id": custom_id}


def build_row(*components):
    return {"type": 1, "components": list(components)}


def build_select(option_count):
    options = [{"label": str(n), "value": str(n)} for n in range(option_count)]
    return {"type": 3, "custom_id": "pick", "options": options}


class RawBotClient(SimpleNamespace):
    """Acts as a bot through raw HTTP requests and gateway frames."""

    async def send_request(self, method, path, body=None):
        async with self.http.request(method, self.discord.api_url + path, json=body) as response:
            data = await response.json() if response.content_type == "application/json" else {}
            code = data.get("code") if isinstance(data, dict) else None
            return SimpleNamespace(
                status=response.status, headers=response.headers, data=data, code=code
            )

    async def post_message(self, channel=None, **body):
        return await self.send_request(
            "POST", f"/channels/{(channel or self.channel).id}/messages", body
        )

    async def connect_gateway(self, op=2, **data):
        socket = await self.http.ws_connect(self.discord.gateway_url)
        await socket.receive_json()
        await socket.send_json({"op": op, "d": {"token": self.discord.token, "intents": 1} | data})
        return socket

    async def wait_for_event(self, socket, name):
        while (frame := await socket.receive_json(timeout=10))["t"] != name:
            pass
        return frame

    async def start_interaction(self):
        """Click a new button; return the response task, the callback path and the webhook path."""
        socket = await self.connect_gateway()
        await self.wait_for_event(socket, "READY")
        response = await self.post_message(components=[build_row(build_button())])
        message = self.channel.messages[int(response.data["id"])]
        response_task = asyncio.create_task(self.ann.click_component(message, "go"))
        event = (await self.wait_for_event(socket, "INTERACTION_CREATE"))["d"]
        callback = f"/interactions/{event['id']}/{event['token']}/callback"
        return response_task, callback, f"/webhooks/{event['application_id']}/{event['token']}"

    async def create_thread(self):
        response = await self.send_request(
            "POST", f"/channels/{self.channel.id}/threads", {"name": "Arena"}
        )
        return self.discord.channels[int(response.data["id"])]


@pytest.fixture
async def raw_client():
    headers = {"Authorization": f"Bot {FakeDiscordServer.token}"}
    async with FakeDiscordServer() as discord, aiohttp.ClientSession(headers=headers) as http:
        guild = discord.add_guild()
        channel, ann = discord.add_channel(guild), discord.add_user("Ann", guild)
        yield RawBotClient(discord=discord, http=http, guild=guild, channel=channel, ann=ann)


async def test_interaction_accepts_only_one_initial_response(raw_client):
    response_task, callback, webhook = await raw_client.start_interaction()
    assert (await raw_client.send_request("POST", webhook, {"content": "early"})).code == 10015
    update = {"type": 7, "data": {"content": "pressed"}}
    assert (await raw_client.send_request("POST", callback, update)).status == 204
    assert (await raw_client.send_request("POST", callback, update)).code == 40060
    assert (await response_task).message.text == "pressed"


async def test_late_response_is_rejected_and_logged(raw_client):
    raw_client.discord.limits.response_timeout_seconds = 0.01
    response_task, callback, _ = await raw_client.start_interaction()
    assert not (await response_task).is_answered
    assert (await raw_client.send_request("POST", callback, {"type": 6})).code == 10062
    assert raw_client.discord.call_log.unanswered == ["go"]


async def test_ephemeral_message_is_private_and_editable_until_token_expires(raw_client):
    response_task, callback, webhook = await raw_client.start_interaction()
    await raw_client.send_request(
        "POST", callback, {"type": 4, "data": {"content": "secret", "flags": 64}}
    )
    reply, edit_body = await response_task, {"content": "changed"}
    assert reply.message in raw_client.ann.list_messages(raw_client.channel)
    assert reply.message not in raw_client.discord.add_user("Bob", raw_client.guild).list_messages(
        raw_client.channel
    )
    channel_path = f"/channels/{raw_client.channel.id}/messages/{reply.message.id}"
    assert (await raw_client.send_request("PATCH", channel_path, edit_body)).code == 10008
    reply.interaction.created_at -= 14 * 60
    assert (
        await raw_client.send_request("PATCH", f"{webhook}/messages/@original", edit_body)
    ).status == 200
    reply.interaction.created_at -= 60
    assert (
        await raw_client.send_request("PATCH", f"{webhook}/messages/@original", edit_body)
    ).code == 50027


@pytest.mark.parametrize(
    ("build_body", "limit"),
    [
        (lambda n: {"content": "x" * n}, 2000),
        (lambda n: {"embeds": [{"description": "x" * 3000}, {"description": "x" * n}]}, 3000),
        (lambda n: {"components": [build_row(build_button(label="x" * n))]}, 80),
        (lambda n: {"components": [build_row(build_button("x" * n))]}, 100),
        (lambda n: {"components": [build_row(*(build_button(str(i)) for i in range(n)))]}, 5),
        (lambda n: {"components": [build_row(build_button(str(i))) for i in range(n)]}, 5),
        (lambda n: {"components": [build_row(build_button()) for _ in range(n)]}, 1),
        (lambda n: {"components": [build_row(build_select(n))]}, 25),
        (
            lambda n: {
                "flags": COMPONENTS_V2_FLAG,
                "components": [build_text("x" * 2000), build_text("x" * n)],
            },
            2000,
        ),
        (
            lambda n: {
                "flags": COMPONENTS_V2_FLAG,
                "components": [{"type": 17, "components": [build_text("x")] * n}],
            },
            39,
        ),
        (
            lambda n: {
                "flags": COMPONENTS_V2_FLAG,
                "components": [build_text("x")],
                "content": "x" * n,
            },
            0,
        ),
        (lambda n: {"content": "x", "nonce": "1" * n}, 25),
    ],
)
async def test_size_limits_are_enforced_at_boundary(raw_client, build_body, limit):
    assert (await raw_client.post_message(**build_body(limit))).status == 200
    assert (await raw_client.post_message(**build_body(limit + 1))).code == 50035


async def test_channel_rate_limit_allows_five_writes_and_sets_headers(raw_client):
    raw_client.discord.limits.rates["write"] = Rate(5, 600)
    responses = [await raw_client.post_message(content="x") for _ in range(6)]
    assert [response.headers["X-RateLimit-Remaining"] for response in responses] == list("432100")
    assert [response.status for response in responses] == [200] * 5 + [429]
    assert (
        await raw_client.post_message(raw_client.discord.add_channel(raw_client.guild), content="x")
    ).status == 200


async def test_interaction_tokens_bypass_global_limit_but_have_own_limit(raw_client):
    raw_client.discord.limits.rates |= {"global": Rate(1, 600), "token": Rate(2, 600)}
    response_task, callback, webhook = await raw_client.start_interaction()
    assert (await raw_client.post_message(content="x")).data["global"] is True
    await raw_client.send_request("POST", callback, {"type": 6})
    edits = [
        await raw_client.send_request("PATCH", f"{webhook}/messages/@original", {})
        for _ in range(3)
    ]
    assert [edit.status for edit in edits] == [200, 200, 429]
    assert (await response_task).is_answered
    assert [
        raw_client.discord.call_log.count_rate_limited(scope) for scope in ("global", "user")
    ] == [1, 1]


async def test_archived_thread_rejects_edits_and_locked_thread_rejects_sends(raw_client):
    thread = await raw_client.create_thread()
    sent = await raw_client.post_message(thread, content="x")
    raw_client.discord.update_thread(thread, archived=True)
    path = f"/channels/{thread.id}/messages/{sent.data['id']}"
    assert (await raw_client.send_request("PATCH", path, {"content": "y"})).code == 50083
    await raw_client.post_message(thread, content="x")
    assert not thread.archived
    raw_client.discord.update_thread(thread, archived=True, locked=True)
    assert (await raw_client.post_message(thread, content="x")).code == 160005


async def test_each_access_failure_has_distinct_error_code(raw_client):
    raw_client.discord.deny_permissions(raw_client.channel, Permission.SEND_MESSAGES)
    assert (await raw_client.post_message(content="x")).code == 50013
    raw_client.ann.user.accepts_dms = False
    assert (await raw_client.post_message(raw_client.ann.dm, content="x")).code == 50007
    raw_client.discord.kick_bot(raw_client.guild)
    assert (await raw_client.post_message(content="x")).code == 50001
    raw_client.discord.delete_channel(raw_client.channel)
    assert (await raw_client.post_message(content="x")).code == 10003
    assert [call.code for call in raw_client.discord.call_log.rejected] == [
        50013,
        50007,
        50001,
        10003,
    ]


async def test_pings_follow_allowed_mentions(raw_client):
    content = "<@11> <@12> <@&13> @everyone"
    await raw_client.post_message(content=content, allowed_mentions={"parse": []})
    await raw_client.post_message(
        flags=COMPONENTS_V2_FLAG,
        components=[build_text(content)],
        allowed_mentions={"users": ["12"]},
    )
    assert [ping.target for ping in raw_client.discord.call_log.pings] == [12]
    await raw_client.post_message(content=content)
    assert {ping.target for ping in raw_client.discord.call_log.pings} == {
        11,
        12,
        "&13",
        "everyone",
    }


async def test_nonce_deduplicates_retry_after_connection_reset(raw_client):
    raw_client.discord.faults.add_fault(Fault("reset", ["send"], after_effect=True))
    raw_client.discord.faults.add_fault(Fault(503, ["send"]))
    body = {"content": "once", "nonce": "7", "enforce_nonce": True}
    with pytest.raises(aiohttp.ClientConnectionError):
        await raw_client.post_message(**body)
    assert len(raw_client.channel.messages) == 1
    assert [(await raw_client.post_message(**body)).status for _ in range(2)] == [503, 200]
    assert len(raw_client.channel.messages) == 1


@pytest.mark.parametrize(
    ("resumable", "expected"), [(True, (0, "CHANNEL_CREATE")), (False, (9, None))]
)
async def test_only_resumable_session_receives_missed_events(raw_client, resumable, expected):
    socket = await raw_client.connect_gateway()
    session_id = (await raw_client.wait_for_event(socket, "READY"))["d"]["session_id"]
    last_frame = await raw_client.wait_for_event(socket, "GUILD_CREATE")
    raw_client.discord.gateway.drop_connections(resumable=resumable)
    raw_client.discord.add_channel(raw_client.guild)
    frame = await (
        await raw_client.connect_gateway(6, session_id=session_id, seq=last_frame["s"])
    ).receive_json()
    assert (frame["op"], frame["t"]) == expected


async def test_dm_interaction_goes_to_shard_zero(raw_client):
    second_guild = raw_client.discord.add_guild()
    shard_0, shard_1 = [await raw_client.connect_gateway(shard=[shard, 2]) for shard in (0, 1)]
    assert (await raw_client.wait_for_event(shard_1, "GUILD_CREATE"))["d"]["id"] == str(
        second_guild.id
    )
    await raw_client.post_message(raw_client.ann.dm, components=[build_row(build_button())])
    [message] = raw_client.ann.list_messages(raw_client.ann.dm)
    with pytest.raises(InvalidUserActionError):
        await raw_client.ann.click_component(message, "absent")
    response_task = asyncio.create_task(raw_client.ann.click_component(message, "go"))
    assert "guild_id" not in (await raw_client.wait_for_event(shard_0, "INTERACTION_CREATE"))["d"]
    response_task.cancel()
