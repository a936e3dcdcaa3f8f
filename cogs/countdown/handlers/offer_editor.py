"""Handlers that compose and send offers."""

from dataclasses import replace
from typing import Any

from bot.core.errors import StaleComponentError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.route import parse_argument
from cogs.countdown import routes
from cogs.countdown.drafts import (
    OfferDraft,
    OfferSide,
    OfferType,
    PromiseField,
    format_stale_draft_warning,
    matches_checksum,
    parse_unsigned_int,
)
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.handlers.context import CountdownContext
from cogs.countdown.routes import Tab
from cogs.countdown.screens.diplomacy.offer_editor import (
    build_amount_modal,
    build_license_terms,
    build_note_modal,
    build_terms_modal,
    list_own_innovations,
    list_selectable_items,
    render_goods_screen,
    render_offer_editor_screen,
    render_promises_screen,
)
from cogs.countdown.screens.diplomacy.promises import NO_PROMISE_OPTION
from engine.countdown.model import commands
from engine.countdown.model.diplomacy import Clauses, PromisedVote
from engine.countdown.model.enums import DealKind, Vote


class OfferEditorCog(CountdownCog):
    """Handles the drafts of gifts, trades, loans, licenses and pacts."""

    @routes.SELECT_OFFER_TYPE.handler
    async def select_offer_type(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the editor for the selected type of offer."""
        await self.show_offer_editor(ctx, game_id, parse_argument(OfferType, ctx.selected_value))

    @routes.EDIT_OFFER.handler
    async def show_offer_editor(
        self, ctx: InteractionContext, game_id: int, offer_type: OfferType, page: int = 0
    ) -> None:
        """Show the editor for the player's draft of `offer_type`."""
        game_context = await self.load_player_context(ctx, game_id)
        await game_context.show_screen(
            render_offer_editor_screen(
                game_context.build_render_context(page),
                offer_type,
                await _load_offer_draft(game_context, offer_type),
            )
        )

    @routes.SELECT_RECIPIENT.handler
    async def select_recipient(
        self, ctx: InteractionContext, game_id: int, offer_type: OfferType
    ) -> None:
        """Set the offer's recipient to the selected seat; 0 means every project."""
        await _update_offer_draft(
            await self.load_player_context(ctx, game_id),
            offer_type,
            to=parse_argument(int, ctx.selected_value) or None,
        )

    @routes.SELECT_INNOVATION.handler
    async def select_innovation(self, ctx: InteractionContext, game_id: int, page: int) -> None:
        """Set the innovation that the license offer draft covers."""
        game_context = await self.load_player_context(ctx, game_id)
        if (innovation := parse_argument(int, ctx.selected_value)) not in list_own_innovations(
            game_context.build_render_context()
        ):
            raise StaleComponentError
        await _update_offer_draft(game_context, OfferType.LICENSE, page, innovation=innovation)

    @routes.SHOW_GOODS.handler
    async def show_goods_picker(
        self,
        ctx: InteractionContext,
        game_id: int,
        offer_type: OfferType,
        side: OfferSide,
        page: int = 0,
    ) -> None:
        """Show the materials or attributes that can be added to one `side` of the offer."""
        game_context = await self.load_player_context(ctx, game_id)
        await game_context.show_screen(
            render_goods_screen(
                game_context.build_render_context(page),
                offer_type,
                side,
                await _load_offer_draft(game_context, offer_type),
            )
        )

    @routes.OPEN_AMOUNT_MODAL.handler
    async def open_amount_modal(
        self, ctx: InteractionContext, game_id: int, offer_type: OfferType, side: OfferSide
    ) -> None:
        """Open the modal for the amount of the selected material or attribute."""
        game_context = await self.load_player_context(ctx, game_id)
        item_id = parse_argument(int, ctx.selected_value)
        amount = (await _load_side_amounts(game_context, offer_type, side, item_id)).get(item_id, 0)
        await ctx.send_modal(
            build_amount_modal(
                game_context.build_render_context(), offer_type, side, item_id, amount
            )
        )

    @routes.SUBMIT_AMOUNT_MODAL.handler
    async def submit_amount_modal(
        self,
        ctx: InteractionContext,
        game_id: int,
        offer_type: OfferType,
        side: OfferSide,
        item_id: int,
    ) -> None:
        """Store the submitted amount of `item_id` in the offer draft; 0 removes the item."""
        game_context = await self.load_player_context(ctx, game_id)
        amounts = await _load_side_amounts(game_context, offer_type, side, item_id)
        if (amount := parse_unsigned_int(ctx.get_text_input("amount"))) is None:
            game_context.set_warning_notice(_("That was not a whole number."))
        else:
            amounts = {key: value for key, value in (amounts | {item_id: amount}).items() if value}
        match side:
            case OfferSide.GIVE:
                await _update_offer_draft(game_context, offer_type, give=amounts)
            case OfferSide.TAKE:
                await _update_offer_draft(game_context, offer_type, take=amounts)
            case OfferSide.RATINGS:
                await _update_offer_draft(game_context, offer_type, ratings=amounts)

    @routes.OPEN_TERMS_MODAL.handler
    async def open_terms_modal(
        self, ctx: InteractionContext, game_id: int, offer_type: OfferType
    ) -> None:
        """Open the modal for the duration and renewal of a loan or license."""
        game_context = await self.load_player_context(ctx, game_id)
        await ctx.send_modal(
            build_terms_modal(
                game_context.build_render_context(),
                offer_type,
                await _load_offer_draft(game_context, offer_type),
            )
        )

    @routes.SUBMIT_TERMS_MODAL.handler
    async def submit_terms_modal(
        self, ctx: InteractionContext, game_id: int, offer_type: OfferType
    ) -> None:
        """Store the submitted duration, renewal and fee schedule in the offer draft."""
        game_context = await self.load_player_context(ctx, game_id)
        turns = parse_unsigned_int(ctx.get_text_input("turns"))
        changes: dict[str, Any] = {
            "renews": ctx.get_text_input("renews") == "1",
            "every_turn": ctx.get_text_input("every-turn") == "1",
        }
        if turns is None and ctx.get_text_input("turns"):
            game_context.set_warning_notice(_("That was not a whole number."))
        else:
            changes["turns"] = turns
        await _update_offer_draft(game_context, offer_type, **changes)

    @routes.SHOW_PROMISES.handler
    async def show_promises(
        self, ctx: InteractionContext, game_id: int, offer_type: OfferType, page: int = 0
    ) -> None:
        """Show the selects for the promises of the offer draft, with one `page` of proposals."""
        game_context = await self.load_player_context(ctx, game_id)
        offer_draft = await _load_offer_draft(game_context, offer_type)
        await game_context.show_screen(
            render_promises_screen(game_context.build_render_context(page), offer_type, offer_draft)
        )

    @routes.SET_PROMISE.handler
    async def set_promise(
        self,
        ctx: InteractionContext,
        game_id: int,
        offer_type: OfferType,
        field: PromiseField,
        page: int,
    ) -> None:
        """Store the selected truce or vote as `field` of the offer draft."""
        game_context = await self.load_player_context(ctx, game_id)
        value = _parse_promise(field, ctx.selected_value)
        offer_draft = await _save_clauses(game_context, offer_type, **{field.value: value})
        await game_context.show_screen(
            render_promises_screen(game_context.build_render_context(page), offer_type, offer_draft)
        )

    @routes.OPEN_NOTE_MODAL.handler
    async def open_note_modal(
        self, ctx: InteractionContext, game_id: int, offer_type: OfferType
    ) -> None:
        """Open the modal for the note of the offer draft."""
        game_context = await self.load_player_context(ctx, game_id)
        offer_draft = await _load_offer_draft(game_context, offer_type)
        await ctx.send_modal(
            build_note_modal(game_context.build_render_context(), offer_type, offer_draft)
        )

    @routes.SUBMIT_NOTE_MODAL.handler
    async def submit_note_modal(
        self, ctx: InteractionContext, game_id: int, offer_type: OfferType
    ) -> None:
        """Store the submitted note, on one line, in the offer draft. Sending validates it."""
        game_context = await self.load_player_context(ctx, game_id)
        note = " ".join(ctx.get_text_input("note").split())
        offer_draft = await _save_clauses(game_context, offer_type, note=note)
        await game_context.show_screen(
            render_offer_editor_screen(game_context.build_render_context(), offer_type, offer_draft)
        )

    @routes.SEND_OFFER.handler
    async def send_offer(
        self, ctx: InteractionContext, game_id: int, offer_type: OfferType, checksum: int
    ) -> None:
        """Send the offer draft and delete it, unless it no longer matches `checksum`.

        A note to one project is also stored as a private message.
        """
        game_context = await self.load_player_context(ctx, game_id)
        async with self.get_user_lock(ctx):
            offer_draft = await _load_offer_draft(game_context, offer_type)
            command = _build_offer_command(game_context, offer_type, offer_draft)
            draft = game_context.get_draft(OfferDraft, offer_type)
            if matches_checksum(offer_draft, checksum):
                is_sent = await game_context.try_command(
                    command,
                    _("Your offer is sent."),
                    draft_to_delete=draft,
                    message_text=offer_draft.clauses.note if offer_draft.clauses else "",
                )
            else:
                is_sent = await draft.load_draft() is None  # An earlier click sent it.
                if not is_sent:
                    game_context.set_warning_notice(format_stale_draft_warning())
        if is_sent:
            await game_context.show_tab(Tab.DEALS)
        else:
            await game_context.show_screen(
                render_offer_editor_screen(
                    game_context.build_render_context(), offer_type, offer_draft
                )
            )


def _build_offer_command(
    game_context: CountdownContext, offer_type: OfferType, offer_draft: OfferDraft
) -> commands.PlayerCommand:
    """Convert `offer_draft` to the command for `offer_type`. The rules reject missing fields."""
    if offer_type is OfferType.PACT:
        return commands.OfferPact(
            seat=game_context.seat, to=offer_draft.to or 0, clauses=offer_draft.clauses or Clauses()
        )
    if offer_type is OfferType.LICENSE:
        return commands.OfferLicense(
            seat=game_context.seat,
            innovation=offer_draft.innovation or 0,
            terms=build_license_terms(offer_draft),
            to=offer_draft.to,
            clauses=offer_draft.clauses,
        )
    return commands.OfferDeal(
        seat=game_context.seat,
        kind=DealKind(offer_type.value),
        to=offer_draft.to or 0,
        give=offer_draft.give,
        take=offer_draft.take,
        clauses=offer_draft.clauses,
        due=game_context.game.state.board.turn + (offer_draft.turns or 0)
        if offer_type is OfferType.LOAN
        else None,
    )


async def _load_offer_draft(game_context: CountdownContext, offer_type: OfferType) -> OfferDraft:
    """Load the saved draft, or return a new one with the player's newest innovation."""
    newest_innovation = max(list_own_innovations(game_context.build_render_context()), default=None)
    return await game_context.get_draft(OfferDraft, offer_type).load_draft() or OfferDraft(
        innovation=newest_innovation
    )


async def _load_side_amounts(
    game_context: CountdownContext, offer_type: OfferType, side: OfferSide, item_id: int
) -> dict[int, int]:
    """Return a copy of the amounts on one `side` of the offer draft.

    Raise `StaleComponentError` if `item_id` cannot be added to that side.
    """
    offer_draft = await _load_offer_draft(game_context, offer_type)
    if item_id not in list_selectable_items(game_context.build_render_context(), side, offer_draft):
        raise StaleComponentError
    return offer_draft.get_amounts(side)


def _parse_promise(field: PromiseField, value: str) -> int | PromisedVote | None:
    """Parse `value` as a truce length (0 for none) or a promised vote (None for none)."""
    if field is PromiseField.TRUCE:
        return 0 if value == NO_PROMISE_OPTION else parse_argument(int, value)
    if value == NO_PROMISE_OPTION:
        return None
    proposal, _colon, vote = value.partition(":")
    return PromisedVote(parse_argument(int, proposal), parse_argument(Vote, vote))


async def _save_offer_draft(
    game_context: CountdownContext, offer_type: OfferType, **changes: Any
) -> OfferDraft:
    """Apply `changes` to the offer draft, store it and return it."""
    offer_draft = (await _load_offer_draft(game_context, offer_type)).model_copy(update=changes)
    await game_context.get_draft(OfferDraft, offer_type).save_draft(
        offer_draft, game_context.ctx.received_at
    )
    return offer_draft


async def _save_clauses(
    game_context: CountdownContext, offer_type: OfferType, **changes: Any
) -> OfferDraft:
    """Apply `changes` to the clauses of the offer draft, store it and return it."""
    clauses = (await _load_offer_draft(game_context, offer_type)).clauses or Clauses()
    return await _save_offer_draft(game_context, offer_type, clauses=replace(clauses, **changes))


async def _update_offer_draft(
    game_context: CountdownContext, offer_type: OfferType, page: int = 0, **changes: Any
) -> None:
    """Apply `changes` to the offer draft, store it and show the editor."""
    offer_draft = await _save_offer_draft(game_context, offer_type, **changes)
    await game_context.show_screen(
        render_offer_editor_screen(game_context.build_render_context(page), offer_type, offer_draft)
    )
