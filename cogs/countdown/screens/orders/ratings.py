"""The viewer's ratings and stocks as text, which the dashboard shows only as a picture."""

from bot.i18n.translation import _
from bot.ui.components import build_action_row
from bot.ui.markdown import escape_markdown, format_progress_bar
from bot.ui.screen import Screen
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext
from cogs.countdown.text.glossary import format_rating, format_temporary_rating
from engine.countdown.model.enums import P
from engine.countdown.views.rating_rows import RatingRow, list_rating_rows


def render_ratings_screen(render_context: RenderContext) -> Screen:
    """Render the viewer's ratings with exact progress, shield and stocks."""
    context = render_context.view.own_context
    lines = [_format_rating_row(row) for row in list_rating_rows(render_context.localized_view)]
    if defense := sum(shield.amount for shield in context.private_state.shields):
        lines.append(_("**Shield:** {defence} defence").format(defence=defense))
    if stocks := context.private_state.stocks:
        lines.append(_("**Stocks**"))
        lines += [
            f"• {stocks[material]} {render_context.names.format_invention(material)}"
            for material in sorted(stocks, key=stocks.__getitem__, reverse=True)
        ]
    legend = _("In the picture, yellow marks last turn's rises, ▲ a Boost and ▼ a Disrupt.")
    return render_context.build_screen(
        _("Ratings and stocks"),
        *render_context.build_paged_text(Tab.RATINGS, [*lines, format_subtext(legend) or ""]),
        build_action_row(render_context.build_home_button()),
    )


def format_ratings_alt_text(render_context: RenderContext) -> str:
    """Return the alt text of the dashboard's picture."""
    return _("Your ratings: {ratings}").format(
        ratings=", ".join(
            f"{row.name} {format_rating(row.rating)}"
            + format_temporary_rating(row.rating, row.current_rating)
            for row in list_rating_rows(render_context.localized_view)
        )
    )


def _format_rating_row(row: RatingRow) -> str:
    name = escape_markdown(row.name)
    if row.rating == P:
        return f"`P` {format_progress_bar(1, 1, 5)} **{name}**"
    return (
        f"`{row.rating}` {format_progress_bar(row.progress, row.step_price, 5)} {name} "
        f"{row.progress}/{row.step_price}{format_temporary_rating(row.rating, row.current_rating)}"
    )
