"""The design editor for materials and innovations, with a preview of cost and effect."""

from functools import partial

from discord import ButtonStyle

from bot.i18n.translation import _
from bot.ui.components import (
    MAX_OPTIONS,
    build_action_row,
    build_button,
    build_option,
    build_select,
    build_text,
)
from bot.ui.markdown import escape_markdown
from bot.ui.modals import build_modal, build_modal_field, build_text_input
from bot.ui.pagination import Page, paginate_items
from bot.ui.screen import Component, Screen
from cogs.countdown import routes
from cogs.countdown.drafts import DesignDraft, compute_checksum
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import (
    RenderContext,
    format_subtext,
    format_warning,
    join_lines,
)
from cogs.countdown.text.error_messages import format_violation
from cogs.countdown.text.glossary import EFFECT_TERMS, TRAIT_TERMS, format_effects
from engine.countdown.mechanics.designs import (
    compute_max_power,
    find_effect_violation,
    validate_design,
)
from engine.countdown.mechanics.proposed_materials import (
    get_material_design,
    is_proposed,
    list_material_ids,
)
from engine.countdown.model.enums import ActionType, Design, InnovationDesign, MaterialDesign
from engine.countdown.model.limits import (
    MAX_DESCRIPTION_LENGTH,
    MAX_EFFECTS,
    MAX_LINKED_MATERIALS,
    MAX_NAME_LENGTH,
)
from engine.countdown.views.action_options import preview_innovation, preview_material
from engine.game import RuleViolationError


def build_design(action_type: ActionType, design_draft: DesignDraft) -> Design:
    """Convert `design_draft` to the engine's material or innovation design."""
    if action_type is ActionType.RESEARCH_MATERIAL:
        return MaterialDesign(
            design_draft.name, design_draft.description, design_draft.power, design_draft.traits
        )
    return InnovationDesign(
        design_draft.name, design_draft.description, design_draft.materials, design_draft.effects
    )


def render_design_screen(
    render_context: RenderContext, action_type: ActionType, design_draft: DesignDraft
) -> Screen:
    """Render the editor for `design_draft` with its preview and any rule violation."""
    is_material = action_type is ActionType.RESEARCH_MATERIAL
    route_args = (render_context.game_id, action_type)
    start_custom_id = routes.START_RESEARCH(*route_args, compute_checksum(design_draft))
    preview = error_message = None
    try:
        preview = (_format_material_preview if is_material else _format_innovation_preview)(
            render_context, design_draft
        )
        validate_design(render_context.view.own_context, build_design(action_type, design_draft))
    except RuleViolationError as error:
        error_message = format_warning(format_violation(error, render_context.names))
    return render_context.build_screen(
        _("Design a material") if is_material else _("Design an innovation"),
        build_text(
            f"**{escape_markdown(design_draft.name)}**",
            format_subtext(escape_markdown(" ".join(design_draft.description.split()))),
        ),
        *(_build_material_selects if is_material else _build_innovation_selects)(
            render_context, design_draft
        ),
        build_text(
            preview, error_message if error_message != render_context.format_notice() else None
        ),
        build_text(format_subtext(_("When the research is done, every project votes on it."))),
        build_action_row(
            build_button(
                _("Start research"),
                start_custom_id,
                ButtonStyle.success,
                disabled=bool(error_message),
            ),
            build_button(_("Name and describe"), routes.OPEN_DESIGN_TEXT_MODAL(*route_args)),
        ),
        build_action_row(render_context.build_tab_button(_("Back"), Tab.QUEUE)),
    )


def build_design_text_modal(
    render_context: RenderContext, action_type: ActionType, design_draft: DesignDraft
) -> Component:
    """Build the modal for the design's name and description."""
    description_input = build_text_input(
        "description",
        design_draft.description,
        max_length=MAX_DESCRIPTION_LENGTH,
        required=False,
        multiline=True,
    )
    return build_modal(
        _("Name and describe"),
        routes.SUBMIT_DESIGN_TEXT_MODAL(render_context.game_id, action_type),
        build_modal_field(
            _("Name"), build_text_input("name", design_draft.name, max_length=MAX_NAME_LENGTH)
        ),
        build_modal_field(
            _("Description"), description_input, _("Shown in the vote and the catalogue.")
        ),
    )


