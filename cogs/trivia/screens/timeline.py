"""The ownership timeline chart: one row per model, colored by its leader over time."""

from collections.abc import Mapping
from itertools import groupby

from bot.charts.canvas import (
    BACKGROUND_COLOR,
    GRID_COLOR,
    MARGIN_PIXELS,
    MUTED_TEXT_COLOR,
    SERIES_COLORS,
    WIDTH_PIXELS,
    Canvas,
)
from bot.i18n.translation import _
from engine.trivia.views.view_models import GameSummary

_TOP_PIXELS = 84
_ROW_HEIGHT_PIXELS = 54
_LEFT_PIXELS = 260
_RIGHT_PIXELS = WIDTH_PIXELS - MARGIN_PIXELS
_MIN_NAME_WIDTH_PIXELS = 110
_END_PADDING_PIXELS = 36
"""Width reserved for the last takeover, which occurs at the end of the time axis."""


def render_timeline_chart(summary: GameSummary, names: Mapping[int, str]) -> bytes:
    """Render a PNG chart of each model's leader over time. `names` maps seats to names."""
    row_indexes = {seat: row_index for row_index, seat in enumerate(names)}
    bottom = _TOP_PIXELS + _ROW_HEIGHT_PIXELS * len(names)
    canvas = Canvas(bottom + 60)
    canvas.draw_text((MARGIN_PIXELS, 42), _("Who held whom"), 34)
    duration_seconds = max(summary.seconds, summary.timeline[-1].at, 1)

    def compute_x(second: float) -> float:
        """Convert elapsed `second` to an x coordinate in pixels."""
        return (
            _LEFT_PIXELS
            + (_RIGHT_PIXELS - _END_PADDING_PIXELS - _LEFT_PIXELS) * second / duration_seconds
        )

    step_minutes = next(
        (
            candidate_step
            for candidate_step in (1, 2, 5, 10, 30)
            if duration_seconds / 60 / candidate_step <= 5
        ),
        120,
    )
    for minute in range(0, int(duration_seconds / 60) + 1, step_minutes):
        x = compute_x(minute * 60)
        canvas.draw.line((x, _TOP_PIXELS - 6, x, bottom + 6), GRID_COLOR, 2)
        label = _("{minutes} min").format(minutes=minute)
        canvas.draw_text((x, bottom + 28), label, 24, color=MUTED_TEXT_COLOR, anchor="mm")

    for seat, row_index in row_indexes.items():
        top, middle = (
            _TOP_PIXELS + row_index * _ROW_HEIGHT_PIXELS + 4,
            _TOP_PIXELS + (row_index + 0.5) * _ROW_HEIGHT_PIXELS,
        )
        label = f"{row_index + 1} {names[seat]}"
        canvas.draw_text(
            (MARGIN_PIXELS, middle),
            label,
            28,
            color=SERIES_COLORS[row_index],
            max_width=_LEFT_PIXELS - MARGIN_PIXELS - 10,
        )
        leaders = [
            (compute_x(snapshot.at), snapshot.leaders[seat]) for snapshot in summary.timeline
        ]
        segments = [next(run) for _leader, run in groupby(leaders, key=lambda point: point[1])]
        ends = [start for start, _leader in segments[1:]] + [_RIGHT_PIXELS]
        for (start, leader), end in zip(segments, ends, strict=True):
            box = (start, top, max(start, end - 3), top + _ROW_HEIGHT_PIXELS - 8)
            canvas.draw.rectangle(box, SERIES_COLORS[row_indexes[leader]])
            if end - start >= 24:
                center = ((start + end - 3) / 2, middle)
                max_width = end - start - 12
                leader_label = (
                    names[leader]
                    if max_width >= _MIN_NAME_WIDTH_PIXELS
                    else str(row_indexes[leader] + 1)
                )
                canvas.draw_text(
                    center,
                    leader_label,
                    26,
                    color=BACKGROUND_COLOR,
                    anchor="mm",
                    max_width=max(max_width, 24),
                )
    return canvas.encode_png()
