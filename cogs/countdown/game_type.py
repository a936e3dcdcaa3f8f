"""The loaded Countdown game type, its message slots and channel checks."""

import discord

from bot.discord_api.shards import ShardTracker
from bot.games.game import CREATOR_SEAT, Game
from bot.i18n.translation import _
from bot.interactions.permissions import (
    get_required_permissions,
    list_missing_permissions,
)
from bot.repositories.games import MessageLocation
from bot.ui.markdown import build_jump_url
from cogs.countdown.screens.common.render_context import RenderContext
from engine.countdown.model.enums import Phase
from engine.countdown.model.state import CountdownState
from engine.countdown.views.view import create_view

CountdownGame = Game[CountdownState]

SUMMARY_SLOT = "card"
THREAD_SLOT = "talk"
DELETED_CHANNEL_SLOT = "lost"
"""Stores the ID of a channel that Discord reported as unknown."""
INACCESSIBLE_CHANNEL_SLOT = "inaccessible"
"""Stores the ID of a channel in which the latest post failed with Missing Access."""


def build_render_context(game: CountdownGame, seat: int | None = None) -> RenderContext:
    """Return the render context for `seat`, or for a spectator if it is None."""
    thread_location = game.locations.get(THREAD_SLOT)
    return RenderContext(
        game.id,
        create_view(game.state, seat),
        {
            player_seat: participant.user_id
            for player_seat, participant in game.participants.items()
            if player_seat > CREATOR_SEAT
        },
        thread_url=build_jump_url(game.guild_id, thread_location.channel_id)
        if thread_location
        else None,
    )


def get_public_language(game: CountdownGame) -> str:
    """Return the language of the only seated person once sign-up has ended, else the game's."""
    languages = [
        participant.language
        for seat, participant in game.participants.items()
        if seat > CREATOR_SEAT
    ]
    is_solo = len(languages) == 1 and game.state.board.phase is not Phase.SIGN_UP
    return languages[0] if is_solo else game.language


def list_former_keys(game: CountdownGame, user_id: int) -> tuple[int, ...]:
    """Return the user's keys in `former_players`, one for each time that they lost a seat."""
    return tuple(
        key
        for key, participant in game.participants.items()
        if participant.user_id == user_id and key in game.state.former_players
    )


def is_channel_deleted(client: discord.Client, game: CountdownGame) -> bool:
    """Return True if the game's channel was reported deleted and is not in the cache.

    The channel reappears in the cache when the bot is added to its guild again.
    """
    return game.locations.get(DELETED_CHANNEL_SLOT) == MessageLocation(
        game.channel_id
    ) and not client.get_channel(game.channel_id)


def list_missing_channel_permissions(
    client: discord.Client,
    game: CountdownGame,
    required: dict[str, str] | None = None,
    *,
    ignored_flag: str | None = None,
) -> list[str]:
    """Return the `required` permissions that the bot lacks in the game's channel.

    `required` defaults to those needed to run a game, and `ignored_flag` is left out of them. The
    list is empty if the channel is not cached.
    """
    channel = client.get_channel(game.channel_id)
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or not channel.guild.me:
        return []
    required = required or get_required_permissions(channel.type.value)
    required = {flag: name for flag, name in required.items() if flag != ignored_flag}
    return list_missing_permissions(channel.permissions_for(channel.guild.me), required)


def can_post_to_channel(
    client: discord.Client, shard_tracker: ShardTracker, game: CountdownGame
) -> bool:
    """Return False if Discord is certain to reject a post in the game's channel.

    Rejected requests count toward Discord's invalid request limit. Attach Files is not required,
    because charts are optional.
    """
    is_removed_from_guild = client.is_ready() and client.get_guild(game.guild_id) is None
    if is_removed_from_guild and shard_tracker.owns_guild(game.guild_id):
        return False
    return not is_channel_deleted(client, game) and not list_missing_channel_permissions(
        client, game, ignored_flag="attach_files"
    )


def format_channel_warning(client: discord.Client, game: CountdownGame) -> str | None:
    """Return a warning if the channel is deleted or lacks permissions, otherwise None."""
    if game.state.board.options.practice:
        return None
    if is_channel_deleted(client, game):
        return _(
            "This game's channel is gone. Play goes on here; a moderator can give it a new one"
            " with `/countdown manage`."
        )
    is_inaccessible = game.locations.get(INACCESSIBLE_CHANNEL_SLOT) == MessageLocation(
        game.channel_id
    )
    # Of a server's channels, only threads leave the cache when the bot loses access.
    if (
        is_inaccessible
        and client.get_guild(game.guild_id)
        and not client.get_channel(game.channel_id)
    ):
        template = _(
            "I cannot post the news in {channel}: I am not in that thread. Mention me there to "
            "add me. Play goes on here."
        )
        return template.format(channel=f"<#{game.channel_id}>")
    if permission_names := list_missing_channel_permissions(client, game):
        template = _("To post the news in {channel} I need: {names}. Play goes on here.")
        return template.format(channel=f"<#{game.channel_id}>", names=", ".join(permission_names))
    return None
