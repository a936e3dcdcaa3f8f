"""Keeps each guild's channels and roles compressed until they are used.

As discord.py's objects they take about 40 kB for a guild, of which the bot reads a few.
"""

import zlib
from collections.abc import Callable, Iterator, MutableMapping
from functools import partial
from typing import Any

import discord
import msgspec
from discord.channel import _guild_channel_factory

type _Payload = dict[str, Any]

_ID_BYTES = 8


class CompressedObjectMap(MutableMapping[int, Any]):
    """Maps IDs to objects that `build_object` makes from `payloads` on first access.

    A built object is kept, because discord.py updates it in place.
    """

    __slots__ = ("_build_object", "_compressed", "_guild", "_objects", "_packed_ids")

    def __init__(
        self,
        guild: discord.Guild,
        payloads: list[_Payload],
        build_object: Callable[[discord.Guild, _Payload], Any],
    ) -> None:
        self._guild = guild
        self._build_object = build_object
        self._packed_ids = b"".join(int(item["id"]).to_bytes(_ID_BYTES) for item in payloads)
        self._compressed = zlib.compress(msgspec.json.encode(payloads), 1)
        self._objects: dict[int, Any] = {}
        """Built and added objects. None marks a deleted one."""

    def get(self, key: Any, default: Any = None) -> Any:
        """Return the object with the ID `key`, or `default`."""
        if key not in self._objects and self._may_contain(key):
            self._build_objects(key)
        return self._objects.get(key) or default

    def __getitem__(self, key: int) -> Any:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: int, value: Any) -> None:
        self._objects[key] = value

    def __delitem__(self, key: int) -> None:
        if key not in self:
            raise KeyError(key)
        self._objects[key] = None

    def __iter__(self) -> Iterator[int]:
        if self._packed_ids:
            self._build_objects()
            self._packed_ids = self._compressed = b""
        return iter([key for key, value in self._objects.items() if value])

    def __len__(self) -> int:
        return sum(1 for _key in self)

    def _may_contain(self, key: object) -> bool:
        """Return whether `key` occurs in the packed IDs; false positives are possible."""
        is_id = isinstance(key, int) and 0 <= key < 256**_ID_BYTES
        return is_id and key.to_bytes(_ID_BYTES) in self._packed_ids  # type: ignore[attr-defined]

    def _build_objects(self, only_id: int | None = None) -> None:
        """Decompress the payloads and cache the missing objects: all, or only that of `only_id`."""
        for payload in msgspec.json.decode(zlib.decompress(self._compressed)):
            key = int(payload["id"])
            if only_id in (None, key) and key not in self._objects:
                self._objects[key] = self._build_object(self._guild, payload)


def compress_guild_cache(client: discord.Client) -> None:
    """Make `client` store the channels and roles of each guild in a `CompressedObjectMap`."""
    parsers = client._connection.parsers
    for event in ("GUILD_CREATE", "GUILD_UPDATE"):
        parsers[event] = partial(_parse_guild, client, parsers[event])


def _parse_guild(
    client: discord.Client, library_parser: Callable[[_Payload], None], payload: _Payload
) -> None:
    """Parse a guild through discord.py, but store its roles and channels in compressed maps."""
    # The parser only schedules its listeners, so none sees the guild incomplete.
    library_parser({**payload, "channels": (), "roles": ()})
    guild: Any = client.get_guild(int(payload["id"]))
    if guild and "roles" in payload:
        guild._roles = CompressedObjectMap(guild, payload["roles"], _build_role)
    if guild and "channels" in payload:
        guild._channels = CompressedObjectMap(guild, payload["channels"], _build_channel)


def _build_role(guild: discord.Guild, payload: Any) -> discord.Role:
    return discord.Role(guild=guild, state=guild._state, data=payload)


def _build_channel(guild: discord.Guild, payload: Any) -> object:
    """Return the channel, or None if discord.py does not know its type."""
    channel_class, _channel_type = _guild_channel_factory(payload["type"])
    return channel_class and channel_class(guild=guild, state=guild._state, data=payload)
