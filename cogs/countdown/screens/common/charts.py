"""The standings bar chart and the recap line chart. Importing this loads Pillow."""

from collections.abc import Sequence

from bot.charts.canvas import (
    GRID_COLOR,
    MARGIN_PIXELS,
    MUTED_TEXT_COLOR,
    SERIES_COLORS,
    TEXT_COLOR,
    WIDTH_PIXELS,
    Canvas,
)
from bot.i18n.translation import _
from cogs.countdown.text.glossary import SOURCE_LABELS, format_doomsday_clock, format_percent
from engine.countdown.model.limits import MIDNIGHT_SECONDS
from engine.countdown.model.public_state import PublicState
from engine.countdown.views.progress_sources import ProgressBreakdown
from engine.countdown.views.results import compute_standings

# Phones display these charts at about a third of their size.
_FONT_SIZE_PIXELS = 38
_TOP_PIXELS = 92
_ROW_HEIGHT_PIXELS = 56
_LEGEND_ROW_HEIGHT_PIXELS = 46
_BAR_LEFT_PIXELS = 390
_BAR_RIGHT_PIXELS = WIDTH_PIXELS - MARGIN_PIXELS - 196
_HUMAN_COLOR, _GAIN_COLOR, _COMPUTER_COLOR, _CHALLENGE_COLOR = (
    SERIES_COLORS[0],
    SERIES_COLORS[4],
    SERIES_COLORS[7],
    SERIES_COLORS[6],
)
_MIN_SCALE_SCORE = 20
_MAX_BAR_COUNT = 10
_MAX_LABELED_LINES = 6


def render_standings_chart(public_state: PublicState) -> bytes:
    """Render a PNG bar chart of the leading projects and the active Challenges.

    The last turn's gain is highlighted at the end of each project's bar.
    """
    ranking = compute_standings(public_state)[:_MAX_BAR_COUNT]
    challenges = _list_challenge_bars(public_state)
    canvas = Canvas(
        _TOP_PIXELS
        + _ROW_HEIGHT_PIXELS * (len(ranking) + len(challenges))
        + 20
        + 20 * bool(challenges)
    )
    heading = _("The way to the Singularity")
    canvas.draw_text((MARGIN_PIXELS, 46), heading, 42, max_width=WIDTH_PIXELS - 2 * MARGIN_PIXELS)
    previous_scores = public_state.history[-2].scores if len(public_state.history) > 1 else {}
    # Scores are low for half the game, so bars are scaled to the leader's score.
    y, scale_score = _TOP_PIXELS + _ROW_HEIGHT_PIXELS // 2, max(ranking[0].score, _MIN_SCALE_SCORE)
    for standing in ranking:
        label = f"{standing.rank}. {public_state.projects[standing.seat].name}"
        color = _HUMAN_COLOR if standing.joined_by_person else _COMPUTER_COLOR
        _draw_row_labels(canvas, y, label, format_percent(standing.score), color)
        _draw_bar(canvas, y, standing.score / scale_score, _GAIN_COLOR)
        _draw_bar(
            canvas,
            y,
            min(standing.score, previous_scores.get(standing.seat, 0)) / scale_score,
            color,
        )
        y += _ROW_HEIGHT_PIXELS
    for name, value_text, fraction in challenges:
        _draw_row_labels(canvas, y + 20, name, value_text, _CHALLENGE_COLOR)
        _draw_bar(canvas, y + 20, 1, GRID_COLOR)
        _draw_bar(canvas, y + 20, fraction, _CHALLENGE_COLOR)
        y += _ROW_HEIGHT_PIXELS
    return canvas.encode_png()


def _list_challenge_bars(public_state: PublicState) -> list[tuple[str, str, float]]:
    """Return (name, value text, fill fraction) for each active Challenge."""
    bars = []
    if doomsday := public_state.doomsday:
        bars.append(
            (
                doomsday.name,
                format_doomsday_clock(doomsday.seconds),
                doomsday.seconds / MIDNIGHT_SECONDS,
            )
        )
    if (impediment := public_state.impediment) and public_state.is_impeded:
        bars.append(
            (impediment.name, str(impediment.remaining), impediment.remaining / impediment.size)
        )
    return bars


def _draw_row_labels(canvas: Canvas, y: int, label: str, value_text: str, color: str) -> None:
    """Draw `label` at the left edge and `value_text` at the right edge of the row at `y`."""
    canvas.draw_text(
        (MARGIN_PIXELS, y),
        label,
        _FONT_SIZE_PIXELS,
        color=color,
        max_width=_BAR_LEFT_PIXELS - MARGIN_PIXELS - 12,
    )
    canvas.draw_text((WIDTH_PIXELS - MARGIN_PIXELS, y), value_text, _FONT_SIZE_PIXELS, anchor="rm")


