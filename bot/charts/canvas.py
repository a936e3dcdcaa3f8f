"""A dark canvas whose text stays readable when scaled down on a phone."""

import io

from PIL import Image, ImageDraw

from bot.charts.text_layout import lay_out_text

WIDTH_PIXELS = 900
MARGIN_PIXELS = 28
BACKGROUND_COLOR = "#1e1f26"
GRID_COLOR = "#3a3c48"
TEXT_COLOR = "#f2f3f7"
MUTED_TEXT_COLOR = "#a9adbd"
SERIES_COLORS = (
    "#56b4e9",
    "#e69f00",
    "#2fbf8f",
    "#cc79a7",
    "#f0e442",
    "#9d8cff",
    "#f07048",
    "#c4c8d4",
)
"""Distinguishable with common color blindness, and light enough for dark text."""

_WIDTH_FRACTION_BY_ANCHOR = {"lm": 0, "mm": 0.5, "rm": 1}
_BASELINE_OFFSET_EMS = 0.35
"""The distance from the middle of a line to the baseline that all its fonts share."""


class Canvas:
    """An RGB image that is `WIDTH_PIXELS` wide, with text and PNG helpers."""

    def __init__(self, height: int) -> None:
        self._image = Image.new("RGB", (WIDTH_PIXELS, height), BACKGROUND_COLOR)
        self.draw = ImageDraw.Draw(self._image)

    def draw_text(
        self,
        position: tuple[float, float],
        text: str,
        font_size: int = 26,
        *,
        color: str = TEXT_COLOR,
        anchor: str = "lm",
        max_width: float = WIDTH_PIXELS,
    ) -> None:
        """Draw `text` on one line, truncated with an ellipsis to `max_width` pixels.

        `anchor` is "lm", "mm" or "rm": `position` is the line's left end, center or right end.
        """
        runs = lay_out_text(text, font_size, max_width)
        x = position[0] - _WIDTH_FRACTION_BY_ANCHOR[anchor] * sum(run.width for run in runs)
        baseline = position[1] + _BASELINE_OFFSET_EMS * font_size
        for run in runs:
            self.draw.text((x, baseline), run.text, fill=color, font=run.font, anchor="ls")
            x += run.width

    def encode_png(self) -> bytes:
        """Return the image as PNG bytes."""
        buffer = io.BytesIO()
        self._image.save(buffer, "PNG", compress_level=2)
        return buffer.getvalue()
