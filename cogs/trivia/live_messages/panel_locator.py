"""Finds the channels in which a new message would push a live trivia panel out of view."""

from dataclasses import dataclass

from bot.core.clock import Clock
from bot.games.cache import GameCache
from engine.trivia.rules import RULES


@dataclass(eq=False, kw_only=True)
class PanelLocator:
    """Looks at every game of a guild, because games can share a channel or a thread."""

    game_cache: GameCache
    clock: Clock

    def collect_channel_ids(self, guild_id: int) -> set[int]:
        """Return the channels with an editable ephemeral message of an unfinished trivia game."""
        now = self.clock.now()
        return {
            token.origin.channel_id
            for game in self.game_cache
            if game.guild_id == guild_id and game.adapter.rules is RULES and not game.state.is_over
            for live_message in game.live_messages.values()
            if not live_message.is_public and (token := live_message.get_valid_token(now))
        }
