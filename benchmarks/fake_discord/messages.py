"""Message creation, editing and deletion, shared by all routes."""

import time
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from benchmarks.fake_discord import call_log, payload_validation, payloads
from benchmarks.fake_discord.errors import ApiError, ErrorCode
from benchmarks.fake_discord.gateway import DIRECT_MESSAGES, GUILD_MESSAGES
from benchmarks.fake_discord.models import (
    COMPONENTS_V2,
    EPHEMERAL,
    LOADING,
    VOICE,
    Channel,
    Json,
    Message,
    Permission,
    User,
    assign_component_ids,
    generate_snowflake,
    get_iso_timestamp,
    walk_components,
)

if TYPE_CHECKING:
    from benchmarks.fake_discord.server import FakeDiscordServer

MessageListener = Callable[[Message], None]
ALL_MENTIONS = {"parse": ["users", "roles", "everyone"]}
USER_MENTIONS = {"parse": ["users"]}


class Upload(NamedTuple):
    """An uploaded file."""

    name: str
    content: bytes


class MessageInput(NamedTuple):
    """The body and files of a request that creates or edits a message."""

    body: Json
    files: tuple[Upload, ...] = ()
    default_mentions: Json = USER_MENTIONS


class MessageStore:
    """Applies message changes and notifies the gateway and the listeners."""

    def __init__(self, discord: FakeDiscordServer) -> None:
        self._discord = discord
        self.files: dict[str, bytes] = {}
        """Every attachment, by the path of its URL."""
        self.listeners: defaultdict[Channel | None, list[MessageListener]] = defaultdict(list)

    def create_message(
        self,
        channel: Channel,
        author: User,
        message_input: MessageInput,
        recipient: User | None = None,
    ) -> Message:
        """Create a message. If it is ephemeral, only `recipient` can see it."""
        _require_uploads_allowed(channel, message_input)
        message_id = generate_snowflake()
        flags = message_input.body.get("flags") or 0
        defaults: Json = {
            "id": str(message_id),
            "channel_id": str(channel.id),
            "author": payloads.build_user(author),
            "type": 0,
            "content": "",
            "embeds": [],
            "components": [],
            "attachments": [],
            "mentions": [],
            "mention_roles": [],
            "mention_everyone": False,
            "pinned": False,
            "tts": False,
            "timestamp": get_iso_timestamp(),
            "edited_timestamp": None,
            "flags": flags if recipient else flags & ~EPHEMERAL,
        }
        data = defaults if flags & LOADING else self._merge_input(defaults, message_input)
        message = Message(
            message_id, channel, author, data, recipient if flags & EPHEMERAL else None
        )
        if channel.archived and not message.ephemeral_recipient:
            self._discord.update_thread(channel, archived=False)
        channel.messages[message_id] = message
        self._record_pings(message, message_input, is_edit=False)
        self._publish_event(message, "MESSAGE_CREATE")
        return message

    def edit_message(self, message: Message, message_input: MessageInput) -> Message:
        """Apply `message_input` to `message`."""
        if message.deleted:
            raise ApiError(ErrorCode.UNKNOWN_MESSAGE)
        if message.channel.archived and not message.ephemeral_recipient:
            raise ApiError(ErrorCode.THREAD_ARCHIVED)
        _require_uploads_allowed(message.channel, message_input)
        was_loading = message.is_loading
        flags = (
            message.data["flags"] & ~LOADING
            | (message_input.body.get("flags") or 0) & COMPONENTS_V2
        )
        message.data = self._merge_input(
            message.data | {"flags": flags, "edited_timestamp": get_iso_timestamp()}, message_input
        )
        message.updated_at = time.monotonic()
        self._record_pings(message, message_input, is_edit=not was_loading)
        self._publish_event(message, "MESSAGE_UPDATE")
        return message

    def delete_message(self, message: Message) -> None:
        """Delete `message` and publish the event."""
        message.deleted = True
        message.channel.messages.pop(message.id, None)
        self._publish_event(message, "MESSAGE_DELETE")

    def store_attachment(self, upload: Upload) -> Json:
        """Store `upload` and return its attachment payload."""
        payload_validation.check_file_size(len(upload.content))
        attachment_id = generate_snowflake()
        path = f"/attachments/{attachment_id}/{upload.name}"
        self.files[path] = upload.content
        url = self._discord.origin + path
        size = len(upload.content)
        names = {"id": str(attachment_id), "filename": upload.name}
        return names | {"size": size, "url": url, "proxy_url": url}

    def _merge_input(self, data: Json, message_input: MessageInput) -> Json:
        body = message_input.body
        if "content" in body:
            data["content"] = body["content"] or ""
        for key in ("embeds", "components"):
            if key in body:
                data[key] = body[key] or []
        if "attachments" in body:
            retained_ids = {str(attachment["id"]) for attachment in body["attachments"] or ()}
            data["attachments"] = [old for old in data["attachments"] if old["id"] in retained_ids]
        if message_input.files:
            data["attachments"] = [
                *data["attachments"],
                *map(self.store_attachment, message_input.files),
            ]
        payload_validation.check_message(data)
        assign_component_ids(data["components"])
        _resolve_media(data)
        return data

    def _record_pings(
        self, message: Message, message_input: MessageInput, *, is_edit: bool
    ) -> None:
        if not message.author.is_bot:
            return
        allowed = message_input.body.get("allowed_mentions")
        pings = call_log.list_pings(
            message, message_input.default_mentions if allowed is None else allowed, is_edit=is_edit
        )
        self._discord.call_log.pings += pings
        if pings and message.channel.parent and not message.ephemeral_recipient:
            message.channel.members.update(
                ping.target for ping in pings if isinstance(ping.target, int)
            )

    def _publish_event(self, message: Message, event: str) -> None:
        channel, gateway = message.channel, self._discord.gateway
        intent = GUILD_MESSAGES if channel.guild else DIRECT_MESSAGES
        if not message.ephemeral_recipient and any(
            session.intents & intent for session in gateway.sessions.values()
        ):
            data = message.data
            if guild := channel.guild:
                member = payloads.build_member(guild, message.author)
                data = data | {"guild_id": str(guild.id), "member": member}
            gateway.dispatch_event(channel.guild, event, data, intent)
        for key in (channel.parent or channel, None):
            for listener in self.listeners.get(key, ()):
                listener(message)


