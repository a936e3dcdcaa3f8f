"""Handlers that design materials and innovations and manage their research."""

from typing import Any

from bot.core.errors import StaleComponentError, UserFacingError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.route import parse_argument
from cogs.countdown import routes
from cogs.countdown.drafts import DesignDraft, format_stale_draft_warning, matches_checksum
from cogs.countdown.handlers.action_queue import apply_undoable_edit
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.handlers.context import CountdownContext
from cogs.countdown.routes import Tab, decode_action
from cogs.countdown.screens.common.render_context import RenderContext
from cogs.countdown.screens.orders.designs import (
    build_design,
    build_design_text_modal,
    get_materials_page,
    render_design_screen,
)
from cogs.countdown.screens.orders.research import render_research_detail_screen
from cogs.countdown.text.error_messages import format_violation
from engine.countdown.mechanics.designs import (
    compute_max_power,
    find_rejection_violation,
    list_used_names,
)
from engine.countdown.mechanics.proposed_materials import list_material_ids
from engine.countdown.mechanics.text_validation import choose_unique_name
from engine.countdown.model.commands import AbandonResearch, Divulge, StartResearch
from engine.countdown.model.enums import RESEARCH_ACTIONS, ActionType, Effect, Trait
from engine.countdown.model.limits import MAX_EFFECTS, MAX_LINKED_MATERIALS
from engine.countdown.views.action_options import find_new_design_violation
from engine.rng import create_rng


