"""The public digest of a turn, rendered from a spectator's view."""

from collections import defaultdict

from bot.i18n.translation import _
from bot.ui.components import (
    build_container_screen,
    build_image,
    build_text,
)
from bot.ui.markdown import join_non_breaking
from bot.ui.screen import Attachment, Screen
from bot.ui.truncation import join_within_limit
from cogs.countdown.screens.common.render_context import RenderContext
from cogs.countdown.screens.common.status_lines import (
    format_challenges,
    format_game_title,
    format_schedule,
)
from cogs.countdown.screens.public.game_summary import build_public_buttons
from cogs.countdown.screens.public.standings import format_standings_alt_text
from cogs.countdown.text.glossary import format_rating
from engine.countdown.model.turn_report import Digest


def render_digest_screen(
    render_context: RenderContext, digest: Digest, chart: Attachment | None
) -> Screen:
    """Render the public summary of a resolved turn, with an optional `chart`."""
    public_state, names = render_context.public_state, render_context.names
    inventions = (
        (_("🎉 **Voted in:** {names}"), digest.introduced),
        (_("❌ **Voted down:** {names}"), digest.rejected),
        (_("🗳️ **Up for a vote:** {names}"), tuple(public_state.proposals)),
    )
    has_leader = len(digest.leaders) < len(public_state.projects)
    heading = _("## {game}: turn {turn}").format(
        game=format_game_title(render_context.game_id), turn=digest.turn
    )
    return build_container_screen(
        build_text(heading),
        build_image(chart, format_standings_alt_text(render_context)) if chart else None,
        build_text(
            _("🏁 **In the lead:** {names}").format(names=names.format_projects(digest.leaders))
            if has_leader
            else None,
            _("✨ **The Post-Human stage has begun.**") if digest.post_human_began else None,
            *(
                template.format(
                    names=join_within_limit(map(names.format_invention, invention_ids), 350, ", ")
                )
                for template, invention_ids in inventions
                if invention_ids
            ),
            *format_challenges(public_state, with_rules=False),
        ),
        build_text(join_within_limit(_format_rating_changes(render_context, digest), 900)),
        build_text(format_schedule(public_state)),
        build_public_buttons(render_context),
        files=[chart] if chart else (),
    )


def _format_rating_changes(render_context: RenderContext, digest: Digest) -> list[str]:
    """Return one line per project that lists its changed attributes and new ratings."""
    changes_by_seat: dict[int, list[str]] = defaultdict(list)
    for change in digest.rating_changes:
        changes_by_seat[change.seat].append(
            join_non_breaking(
                render_context.names.format_attribute(change.attribute), format_rating(change.after)
            )
        )
    return [
        (
            f"-# 📈 **{render_context.names.format_project(seat)}** "
            f"{join_within_limit(changes, 200, ', ')}"
        )
        for seat, changes in changes_by_seat.items()
    ]