def require_permission(channel: Channel, user: User, required: int = 0) -> None:
    """Raise `ApiError` unless `user` can view `channel` and has the `required` permissions."""
    if not channel.is_visible_to(user):
        raise ApiError(ErrorCode.MISSING_ACCESS)
    if channel.type == VOICE and not channel.compute_permissions(user) & Permission.CONNECT:
        raise ApiError(ErrorCode.MISSING_ACCESS)
    if channel.compute_permissions(user) & required != required:
        raise ApiError(ErrorCode.MISSING_PERMISSIONS)


def require_unlocked(channel: Channel, user: User) -> None:
    """Raise `ApiError` if `channel` is locked and `user` cannot manage threads."""
    if channel.locked and not channel.compute_permissions(user) & Permission.MANAGE_THREADS:
        raise ApiError(ErrorCode.THREAD_LOCKED)


def _require_uploads_allowed(channel: Channel, message_input: MessageInput) -> None:
    if message_input.files and channel.guild and channel.guild.are_uploads_limited:
        raise ApiError(ErrorCode.UPLOADS_LIMITED)


def _resolve_media(data: Json) -> None:
    """Replace each `attachment://` URL with that of its file, which must be attached."""
    urls = {f"attachment://{file['filename']}": file["url"] for file in data["attachments"]}
    for component in walk_components(data["components"]):
        if component["type"] in (
            payload_validation.THUMBNAIL,
            payload_validation.GALLERY,
            payload_validation.FILE,
        ):
            for item in component.get("items") or [component]:
                media = item.get("media") or item["file"]
                if media["url"].startswith("attachment://"):
                    payload_validation.require_valid(
                        media["url"] in urls, f"{media['url']} is not attached"
                    )
                    media["url"] = urls[media["url"]]
