"""The podium picture of a finished night."""

from collections.abc import Sequence

from bot.charts.canvas import BACKGROUND_COLOR, MARGIN_PIXELS, WIDTH_PIXELS, Canvas

_HEIGHT_PIXELS = 480
_COLUMN_PIXELS = (WIDTH_PIXELS - 2 * MARGIN_PIXELS) // 3
_GAP_PIXELS = 8
_STEPS = ((1, 290, "#f2c14e"), (0, 220, "#c4c8d4"), (2, 165, "#d9955b"))
"""The column, height in pixels and color of each rank's step."""


def render_podium_chart(entries: Sequence[tuple[str, str]]) -> bytes:
    """Return a PNG of up to three (name, points) `entries`, best first."""
    canvas, bottom = Canvas(_HEIGHT_PIXELS), _HEIGHT_PIXELS - MARGIN_PIXELS
    for rank, ((name, points), step) in enumerate(zip(entries, _STEPS, strict=False), 1):
        column, height, color = step
        left, top = MARGIN_PIXELS + column * _COLUMN_PIXELS, bottom - height
        center = left + _COLUMN_PIXELS / 2
        canvas.draw.rounded_rectangle(
            (left + _GAP_PIXELS, top, left + _COLUMN_PIXELS - _GAP_PIXELS, bottom), 14, fill=color
        )
        canvas.draw_text((center, top - 34), name, 38, anchor="mm", max_width=_COLUMN_PIXELS - 8)
        canvas.draw_text((center, top + 55), str(rank), 72, color=BACKGROUND_COLOR, anchor="mm")
        canvas.draw_text((center, top + 122), points, 38, color=BACKGROUND_COLOR, anchor="mm")
        if rank == 1:
            canvas.draw_text((center, top - 100), "♛", 80, color=color, anchor="mm")
    return canvas.encode_png()
