"""The compressed guild cache, compared with discord.py's own after the same events."""

import random

import discord
import pytest

from benchmarks.fake_discord.payloads import build_role
from bot.discord_api.guild_cache import compress_guild_cache

GUILD_ID = 1


def build_channel(channel_id, name, channel_type=0):
    fields = {"position": 0, "permission_overwrites": [], "guild_id": str(GUILD_ID)}
    return fields | {"id": str(channel_id), "name": name, "type": channel_type}


def generate_events(rng):
    roles = [build_role(role_id, "first", 0) for role_id in range(1, 5)]
    channels = [build_channel(channel_id, "first") for channel_id in range(1, 5)]
    guild = {"id": str(GUILD_ID), "roles": roles}
    yield "GUILD_CREATE", guild | {"channels": [*channels, build_channel(9, "unknown type", 99)]}
    for index in range(8):
        key, action = rng.randrange(2, 7), rng.choice(["CREATE", "UPDATE", "DELETE"])
        role = {"guild_id": guild["id"], "role_id": key, "role": build_role(key, str(index), 8)}
        yield rng.choice(
            [
                (f"CHANNEL_{action}", build_channel(key, str(index))),
                (f"GUILD_ROLE_{action}", role),
                ("GUILD_UPDATE", guild),
            ]
        )


def describe_cache(seed, *, is_compressed):
    client, rng = discord.Client(intents=discord.Intents(guilds=True)), random.Random(seed)
    if is_compressed:
        compress_guild_cache(client)
    names = []
    for event, payload in generate_events(rng):
        client._connection.parsers[event](payload)
        guild, key = client.get_guild(GUILD_ID), rng.randrange(10)
        names.append((str(client.get_channel(key)), str(guild.get_role(key))))
    items = (*guild.channels, *guild.roles)
    return names, sorted((type(item).__name__, item.id, item.name) for item in items)


@pytest.mark.parametrize("seed", range(40))
def test_compressed_cache_after_random_events_equals_library_cache(seed):
    assert describe_cache(seed, is_compressed=True) == describe_cache(seed, is_compressed=False)
