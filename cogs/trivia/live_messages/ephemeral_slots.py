"""Slots of a seat's ephemeral messages: its panel, and one panel per duel."""

from collections.abc import Callable

from bot.games.live_message import TOKEN_LIFETIME_SECONDS, LiveMessage
from bot.ui.screen import Screen
from cogs.trivia.game_type import TriviaGame

PANEL_IDLE_TIMEOUT_SECONDS = 30
"""The time without an interaction after which a player may have stopped watching a panel."""


def get_panel_slot(seat: int) -> str:
    """Return the live message key of the main panel of `seat`."""
    return f"panel:{seat}"


def get_duel_panel_slot(duel_id: int, seat: int) -> str:
    """Return the live message key of the panel of `seat` for duel `duel_id`."""
    return f"duel:{duel_id}:{seat}"


def get_spectator_slot(duel_id: int, user_id: int) -> str:
    """Return the live message key of the panel on which a user without a seat watches a duel."""
    return f"duel:{duel_id}:user:{user_id}"


def upsert_ephemeral_message(
    game: TriviaGame,
    slot: str,
    render: Callable[[], Screen | None],
    language: str,
    *,
    is_timed: bool = False,
) -> LiveMessage:
    """Return the live message in `slot`, created or updated to use these arguments."""
    live_message = game.live_messages.get(slot)
    if live_message is None:
        live_message = game.live_messages[slot] = LiveMessage(game, slot, render, language)
    live_message.render, live_message.language, live_message.is_timed = render, language, is_timed
    return live_message


def find_panel_channel_id(game: TriviaGame, slot: str, now: float) -> int | None:
    """Return the channel of the ephemeral message in `slot`, or None if it cannot be edited."""
    live_message = game.live_messages.get(slot)
    token = live_message.get_valid_token(now) if live_message else None
    return token.origin.channel_id if token else None


def list_duel_panel_slots(game: TriviaGame, duel_id: int) -> list[str]:
    """Return the keys of the open panels of duel `duel_id`, including those of spectators."""
    return [slot for slot in game.live_messages if slot.startswith(f"duel:{duel_id}:")]


def is_active_on_panel(game: TriviaGame, seat: int, duel_id: int, now: float) -> bool:
    """Return True if `seat` recently used a panel that announces or shows duel `duel_id`."""
    for slot in (get_panel_slot(seat), get_duel_panel_slot(duel_id, seat)):
        if (panel := game.live_messages.get(slot)) and panel.token:
            interacted_at = panel.token.expires_at - TOKEN_LIFETIME_SECONDS
            if now - interacted_at < PANEL_IDLE_TIMEOUT_SECONDS:
                return True
    return False
