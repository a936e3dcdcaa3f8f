"""Splits one line of text, in any script, into runs that a single font can draw."""

import re
import unicodedata
from bisect import bisect_right
from itertools import groupby
from typing import NamedTuple

from PIL import ImageFont
lazy from anyascii import anyascii
lazy from arabic_reshaper import reshape
lazy from bidi import get_display

from bot.charts.fonts import DEFAULT_FONT, find_font, load_font

_PLACEHOLDER = "?"
_RIGHT_TO_LEFT_CLASSES = ("R", "AL")
_NON_JOINER = "\N{ZERO WIDTH NON-JOINER}"
_IGNORED_PATTERN = re.compile(
    "[\ufe00-\ufe0f\U000e0100-\U000e01ef]"  # variation selectors
    "|[\U0001f3fb-\U0001f3ff]"  # skin tones, which a monochrome emoji cannot show
    "|[\u115f\u1160\u2800\u3164\uffa0]"  # blank letters
    "|(?<=[\u0300-\u036f])[\u0300-\u036f]"  # stacked accents
)


class TextRun(NamedTuple):
    """Consecutive characters in one font, in display order."""

    text: str
    font: ImageFont.FreeTypeFont
    width: float


def lay_out_text(text: str, font_size: int, max_width: float) -> list[TextRun]:
    """Return the runs of `text` from left to right, truncated to `max_width` pixels.

    A character that no font has is transliterated, or else replaced by a question mark.
    """
    text = _replace_missing_glyphs(text)
    runs = _split_runs(text, font_size)
    if len(text) <= 1 or _sum_widths(runs) <= max_width:
        return runs

    def split_prefix(length: int) -> list[TextRun]:
        """Return the runs of the first `length` characters of `text`, with an ellipsis."""
        return _split_runs(f"{text[:length].rstrip()}…", font_size)

    # Measuring costs about as much as drawing, so the longest prefix is found by bisection.
    length = bisect_right(
        range(1, len(text)), max_width, key=lambda length: _sum_widths(split_prefix(length))
    )
    return split_prefix(max(1, length))


def _sum_widths(runs: list[TextRun]) -> float:
    return sum(run.width for run in runs)


def _replace_missing_glyphs(text: str) -> str:
    """Normalize `text`, drop control characters, and transliterate or replace missing glyphs."""
    visible_text = "".join(
        character if find_font(character) else anyascii(character) or _PLACEHOLDER
        for character in _IGNORED_PATTERN.sub(
            "", unicodedata.normalize("NFC", " ".join(text.split()))
        )
        if character == _NON_JOINER or unicodedata.category(character) not in ("Cc", "Cf")
    )
    return visible_text if visible_text.strip(f" {_NON_JOINER}") or not text else _PLACEHOLDER


def _split_runs(text: str, font_size: int) -> list[TextRun]:
    """Split `text` into measured single-font runs, with right-to-left text in display order."""
    if any(unicodedata.bidirectional(character) in _RIGHT_TO_LEFT_CLASSES for character in text):
        # The chart's own labels run left to right, so a rank stays in front of a name.
        text = _replace_missing_glyphs(get_display(reshape(text), base_dir="L"))
    runs = []
    for font_file, characters in groupby(text.replace(_NON_JOINER, ""), find_font):
        run_text, font = "".join(characters), load_font(font_size, font_file or DEFAULT_FONT)
        runs.append(TextRun(run_text, font, font.getlength(run_text)))
    return runs
