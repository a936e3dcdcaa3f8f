"""Escaping and formatting helpers for Discord Markdown."""

import re
from functools import lru_cache

WORD_JOINER = "\N{WORD JOINER}"
"""A zero-width character that prevents a line break at its position."""

# discord.py's escape_markdown misses links, timestamps, channel mentions and some headings.
_MARKUP_PATTERN = re.compile(
    r"""
      [\\*_~|`<>\[\]\#@]
    | :(?=\S)                   # addresses and emoji names
    | (?<=[^\W\d])/(?=\w)       # invites, which need no https://
    | &(?=[\w\#]+;)
    """,
    re.VERBOSE,
)
_LIST_ITEM_PATTERN = re.compile(r"^( *(?:\d+(?=[.)](?:\s|$))|(?=[-+])))", re.MULTILINE)


@lru_cache(maxsize=8192)
def escape_markdown(text: str) -> str:
    """Escape `text` so that Discord shows it literally. Its length at most doubles."""
    return _LIST_ITEM_PATTERN.sub(r"\1\\", _MARKUP_PATTERN.sub(r"\\\g<0>", text))


def truncate_text(text: str, max_length: int) -> str:
    """Truncate `text` to `max_length` with an ellipsis. Call this before escaping."""
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def join_non_breaking(*parts: object) -> str:
    """Join `parts` with non-breaking spaces, such as a number and its unit."""
    return "\N{NO-BREAK SPACE}".join(map(str, parts))


def format_score(first: int, second: int) -> str:
    """Join `first` and `second` with an en dash, allowing no line break after it."""
    return f"{first}–{WORD_JOINER}{second}"


def format_relative_time(timestamp: float) -> str:
    """Return Discord markup for a live relative time, such as "in 20 seconds"."""
    return f"<t:{int(timestamp)}:R>"


def format_date_time(timestamp: float) -> str:
    """Return Discord markup for a date and time in the viewer's time zone."""
    return f"<t:{int(timestamp)}:f>"


def format_progress_bar(value: float, maximum: float, width: int = 10) -> str:
    """Return a bar of `width` blocks, which is full only if `value >= maximum`."""
    filled_count = width if value >= maximum else max(0, int(value * width / maximum))
    return "▰" * filled_count + "▱" * (width - filled_count)


def build_jump_url(guild_id: int, channel_id: int, message_id: int | None = None) -> str:
    """Return the URL that opens a channel, or the message `message_id` in it."""
    channel_url = f"https://discord.com/channels/{guild_id}/{channel_id}"
    return f"{channel_url}/{message_id}" if message_id else channel_url