def _draw_bar(canvas: Canvas, y: int, fraction: float, color: str) -> None:
    """Draw a horizontal bar at `y` that fills `fraction` of the full width."""
    if fraction > 0:
        right = _BAR_LEFT_PIXELS + (_BAR_RIGHT_PIXELS - _BAR_LEFT_PIXELS) * fraction
        canvas.draw.rectangle((_BAR_LEFT_PIXELS, y - 18, right, y + 18), color)


def render_recap_chart(public_state: PublicState) -> bytes:
    """Render a PNG line chart of every project's score by turn.

    Each leading project's line ends at its name, so that color is not the only cue.
    """
    left, right, top, bottom = 140, WIDTH_PIXELS - 330, 120, 560
    canvas = Canvas(bottom + 80)
    canvas.draw_text(
        (MARGIN_PIXELS, 46),
        _("The way to the Singularity"),
        42,
        max_width=WIDTH_PIXELS - 2 * MARGIN_PIXELS,
    )
    last_turn = max(1, public_state.history[-1].turn)

    def compute_point(turn: int, score: int) -> tuple[float, float]:
        """Convert `turn` and `score` to pixel coordinates."""
        return left + (right - left) * turn / last_turn, bottom - (bottom - top) * score / 1000

    for score in range(0, 1001, 250):
        canvas.draw.line((compute_point(0, score), compute_point(last_turn, score)), GRID_COLOR, 2)
        canvas.draw_text(
            (left - 12, compute_point(0, score)[1]),
            format_percent(score),
            34,
            color=MUTED_TEXT_COLOR,
            anchor="rm",
        )
    for turn in sorted({0, last_turn // 2, last_turn}):
        label = _("Turn {turn}").format(turn=turn)
        canvas.draw_text(
            (compute_point(turn, 0)[0], bottom + 44), label, 34, color=MUTED_TEXT_COLOR, anchor="mm"
        )

    ranking = compute_standings(public_state)
    for index, standing in reversed(list(enumerate(ranking))):
        line_points = [
            compute_point(snapshot.turn, snapshot.scores[standing.seat])
            for snapshot in public_state.history
            if standing.seat in snapshot.scores
        ]
        color, width = (SERIES_COLORS[index], 7) if index < _MAX_LABELED_LINES else (GRID_COLOR, 3)
        if line_points:  # a late joiner may not have played a turn
            canvas.draw.line(line_points, color, width, "curve")
    y = 0.0
    for index, standing in enumerate(ranking[:_MAX_LABELED_LINES]):
        end_point = compute_point(last_turn, standing.score)
        y = min(
            max(end_point[1], y + 46),
            bottom - 46 * (min(len(ranking), _MAX_LABELED_LINES) - index - 1),
        )
        canvas.draw.line((end_point, (right + 20, y)), TEXT_COLOR, 1)
        name = public_state.projects[standing.seat].name
        canvas.draw_text(
            (right + 26, y),
            name,
            _FONT_SIZE_PIXELS,
            color=SERIES_COLORS[index],
            max_width=WIDTH_PIXELS - right - 40,
        )
    return canvas.encode_png()


def render_progress_sources_chart(
    public_state: PublicState, breakdowns: Sequence[ProgressBreakdown]
) -> bytes:
    """Render a PNG with one bar for each of `breakdowns`, stacked by source, and a legend."""
    colors = {
        source: color
        for source, color in zip(SOURCE_LABELS, SERIES_COLORS, strict=False)
        if any(source in breakdown.amounts for breakdown in breakdowns)
    }
    legend_top = _TOP_PIXELS + _ROW_HEIGHT_PIXELS * len(breakdowns) + 44
    canvas = Canvas(legend_top + _LEGEND_ROW_HEIGHT_PIXELS * len(colors))
    heading = _("Where progress came from")
    canvas.draw_text((MARGIN_PIXELS, 46), heading, 42, max_width=WIDTH_PIXELS - 2 * MARGIN_PIXELS)
    largest_total = max(breakdown.total for breakdown in breakdowns)
    pixels_per_point = (WIDTH_PIXELS - MARGIN_PIXELS - _BAR_LEFT_PIXELS) / largest_total
    for index, breakdown in enumerate(breakdowns):
        x, y = float(_BAR_LEFT_PIXELS), _TOP_PIXELS + _ROW_HEIGHT_PIXELS * index + 28
        _draw_row_labels(canvas, y, public_state.projects[breakdown.seat].name, "", TEXT_COLOR)
        for source, color in colors.items():
            if width := pixels_per_point * breakdown.amounts.get(source, 0):
                canvas.draw.rectangle((x, y - 18, x + width, y + 18), color)
                x += width
    for index, (source, color) in enumerate(colors.items()):
        x, y = MARGIN_PIXELS, legend_top + _LEGEND_ROW_HEIGHT_PIXELS * index
        canvas.draw.rectangle((x, y - 16, x + 32, y + 16), color)
        canvas.draw_text((x + 46, y), _(SOURCE_LABELS[source]), _FONT_SIZE_PIXELS)
    return canvas.encode_png()
