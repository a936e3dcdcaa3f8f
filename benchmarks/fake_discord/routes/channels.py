"""The routes of channels, threads and their messages."""

import time
from typing import TYPE_CHECKING

from benchmarks.fake_discord import payload_validation, payloads
from benchmarks.fake_discord.errors import ApiError, ErrorCode, RateLimitError
from benchmarks.fake_discord.messages import (
    ALL_MENTIONS,
    MessageInput,
    require_permission,
    require_unlocked,
)
from benchmarks.fake_discord.models import (
    PRIVATE_THREAD,
    PUBLIC_THREAD,
    Channel,
    Json,
    Permission,
    generate_snowflake,
)
from benchmarks.fake_discord.routes.registry import RequestContext, register_route

if TYPE_CHECKING:
    from benchmarks.fake_discord.server import FakeDiscordServer


@register_route("POST /channels/*/messages", "write")
def send(call: RequestContext) -> Json:
    """Create a message, deduplicating by nonce."""
    discord, channel = call.discord, call.get_channel()
    required = Permission.SEND_MESSAGES_IN_THREADS if channel.parent else Permission.SEND_MESSAGES
    required |= Permission.ATTACH_FILES if call.files else 0
    required |= Permission.EMBED_LINKS if call.body.get("embeds") else 0
    require_permission(channel, discord.bot, required)
    require_unlocked(channel, discord.bot)
    if channel.guild is None:
        _require_open_dms(discord, min(channel.members))
    nonce = str(call.body.get("nonce") or "")
    payload_validation.check_nonce(nonce)
    duplicate = discord.nonces.get(nonce) if call.body.get("enforce_nonce") else None
    if duplicate and time.monotonic() - duplicate.created_at < discord.limits.nonce_ttl_seconds:
        return duplicate.data
    draft = MessageInput(call.body, call.files, ALL_MENTIONS)
    message = discord.messages.create_message(channel, discord.bot, draft)
    if nonce:
        discord.nonces[nonce] = message
    return message.data


def _require_open_dms(discord: FakeDiscordServer, user_id: int) -> None:
    if not discord.users[user_id].accepts_dms:
        raise ApiError(ErrorCode.CANNOT_MESSAGE_USER)
    member_ids = {user_id, discord.bot.id}
    if not any(member_ids <= guild.members.keys() for guild in discord.guilds.values()):
        raise ApiError(ErrorCode.NO_MUTUAL_GUILDS)


@register_route("PATCH /channels/*/messages/*", "write")
def edit(call: RequestContext) -> Json:
    """Edit one of the bot's messages."""
    discord, message = call.discord, call.get_message(Permission.ATTACH_FILES if call.files else 0)
    if message.author is not discord.bot:
        raise ApiError(ErrorCode.NOT_THE_AUTHOR)
    require_unlocked(message.channel, discord.bot)
    if time.monotonic() - message.created_at > discord.limits.old_message_age_seconds:
        discord.limiter.consume_quota("old_edit", message.channel.id, "shared", 30046)
    return discord.messages.edit_message(
        message, MessageInput(call.body, call.files, ALL_MENTIONS)
    ).data


@register_route("GET /channels/*/messages/*")
def fetch(call: RequestContext) -> Json:
    """Fetch one message."""
    return call.get_message(Permission.READ_MESSAGE_HISTORY).data


@register_route("GET /channels/*/messages")
def history(call: RequestContext) -> list[Json]:
    """List a channel's messages, newest first."""
    messages = reversed(call.get_channel(Permission.READ_MESSAGE_HISTORY).messages.values())
    after, before = int(call.query.get("after", 0)), int(call.query.get("before", 1 << 63))
    matches = [
        message.data
        for message in messages
        if not message.ephemeral_recipient and after < message.id < before
    ]
    limit = int(call.query.get("limit", 50))
    return matches[-limit:] if "after" in call.query else matches[:limit]


