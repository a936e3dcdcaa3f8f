"""Estimates the height of message text on a phone that is 390 pixels wide, and fits text to it."""

import re
from collections.abc import Callable, Iterable

from bot.i18n.translation import ngettext

CONTENT_HEIGHT_PIXELS = 540
"""The height below a one-line title that is in view together with it on a 720-pixel phone."""
BUTTON_ROW_HEIGHT_PIXELS = 40
SELECT_ROW_HEIGHT_PIXELS = 48
_MIN_OVERFLOW_HEIGHT_PIXELS = 63

_SUBTEXT_PREFIX = "-# "
_LINE_HEIGHT_PIXELS, _SUBTEXT_LINE_HEIGHT_PIXELS = 22, 19
# Each match is one wrapped line. `textwrap` is too slow to measure every entry of a long list.
_LINE_PATTERN, _SUBTEXT_LINE_PATTERN = (
    re.compile(rf"[^ ].{{0,{columns - 1}}}(?= |$)|[^ ]{{{columns}}}") for columns in (32, 38)
)
_MARKUP_PATTERN = re.compile(r"(?P<relative><t:\d+:R>)|(?P<date><t:\d+(:\w)?>)|(?P<mention><@\d+>)")
_SAMPLE_TEXTS = {
    "relative": "in about 23 hours",
    "date": "September 30, 2027 8:00 PM",
    "mention": "@displayname",
}
"""What a client typically shows for each group of `_MARKUP_PATTERN`."""


def estimate_height(*texts: str | None) -> int:
    """Return the height in pixels of `texts`, each on its own lines in a container."""
    text = "\n".join(filter(None, texts)).replace("**", "")
    text = _MARKUP_PATTERN.sub(lambda match: _SAMPLE_TEXTS[str(match.lastgroup)], text)
    height = 0
    for line in text.splitlines():
        if line.startswith(_SUBTEXT_PREFIX):
            line_count = len(_SUBTEXT_LINE_PATTERN.findall(line, len(_SUBTEXT_PREFIX)))
            height += _SUBTEXT_LINE_HEIGHT_PIXELS * line_count
        else:
            height += _LINE_HEIGHT_PIXELS * len(_LINE_PATTERN.findall(line))
    return height


def take_within_height(lines: Iterable[str], max_height_pixels: int) -> list[str]:
    """Return the longest prefix of `lines` whose estimated height fits `max_height_pixels`."""
    included = []
    for line in lines:
        max_height_pixels -= estimate_height(line)
        if max_height_pixels < 0:
            break
        included.append(line)
    return included


def format_overflow(count: int) -> str:
    """Return the text that stands for `count` omitted lines."""
    return ngettext("…and {count} more", "…and {count} more", count).format(count=count)


def fit_lines(
    lines: list[str], max_height_pixels: int, format_count: Callable[[int], str] = format_overflow
) -> list[str]:
    """Return the first `lines` that fit `max_height_pixels`, then a line that counts the rest.

    `format_count` words that line. It is omitted if it would be alone in a very small height.
    """
    if estimate_height(*lines) <= max_height_pixels:
        return lines
    included = take_within_height(lines, max_height_pixels - _SUBTEXT_LINE_HEIGHT_PIXELS)
    if not included and max_height_pixels < _MIN_OVERFLOW_HEIGHT_PIXELS:
        return []
    return [*included, _SUBTEXT_PREFIX + format_count(len(lines) - len(included))]
