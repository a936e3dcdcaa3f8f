"""The fake server's data model: users, guilds, channels and messages."""

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

Json = dict[str, Any]

DISCORD_EPOCH_MS = 1_420_070_400_000
BOT_ID = 1_200_000_000_000_000_000
TEXT, DM, VOICE, PUBLIC_THREAD, PRIVATE_THREAD = 0, 1, 2, 11, 12
EPHEMERAL, LOADING, SILENT, COMPONENTS_V2 = 1 << 6, 1 << 7, 1 << 12, 1 << 15

_sequence = itertools.count()


class Permission:
    """Permission bits as plain integers, because enum flags are slow to combine."""

    ADMINISTRATOR = 1 << 3
    MANAGE_GUILD = 1 << 5
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    MANAGE_MESSAGES = 1 << 13
    EMBED_LINKS = 1 << 14
    ATTACH_FILES = 1 << 15
    READ_MESSAGE_HISTORY = 1 << 16
    CONNECT = 1 << 20
    USE_APPLICATION_COMMANDS = 1 << 31
    MANAGE_THREADS = 1 << 34
    CREATE_PUBLIC_THREADS = 1 << 35
    CREATE_PRIVATE_THREADS = 1 << 36
    SEND_MESSAGES_IN_THREADS = 1 << 38
    ALL = (1 << 53) - 1
    EVERYONE = (
        VIEW_CHANNEL
        | SEND_MESSAGES
        | EMBED_LINKS
        | ATTACH_FILES
        | READ_MESSAGE_HISTORY
        | CONNECT
        | USE_APPLICATION_COMMANDS
        | CREATE_PUBLIC_THREADS
        | CREATE_PRIVATE_THREADS
        | SEND_MESSAGES_IN_THREADS
    )


def generate_snowflake() -> int:
    """Return a unique Discord ID for the current time."""
    return (int(time.time() * 1000) - DISCORD_EPOCH_MS) << 22 | next(_sequence) % (1 << 22)


def get_iso_timestamp() -> str:
    """Return the current UTC time in ISO 8601 format."""
    return datetime.now(UTC).isoformat()


def walk_components(components: list[Json]) -> Iterator[Json]:
    """Yield every component, nested ones included, in reading order."""
    for component in components:
        yield component
        if "components" in component:
            yield from walk_components(component["components"])
        if child := component.get("accessory") or component.get("component"):
            yield child


def assign_component_ids(components: list[Json]) -> None:
    """Give each component without an `id` its position in reading order, as Discord does."""
    for component_id, component in enumerate(walk_components(components), 1):
        component.setdefault("id", component_id)


@dataclass(eq=False, slots=True)
class User:
    """A Discord user or bot."""

    name: str
    id: int = field(default_factory=generate_snowflake)
    is_bot: bool = False
    accepts_dms: bool = True
    locale: str = "en-US"


@dataclass(eq=False, slots=True)
class Guild:
    """A Discord guild."""

    name: str
    id: int
    members: dict[int, User] = field(default_factory=dict, repr=False)
    granted_permissions: dict[int, int] = field(default_factory=dict, repr=False)
    """Extra permissions by member ID. Each is sent as a role with that ID."""
    channels: dict[int, Channel] = field(default_factory=dict, repr=False)
    """Channels and threads by ID."""
    locale: str = "en-US"
    everyone_permissions: int = Permission.EVERYONE
    roles: dict[int, int] = field(default_factory=dict, repr=False)
    """The permissions of each assignable role, by role ID."""
    bot_role_ids: list[int] = field(default_factory=list, repr=False)
    is_commands_only: bool = False
    """Whether the application was installed without the `bot` scope."""
    are_uploads_limited: bool = False


@dataclass(eq=False, slots=True)
class Channel:
    """A text channel, thread or DM channel."""

    name: str
    type: int = TEXT
    guild: Guild | None = None
    parent: Channel | None = None
    id: int = field(default_factory=generate_snowflake)
    members: set[int] = field(default_factory=set)
    """The user IDs of a thread's members or of a DM's recipient."""
    denied_permissions: dict[int, int] = field(default_factory=dict)
    """Denied permissions by member ID."""
    messages: dict[int, Message] = field(default_factory=dict, repr=False)
    archived: bool = False
    locked: bool = False
    deleted: bool = False

    def compute_permissions(self, user: User) -> int:
        """Return the effective permission bits of `user` in this channel."""
        if self.guild is None:
            return Permission.EVERYONE if user.is_bot or user.id in self.members else 0
        if user.id not in self.guild.members:
            return 0
        permissions = self.guild.everyone_permissions | self.guild.granted_permissions.get(
            user.id, 0
        )
        for role_id in self.guild.bot_role_ids if user.is_bot else ():
            permissions |= self.guild.roles[role_id]
        if permissions & Permission.ADMINISTRATOR:
            return Permission.ALL
        permissions &= ~(self.parent or self).denied_permissions.get(user.id, 0)
        return permissions if permissions & Permission.VIEW_CHANNEL else 0

    def is_visible_to(self, user: User) -> bool:
        """Return True if `user` can view this channel."""
        permissions = self.compute_permissions(user)
        if self.type == PRIVATE_THREAD and not permissions & Permission.MANAGE_THREADS:
            permissions *= user.id in self.members
        return bool(permissions) and not self.deleted


@dataclass(eq=False, slots=True)
class Message:
    """A message and its current payload."""

    id: int
    channel: Channel
    author: User
    data: Json
    """The API payload. An edit replaces this dict and does not mutate it."""
    ephemeral_recipient: User | None = None
    """The only user who can see the message, or None if it is public."""
    created_at: float = field(default_factory=time.monotonic)
    updated_at: float = field(default_factory=time.monotonic)
    deleted: bool = False

    def is_visible_to(self, user: User) -> bool:
        """Return True if `user` can see this message."""
        is_recipient = self.ephemeral_recipient is None or self.ephemeral_recipient is user
        return is_recipient and not self.deleted and self.channel.is_visible_to(user)

    @property
    def is_loading(self) -> bool:
        """Whether the message is the placeholder of a deferred response."""
        return bool(self.data["flags"] & LOADING)

    @property
    def enabled_components(self) -> dict[str, Json]:
        """The enabled buttons and selects by custom ID."""
        return {
            component["custom_id"]: component
            for component in walk_components(self.data["components"])
            if "custom_id" in component and not component.get("disabled")
        }

    @property
    def body(self) -> str:
        """The content and text displays, where a mention can ping."""
        displays = (
            component["content"]
            for component in walk_components(self.data["components"])
            if component["type"] == 10
        )
        return "\n".join(filter(None, (self.data["content"], *displays)))

    @property
    def text(self) -> str:
        """All text of the message, including embeds but not component labels."""
        embedded = (text for embed in self.data["embeds"] for text, _ in iterate_embed_texts(embed))
        return "\n".join(filter(None, (self.body, *embedded)))


def iterate_embed_texts(embed: Json) -> Iterator[tuple[str, int]]:
    """Yield (text, maximum length) for each text field of `embed`."""
    yield embed.get("author", {}).get("name", ""), 256
    yield embed.get("title", ""), 256
    yield embed.get("description", ""), 4096
    for entry in embed.get("fields", ()):
        yield entry["name"], 256
        yield entry["value"], 1024
    yield embed.get("footer", {}).get("text", ""), 2048
