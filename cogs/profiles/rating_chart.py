"""The line chart of a player's rating by game."""

from collections.abc import Sequence

from bot.charts.canvas import (
    GRID_COLOR,
    MARGIN_PIXELS,
    MUTED_TEXT_COLOR,
    SERIES_COLORS,
    WIDTH_PIXELS,
    Canvas,
)
from bot.i18n.translation import _, ngettext

_HEIGHT_PIXELS = 360
_LEFT_PIXELS, _RIGHT_PIXELS, _TOP_PIXELS, _BOTTOM_PIXELS = (
    130,
    WIDTH_PIXELS - 130,
    40,
    _HEIGHT_PIXELS - 80,
)
_GRID_STEPS = (10, 20, 50, 100, 200, 500, 1000, 5000)


def render_rating_chart(trend: Sequence[int]) -> bytes:
    """Render a PNG line chart of `trend`, which must hold at least two ratings."""
    step = next(
        (
            candidate_step
            for candidate_step in _GRID_STEPS
            if max(trend) - min(trend) <= 3 * candidate_step
        ),
        _GRID_STEPS[-1],
    )
    axis_min, axis_max = min(trend) // step * step, (max(trend) // step + 1) * step
    game_count = len(trend) - 1

    def compute_y(rating: int) -> float:
        """Convert `rating` to a y coordinate in pixels."""
        return _BOTTOM_PIXELS - (_BOTTOM_PIXELS - _TOP_PIXELS) * (rating - axis_min) / (
            axis_max - axis_min
        )

    canvas = Canvas(_HEIGHT_PIXELS)
    for rating in range(axis_min, axis_max + 1, step):
        canvas.draw.line(
            (_LEFT_PIXELS, compute_y(rating), _RIGHT_PIXELS, compute_y(rating)), GRID_COLOR, 2
        )
        canvas.draw_text(
            (_LEFT_PIXELS - 20, compute_y(rating)),
            str(rating),
            30,
            color=MUTED_TEXT_COLOR,
            anchor="rm",
        )
    points = [
        (_LEFT_PIXELS + (_RIGHT_PIXELS - _LEFT_PIXELS) * game_index / game_count, compute_y(rating))
        for game_index, rating in enumerate(trend)
    ]
    canvas.draw.line(points, SERIES_COLORS[0], 6, joint="curve")
    x, y = points[-1]
    canvas.draw.ellipse((x - 11, y - 11, x + 11, y + 11), SERIES_COLORS[0])
    canvas.draw_text((x + 20, y), str(trend[-1]), 36)

    start_label_template = ngettext("{count} rated game ago", "{count} rated games ago", game_count)
    baseline = _HEIGHT_PIXELS - MARGIN_PIXELS - 6
    canvas.draw_text(
        (_LEFT_PIXELS, baseline),
        start_label_template.format(count=game_count),
        30,
        color=MUTED_TEXT_COLOR,
        max_width=500,
    )
    canvas.draw_text((_RIGHT_PIXELS, baseline), _("Now"), 30, color=MUTED_TEXT_COLOR, anchor="rm")
    return canvas.encode_png()