def _build_material_selects(
    render_context: RenderContext, design_draft: DesignDraft
) -> list[Component | None]:
    """Build the power and trait selects of a material design."""
    build_field_id = partial(
        routes.SET_DESIGN_FIELD, render_context.game_id, ActionType.RESEARCH_MATERIAL
    )
    power_options = [
        build_option(
            _("Power {power}").format(power=power),
            power,
            _("Research: {points} AP").format(
                points=preview_material(render_context.view, power).research
            ),
            selected=power == design_draft.power,
        )
        for power in range(1, compute_max_power(render_context.view.own_context) + 1)
    ]
    trait_options = [
        build_option(
            _(term.name), trait, _(term.description), selected=trait in design_draft.traits
        )
        for trait, term in TRAIT_TERMS.items()
    ]
    placeholder = _("Traits (optional)")
    return [
        build_text(
            format_subtext(
                _("More power makes stronger innovations. Your highest rating is the limit.")
            )
        ),
        build_action_row(build_select(build_field_id("power"), power_options, _("Power"))),
        build_action_row(
            build_select(
                build_field_id("traits"),
                trait_options,
                placeholder,
                min_values=0,
                max_values=len(trait_options),
            )
        ),
    ]


def _format_material_preview(render_context: RenderContext, design_draft: DesignDraft) -> str:
    """Format the research and production costs of the drafted material."""
    preview = preview_material(
        render_context.view, design_draft.power, design_draft.traits
    )._asdict()
    return join_lines(
        _("**Research: {research} AP.** Then you make 1 point a turn."),
        _("-# A second point costs {raise_production} AP, and a batch of {batch} costs {produce}."),
    ).format(**preview)


def get_materials_page(render_context: RenderContext, page_index: int) -> Page[int]:
    """Return a page of material IDs: those the viewer produces or proposes first, then by power."""
    public_state, project = render_context.public_state, render_context.own_project

    def compute_sort_key(material: int) -> tuple[bool, bool, int]:
        """Order own materials first, then accepted before proposed, then by descending power."""
        proposal = public_state.proposals.get(material)
        is_own = proposal.creator == project.seat if proposal else material in project.production
        return not is_own, proposal is not None, -get_material_design(public_state, material).power

    ranked = sorted(list_material_ids(public_state), key=compute_sort_key)
    return paginate_items(ranked, page_index, MAX_OPTIONS)


def _build_innovation_selects(
    render_context: RenderContext, design_draft: DesignDraft
) -> list[Component | None]:
    """Build the paginated material select and the effect select of an innovation design."""
    project_context = render_context.view.own_context
    route_args = (render_context.game_id, ActionType.RESEARCH_INNOVATION)
    page = get_materials_page(render_context, render_context.page)
    material_options = [
        build_option(
            render_context.labels.format_invention(material),
            material,
            (
                _("Power {power} · ⏳ waits for its vote")
                if is_proposed(render_context.public_state, material)
                else _("Power {power} · you hold {stock}, and make {rate} a turn")
            ).format(
                power=get_material_design(render_context.public_state, material).power,
                stock=project_context.private_state.stocks.get(material, 0),
                rate=project_context.project.production.get(material, 0),
            ),
            selected=material in design_draft.materials[:MAX_LINKED_MATERIALS],
        )
        for material in page.items
    ]
    effect_options = [
        build_option(
            _(term.name), effect, _(term.description), selected=effect in design_draft.effects
        )
        for effect, term in EFFECT_TERMS.items()
        if not find_effect_violation(render_context.public_state, effect)
    ]
    build_field_id = partial(routes.SET_DESIGN_FIELD, *route_args)
    linked_names = ", ".join(
        map(render_context.names.format_invention, design_draft.materials)
    ) or _("none")
    placeholder = _("One to three materials")
    return [
        build_text(_("Materials: {names}").format(names=linked_names))
        if page.page_count > 1
        else None,
        build_action_row(
            build_select(
                build_field_id("materials", page.index),
                material_options,
                placeholder,
                min_values=0,
                max_values=MAX_LINKED_MATERIALS,
            )
        ),
        page.build_pagination_row(partial(routes.EDIT_DESIGN, *route_args)),
        build_action_row(
            build_select(
                build_field_id("effects"),
                effect_options,
                _("One to three effects"),
                max_values=MAX_EFFECTS,
            )
        ),
    ]


def _format_innovation_preview(render_context: RenderContext, design_draft: DesignDraft) -> str:
    """Format the drafted innovation's rating, research cost, cost per use and effects."""
    preview = preview_innovation(render_context.view, design_draft.materials, design_draft.effects)
    return join_lines(
        _("**Rating {rating}. Research: {points} AP.**").format(
            rating=preview.rating, points=preview.research
        ),
        _("It also takes {goods} at its start, and again at its end.").format(
            goods=render_context.names.format_materials(preview.payment)
        ),
        _("Each use costs {points} AP and {points} of each material, and gives:").format(
            points=preview.use
        ),
        *format_effects(preview.effects),
    )
