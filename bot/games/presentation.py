"""The values that a `GameAdapter` exchanges with `/help`, `/profile` and `/leaderboard`.

Text in the help types is untranslated (marked with `N_`), because adapters declare it at import.
Text in the other types is already translated and escaped.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.ui.screen import Component


class HelpPage(NamedTuple):
    """One page of a help topic. It must fit one phone screen."""

    emoji: str
    title: str
    bullet_points: tuple[str, ...]


class HelpShortcut(NamedTuple):
    """A button that leads from a help topic into its game. `label` is untranslated."""

    label: str
    custom_id: str


@dataclass(frozen=True, kw_only=True)
class HelpTopic:
    """A game's entry in `/help` and in the welcome message."""

    emoji: str
    heading: str
    summary: str
    """One short sentence under `heading`."""
    button_label: str
    """Replaced by the adapter's `title` when many topics must share one screen."""
    pages: Sequence[HelpPage]
    practice_custom_id: str | None = None
    """The custom ID that starts a practice game, or None if the game has no practice mode."""
    shortcut: HelpShortcut | None = None
    """Shown on every page, to any member of a guild."""
    host_start_points: tuple[str, ...] = ()
    """Bullet points on how a host starts a game. Empty if the game needs no host."""
    host_management_points: tuple[str, ...] = ()
    """Bullet points on how a host manages a running game."""
    list_public_labels: Callable[[], Sequence[str]] = tuple
    """Returns the translated labels of the public buttons that the pages quote in bold."""


@dataclass(frozen=True, kw_only=True)
class Viewer:
    """The user who opened a profile or leaderboard, and where and when."""

    guild_id: int
    user_id: int
    now: float
    time_zone: str
    """The guild's IANA time zone."""


@dataclass(frozen=True)
class ProfileSection:
    """A game's part of a profile, shown between the rating and the recent games."""

    lines: Sequence[str | None]
    """Markdown lines. None is skipped."""
    buttons: Sequence[Component | None] = ()
    unrated_reason: str | None = None
    """Why the latest game changed no rating although it was completed, if the game can tell."""


class LeaderboardOption(NamedTuple):
    """One of the leaderboards that a game computes itself, such as a season's table."""

    key: str
    """Identifies the leaderboard in custom IDs. At most 40 characters."""
    label: str


@dataclass(frozen=True)
class LeaderboardPage:
    """One page of a leaderboard that a game computes itself."""

    lines: Sequence[str]
    """One Markdown line per entry. Empty if the page is out of range."""
    has_more: bool = False
    footer: str | None = None
    """Shown under the entries, for example the viewer's own rank."""
    buttons: Sequence[Component | None] = ()
