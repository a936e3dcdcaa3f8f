"""The dashboard's picture of one project's ratings. Importing this loads Pillow."""

from functools import lru_cache
from math import ceil

from bot.charts.canvas import GRID_COLOR, SERIES_COLORS, TEXT_COLOR, WIDTH_PIXELS, Canvas
from cogs.countdown.text.glossary import format_rating
from engine.countdown.model.enums import P
from engine.countdown.views.rating_rows import RatingRow

_COLUMN_COUNT = 3
_PADDING_PIXELS = 10
_CELL_WIDTH_PIXELS = (WIDTH_PIXELS - 2 * _PADDING_PIXELS) // _COLUMN_COUNT
_CELL_HEIGHT_PIXELS = 100
_BAR_OFFSET_PIXELS = 56
_SEGMENT_WIDTH_PIXELS = 18
_SEGMENT_GAP_PIXELS = 3
_BAR_COLOR, _POST_HUMAN_COLOR, _GAIN_COLOR, _DISRUPT_COLOR = (
    SERIES_COLORS[index] for index in (0, 2, 4, 6)
)


# A player opens the dashboard several times in a turn, during which the rows rarely change.
@lru_cache(maxsize=256)
def render_ratings_chart(rows: tuple[RatingRow, ...]) -> bytes:
    """Render a PNG grid with each attribute's name, rating and bar of steps toward P."""
    canvas = Canvas(2 * _PADDING_PIXELS + _CELL_HEIGHT_PIXELS * ceil(len(rows) / _COLUMN_COUNT))
    for index, row in enumerate(rows):
        row_index, column_index = divmod(index, _COLUMN_COUNT)
        x = _PADDING_PIXELS + _CELL_WIDTH_PIXELS * column_index
        _draw_cell(canvas, x, _PADDING_PIXELS + _CELL_HEIGHT_PIXELS * row_index, row)
    return canvas.encode_png()


def _draw_cell(canvas: Canvas, x: int, y: int, row: RatingRow) -> None:
    """Draw one attribute's rating, name, progress bar and any temporary modifier."""
    bar_color = _POST_HUMAN_COLOR if row.rating == P else _BAR_COLOR
    rating_color = _GAIN_COLOR if row.rating > row.previous_rating else TEXT_COLOR
    canvas.draw_text(
        (x + 28, y + 50), format_rating(row.rating), 64, color=rating_color, anchor="mm"
    )
    left = x + _BAR_OFFSET_PIXELS
    canvas.draw_text(
        (left, y + 30), row.name, 34, max_width=_CELL_WIDTH_PIXELS - _BAR_OFFSET_PIXELS
    )
    for step in range(2, P + 1):
        segment_left = left + _SEGMENT_WIDTH_PIXELS * (step - 2)
        width = _SEGMENT_WIDTH_PIXELS - _SEGMENT_GAP_PIXELS
        color = GRID_COLOR
        if step <= row.rating:
            color = _GAIN_COLOR if step > row.previous_rating else bar_color
        canvas.draw.rectangle((segment_left, y + 58, segment_left + width, y + 86), color)
        if step == row.rating + 1 and row.progress:
            top = y + 86 - 28 * min(1, row.progress / row.step_price)
            canvas.draw.rectangle((segment_left, top, segment_left + width, y + 86), bar_color)
    if row.current_rating != row.rating:
        is_boosted = row.current_rating > row.rating
        canvas.draw_text(
            (left + _SEGMENT_WIDTH_PIXELS * (P - 1) + 4, y + 72),
            ("▲" if is_boosted else "▼") + format_rating(row.current_rating),
            36,
            color=_POST_HUMAN_COLOR if is_boosted else _DISRUPT_COLOR,
        )
