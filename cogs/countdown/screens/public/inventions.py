"""Screens for materials, innovations and intelligence about rivals."""

from bot.i18n.translation import _
from bot.ui.components import build_action_row
from bot.ui.markdown import escape_markdown
from bot.ui.screen import Screen
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext, join_lines
from cogs.countdown.text.glossary import TRAIT_TERMS, format_effects, format_percent
from engine.countdown.mechanics.designs import compute_innovation_rating
from engine.countdown.model.enums import Design, MaterialDesign
from engine.countdown.model.private_state import Disclosure, SpyReport
from engine.countdown.model.public_state import Innovation, Material
from engine.countdown.views.action_options import compute_effect_magnitudes


def format_specification(
    render_context: RenderContext, invention: Design | Material | Innovation
) -> str:
    """Format the rule statistics of `invention`, followed by its description."""
    if isinstance(invention, MaterialDesign | Material):
        power_text = _("🧪 Material of power {power}").format(power=invention.power)
        stats_text = " · ".join(
            [power_text, *(_(TRAIT_TERMS[trait].name) for trait in invention.traits)]
        )
    else:
        stats_text = join_lines(
            _("💡 Innovation of rating {rating}, from {materials}").format(
                rating=compute_innovation_rating(render_context.public_state, invention.materials),
                materials=", ".join(
                    map(render_context.names.format_invention, invention.materials)
                ),
            ),
            *format_effects(
                compute_effect_magnitudes(
                    render_context.view, invention.materials, invention.effects
                )
            ),
        )
    return join_lines(
        stats_text,
        format_subtext(invention.description and f"“{escape_markdown(invention.description)}”"),
    )


def format_invention_title(render_context: RenderContext, name: str, creator_seat: int) -> str:
    """Format an invention's `name` with the project that created it."""
    return _("**{name}** by {project}").format(
        name=escape_markdown(name), project=render_context.names.format_project(creator_seat)
    )


def render_materials_screen(render_context: RenderContext) -> Screen:
    """Render the game's materials with the viewer's stock and production of each."""
    project_context, entries = render_context.view.context, []
    for material in render_context.public_state.materials.values():
        ownership_text = None
        if project_context and (
            material.id in project_context.project.production
            or material.id in project_context.private_state.stocks
        ):
            ownership_text = _("You hold {stock} and make {rate} a turn.").format(
                stock=project_context.private_state.stocks.get(material.id, 0),
                rate=project_context.project.production.get(material.id, 0),
            )
        entries.append(_format_invention_entry(render_context, material, ownership_text))
    return render_context.build_screen(
        _("Materials"),
        *render_context.build_paged_text(
            Tab.MATERIALS, entries, _("No material has been voted in yet.")
        ),
        build_action_row(
            render_context.build_tab_button(_("Innovations"), Tab.INNOVATIONS),
            render_context.build_home_button(),
        ),
    )


def render_innovations_screen(render_context: RenderContext) -> Screen:
    """Render the game's innovations with the viewer's level in each."""
    project_context, entries = render_context.view.context, []
    for innovation in render_context.public_state.innovations.values():
        level = project_context.get_effective_level(innovation.id) if project_context else 0
        ownership_text = _("Your uses each turn: {level}.").format(level=level) if level else None
        entries.append(_format_invention_entry(render_context, innovation, ownership_text))
    return render_context.build_screen(
        _("Innovations"),
        *render_context.build_paged_text(
            Tab.INNOVATIONS, entries, _("No innovation has been voted in yet.")
        ),
        build_action_row(
            render_context.build_tab_button(_("Materials"), Tab.MATERIALS),
            render_context.build_home_button(),
        ),
    )


def _format_invention_entry(
    render_context: RenderContext, invention: Material | Innovation, ownership_text: str | None
) -> str:
    """Format the title and specification of `invention`, with `ownership_text` below them."""
    return join_lines(
        format_invention_title(render_context, invention.name, invention.creator),
        format_specification(render_context, invention),
        format_subtext(ownership_text),
    )


def render_intelligence_screen(render_context: RenderContext) -> Screen:
    """Render the viewer's spy reports and rivals' public or divulged research."""
    entries: list[str] = []
    reports = (
        render_context.view.context.private_state.spy_reports if render_context.view.context else {}
    )
    for seat, report in reversed(reports.items()):
        entries += _format_spy_report(render_context, seat, report)
    for seat, disclosures in render_context.view.disclosed.items():
        entries.append(
            _("### Open research at {project}").format(
                project=render_context.names.format_project(seat)
            )
        )
        entries += [_format_disclosure(render_context, disclosure) for disclosure in disclosures]
    empty_text = _(
        "Nothing yet. Spy reports appear here, with research that is public or divulged."
    )
    return render_context.build_screen(
        _("Intelligence"),
        *render_context.build_paged_text(Tab.INTELLIGENCE, entries, empty_text),
        build_action_row(render_context.build_home_button()),
    )


def _format_spy_report(render_context: RenderContext, seat: int, report: SpyReport) -> list[str]:
    """Return the report's heading and its orders, research and stocks as lines."""
    names = render_context.names
    designs = {disclosure.action: disclosure.design for disclosure in report.research or ()}
    orders = [
        f"• {format_percent(share * 10)} "
        + render_context.format_action(action, designs.get(action))
        for action, share in report.queue
    ]
    stocks = [
        f"• {names.format_materials({material: amount})}"
        for material, amount in report.stocks.items()
    ]
    if report.research is None:
        research = [_("Its research cannot be spied on yet.")]
    else:
        research = [
            _format_disclosure(render_context, disclosure) for disclosure in report.research
        ]
    heading = _("### 🔭 {project} in turn {turn}")
    report_lines = [heading.format(project=names.format_project(seat), turn=report.turn)]
    for section_title, section_lines in (
        (_("**Orders**"), orders),
        (_("**Research**"), research),
        (_("**Stocks**"), stocks),
    ):
        report_lines += [section_title, *(section_lines or [f"• {_('none')}"])]
    return report_lines


def _format_disclosure(render_context: RenderContext, disclosure: Disclosure) -> str:
    """Format a disclosed research action with its points spent and any design."""
    heading = _("{research}: {points} AP spent").format(
        research=render_context.format_action(disclosure.action, disclosure.design),
        points=disclosure.progress,
    )
    return join_lines(
        f"• {heading}",
        format_specification(render_context, disclosure.design) if disclosure.design else None,
    )