@register_route("DELETE /channels/*/messages/*")
def delete(call: RequestContext) -> None:
    """Delete a message."""
    message = call.get_message()
    if message.author is not call.discord.bot:
        call.get_channel(Permission.MANAGE_MESSAGES)
    call.discord.messages.delete_message(message)


@register_route("POST /channels/*/typing")
def typing(call: RequestContext) -> None:
    """Accept a typing indicator."""
    call.get_channel()


@register_route("GET /channels/*")
def fetch_channel(call: RequestContext) -> Json:
    """Fetch a channel or thread."""
    return payloads.build_channel(call.get_channel())


@register_route("POST /channels/*/threads", None)
@register_route("POST /channels/*/messages/*/threads", None)
def create_thread(call: RequestContext) -> Json:
    """Create a thread, optionally from a message."""
    discord, starter = call.discord, call.get_message() if len(call.args) == 2 else None
    thread_type = PUBLIC_THREAD if starter else call.body.get("type", PRIVATE_THREAD)
    is_public = thread_type == PUBLIC_THREAD
    parent = call.get_channel(
        Permission.CREATE_PUBLIC_THREADS if is_public else Permission.CREATE_PRIVATE_THREADS
    )
    if parent.guild is None or parent.parent:
        raise ApiError(ErrorCode.WRONG_CHANNEL_TYPE)
    discord.limiter.consume_route_quota("thread", parent.guild.id, call.response_headers)
    payload_validation.check_thread_name(call.body["name"])
    if starter and starter.id in discord.channels:
        raise ApiError(ErrorCode.THREAD_EXISTS)
    active_count = sum(
        bool(channel.parent and not channel.archived) for channel in parent.guild.channels.values()
    )
    if active_count >= discord.limits.max_active_threads:
        raise ApiError(ErrorCode.TOO_MANY_THREADS)
    thread_id = starter.id if starter else generate_snowflake()
    thread = Channel(
        call.body["name"], thread_type, parent.guild, parent, thread_id, {discord.bot.id}
    )
    return payloads.build_channel(discord.register_channel(thread))


@register_route("PATCH /channels/*")
def edit_thread(call: RequestContext) -> Json:
    """Rename, archive or lock a thread."""
    thread = call.get_channel(Permission.MANAGE_THREADS if "locked" in call.body else 0)
    if thread.parent is None:
        raise ApiError(ErrorCode.MISSING_PERMISSIONS)
    require_unlocked(thread, call.discord.bot)
    archived = call.body.get("archived", thread.archived)
    if thread.archived and archived:
        raise ApiError(ErrorCode.THREAD_ARCHIVED)
    if "name" in call.body:
        call.discord.limiter.consume_quota("rename", thread.id, "shared")
        thread.name = call.body["name"]
    call.discord.update_thread(thread, archived=archived, locked=call.body.get("locked"))
    return payloads.build_channel(thread)


@register_route("DELETE /channels/*")
def delete_thread(call: RequestContext) -> Json:
    """Delete a thread."""
    thread = call.get_channel(Permission.MANAGE_THREADS)
    call.discord.delete_channel(thread)
    return payloads.build_channel(thread)


@register_route("PUT /channels/*/thread-members/*")
def add_to_thread(call: RequestContext) -> None:
    """Add a member to a thread."""
    thread = call.get_channel(Permission.SEND_MESSAGES_IN_THREADS)
    if thread.archived:
        raise ApiError(ErrorCode.THREAD_ARCHIVED)
    thread.members.add(int(call.args[1]))


@register_route("POST /users/@me/channels", None)
def open_dm(call: RequestContext) -> Json:
    """Open a DM channel."""
    user = call.discord.users.get(int(call.body["recipient_id"]))
    if user is None:
        raise ApiError(ErrorCode.UNKNOWN_USER)
    try:
        call.discord.limiter.consume_quota("open_dm", None, "user")
    except RateLimitError:
        raise ApiError(ErrorCode.OPENING_DMS_TOO_FAST) from None
    return payloads.build_channel(call.discord.get_dm_channel(user))