class ResearchCog(CountdownCog):
    """Handles the design editor and the research screens."""

    @routes.EDIT_DESIGN.handler
    async def show_design_editor(
        self, ctx: InteractionContext, game_id: int, action_type: ActionType, page: int = 0
    ) -> None:
        """Show the design draft of `action_type`, creating a default one if none is stored."""
        await _update_design_draft(await self.load_player_context(ctx, game_id), action_type, page)

    @routes.SET_DESIGN_FIELD.handler
    async def set_design_field(
        self,
        ctx: InteractionContext,
        game_id: int,
        action_type: ActionType,
        field_name: str,
        page: int = 0,
    ) -> None:
        """Set the draft's power, traits, effects or materials to the selected values."""
        game_context = await self.load_player_context(ctx, game_id)
        if field_name == "power":
            await _update_design_draft(
                game_context, action_type, page, power=parse_argument(int, ctx.selected_value)
            )
        elif field_name == "traits":
            traits = tuple(trait for trait in Trait if trait in ctx.selected_values)
            await _update_design_draft(game_context, action_type, page, traits=traits)
        elif field_name == "effects":
            effects = tuple(effect for effect in Effect if effect in ctx.selected_values)
            await _update_design_draft(
                game_context, action_type, page, effects=effects[:MAX_EFFECTS]
            )
        elif field_name == "materials":
            design_draft = await _load_design_draft(game_context, action_type)
            # A proposed material that was voted down is on no page, so it could not be deselected.
            material_ids = list_material_ids(game_context.game.state.board)
            linked_ids = [
                material for material in design_draft.materials if material in material_ids
            ]
            page_ids = get_materials_page(game_context.build_render_context(), page).items
            selected_ids = [
                material_id for material_id in page_ids if str(material_id) in ctx.selected_values
            ]
            # Keep materials selected on other pages, up to `MAX_LINKED_MATERIALS` in total.
            materials = (
                *(material_id for material_id in linked_ids if material_id not in page_ids),
                *selected_ids,
            )
            await _update_design_draft(
                game_context, action_type, page, materials=materials[-MAX_LINKED_MATERIALS:]
            )
        else:
            raise StaleComponentError

    @routes.OPEN_DESIGN_TEXT_MODAL.handler
    async def open_design_text_modal(
        self, ctx: InteractionContext, game_id: int, action_type: ActionType
    ) -> None:
        """Open the modal for the design's name and description."""
        game_context = await self.load_player_context(ctx, game_id)
        await ctx.send_modal(
            build_design_text_modal(
                game_context.build_render_context(),
                action_type,
                await _load_design_draft(game_context, action_type),
            )
        )

    @routes.SUBMIT_DESIGN_TEXT_MODAL.handler
    async def submit_design_text_modal(
        self, ctx: InteractionContext, game_id: int, action_type: ActionType
    ) -> None:
        """Store the submitted name and description in the design draft."""
        game_context = await self.load_player_context(ctx, game_id)
        await _update_design_draft(
            game_context,
            action_type,
            name=ctx.get_text_input("name"),
            description=ctx.get_text_input("description"),
        )

    @routes.START_RESEARCH.handler
    async def start_research(
        self, ctx: InteractionContext, game_id: int, action_type: ActionType, checksum: int
    ) -> None:
        """Queue research of the design draft and delete the draft, if it matches `checksum`."""
        game_context = await self.load_player_context(ctx, game_id)
        draft = game_context.get_draft(DesignDraft, action_type)
        if not (design_draft := await draft.load_draft()):
            await game_context.show_tab(Tab.QUEUE)  # an earlier click queued the research
            return
        command = StartResearch(
            seat=game_context.seat, design=build_design(action_type, design_draft)
        )
        if not matches_checksum(design_draft, checksum):
            game_context.set_warning_notice(format_stale_draft_warning())
        elif await game_context.try_command(
            command, _("The research is in your queue."), draft_to_delete=draft
        ):
            await game_context.show_tab(Tab.QUEUE)
            return
        await game_context.show_screen(
            render_design_screen(game_context.build_render_context(), action_type, design_draft)
        )

    @routes.SHOW_RESEARCH.handler
    async def show_research_detail(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the selected unfinished research."""
        game_context = await self.load_player_context(ctx, game_id)
        await game_context.show_screen(
            render_research_detail_screen(
                game_context.build_render_context(), decode_action(ctx.selected_value)
            )
        )

    @routes.ABANDON.handler
    async def abandon_research(
        self, ctx: InteractionContext, game_id: int, encoded_action: str
    ) -> None:
        """Abandon the research of `encoded_action`, and show the remaining research with Undo."""
        game_context = await self.load_player_context(ctx, game_id)
        command = AbandonResearch(seat=game_context.seat, action=decode_action(encoded_action))
        await apply_undoable_edit(
            game_context, command, _("The research is abandoned."), Tab.RESEARCH
        )

    @routes.DIVULGE.handler
    async def divulge_research(
        self, ctx: InteractionContext, game_id: int, encoded_action: str = ""
    ) -> None:
        """Divulge research to the selected seat; an empty `encoded_action` means all of it."""
        game_context = await self.load_player_context(ctx, game_id)
        action = decode_action(encoded_action) if encoded_action else None
        command = Divulge(
            seat=game_context.seat,
            to=parse_argument(int, ctx.selected_value) or None,
            action=action,
        )
        await game_context.try_command(command, _("It now shows under their Intelligence."))
        await game_context.show_tab(Tab.RESEARCH)


async def _update_design_draft(
    game_context: CountdownContext, action_type: ActionType, page: int = 0, **changes: Any
) -> None:
    """Apply `changes` to the design draft, store it and show the editor."""
    design_draft = (await _load_design_draft(game_context, action_type)).model_copy(update=changes)
    await game_context.get_draft(DesignDraft, action_type).save_draft(
        design_draft, game_context.ctx.received_at
    )
    await game_context.show_screen(
        render_design_screen(game_context.build_render_context(page), action_type, design_draft)
    )


async def _load_design_draft(
    game_context: CountdownContext, action_type: ActionType
) -> DesignDraft:
    """Load the saved or default design; raise StaleComponentError for a non-research action."""
    if action_type not in RESEARCH_ACTIONS:
        raise StaleComponentError
    return await game_context.get_draft(
        DesignDraft, action_type
    ).load_draft() or _create_default_design(game_context.build_render_context(), action_type)


def _create_default_design(render_context: RenderContext, action_type: ActionType) -> DesignDraft:
    """Return a named draft; an innovation uses the first material that no vote has barred.

    Raise `UserFacingError` if the player can start no design of `action_type`.
    """
    project_context = render_context.view.own_context
    vocabulary = render_context.public_state.effective_vocabulary
    rng = create_rng(
        render_context.game_id,
        project_context.project.seat,
        render_context.public_state.turn,
        len(project_context.private_state.research),
    )
    if violation := find_new_design_violation(render_context.view, action_type):
        raise UserFacingError(format_violation(violation, render_context.names))
    if action_type is ActionType.RESEARCH_MATERIAL:
        name = choose_unique_name(
            [vocabulary.generate_material_name(rng)], list_used_names(project_context)
        )
        return DesignDraft(name=name, power=compute_max_power(project_context))
    name = choose_unique_name(
        [vocabulary.generate_innovation_name(rng, Effect.BREAKTHROUGH)],
        list_used_names(project_context),
    )
    drafts = [
        DesignDraft(name=name, materials=(material,))
        for material in get_materials_page(render_context, 0).items
    ]
    allowed_drafts = (
        draft
        for draft in drafts
        if not find_rejection_violation(project_context.board, build_design(action_type, draft))
    )
    return next(allowed_drafts, drafts[0])
