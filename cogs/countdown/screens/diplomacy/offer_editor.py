"""The editor for a gift, trade, loan, license or pact offer."""

from functools import partial

from discord import ButtonStyle

from bot.i18n.translation import N_, _
from bot.ui.components import (
    MAX_OPTIONS,
    build_action_row,
    build_button,
    build_option,
    build_section,
    build_select,
    build_text,
)
from bot.ui.modals import build_modal, build_modal_field, build_text_input
from bot.ui.pagination import paginate_items
from bot.ui.screen import Component, Screen
from cogs.countdown import routes
from cogs.countdown.drafts import OfferDraft, OfferSide, OfferType, compute_checksum
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.controls import (
    EVERYONE_OPTION,
    build_rival_options,
    build_yes_no_radios,
)
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext
from cogs.countdown.screens.diplomacy.contracts import format_terms
from cogs.countdown.screens.diplomacy.deals import OFFER_TYPE_TERMS
from cogs.countdown.screens.diplomacy.promises import (
    build_promise_selects,
    format_clauses,
    format_promise_hint,
)
from cogs.countdown.text.error_messages import format_violation
from engine.countdown.mechanics.licenses import find_license_offer_violation
from engine.countdown.model.contracts import Terms
from engine.countdown.model.limits import MAX_MESSAGE_LENGTH

_RETURN_TEMPLATES = {
    OfferType.TRADE: N_("**You get:** {goods}"),
    OfferType.LOAN: N_("**You get back:** {goods}"),
}


def build_license_terms(offer_draft: OfferDraft) -> Terms:
    """Return the license terms of `offer_draft`. A permanent license never renews."""
    renews = offer_draft.renews and offer_draft.turns is not None
    return Terms(
        offer_draft.take, offer_draft.ratings, offer_draft.every_turn, offer_draft.turns, renews
    )


def list_own_innovations(render_context: RenderContext) -> list[int]:
    """Return the IDs of the innovations that the viewer's project created."""
    seat = render_context.own_seat
    return [
        innovation.id
        for innovation in render_context.public_state.innovations.values()
        if innovation.creator == seat
    ]


def render_offer_editor_screen(
    render_context: RenderContext, offer_type: OfferType, offer_draft: OfferDraft
) -> Screen:
    """Render the editor for `offer_draft`, or the reason why no offer can be made."""
    route_args = (render_context.game_id, offer_type)
    back_button = render_context.build_tab_button(_("Back"), Tab.DEALS)
    if unavailable_reason := _find_unavailable_reason(render_context, offer_type):
        return render_context.build_screen(
            _(OFFER_TYPE_TERMS[offer_type].name),
            build_text(unavailable_reason),
            build_action_row(back_button),
        )
    recipient_options = build_rival_options(render_context, offer_draft.to)
    if offer_type is OfferType.LICENSE:
        recipient_options.insert(
            0, build_option(_("Everyone"), EVERYONE_OPTION, selected=offer_draft.to is None)
        )
    return render_context.build_screen(
        _(OFFER_TYPE_TERMS[offer_type].name),
        build_action_row(
            build_select(routes.SELECT_RECIPIENT(*route_args), recipient_options, _("To whom?"))
        ),
        *_build_body_components(render_context, offer_type, offer_draft),
        build_text(_format_draft_clauses(render_context, offer_draft)),
        build_action_row(
            build_button(_("Note…"), routes.OPEN_NOTE_MODAL(*route_args)),
            None
            if offer_type is OfferType.PACT
            else build_button(_("Promises…"), routes.SHOW_PROMISES(*route_args)),
        ),
        build_action_row(
            build_button(
                _("Send offer"),
                routes.SEND_OFFER(*route_args, compute_checksum(offer_draft)),
                ButtonStyle.success,
            ),
            back_button,
        ),
    )


def render_promises_screen(
    render_context: RenderContext, offer_type: OfferType, offer_draft: OfferDraft
) -> Screen:
    """Render the selects for the promises of `offer_draft`, which a pact's editor has itself."""
    if offer_type is OfferType.PACT:
        return render_offer_editor_screen(render_context, offer_type, offer_draft)
    return render_context.build_screen(
        _(OFFER_TYPE_TERMS[offer_type].name),
        build_text(format_promise_hint()),
        *build_promise_selects(render_context, offer_type, offer_draft),
        build_text(_format_draft_clauses(render_context, offer_draft)),
        build_action_row(
            build_button(_("Back"), routes.EDIT_OFFER(render_context.game_id, offer_type))
        ),
    )


def build_note_modal(
    render_context: RenderContext, offer_type: OfferType, offer_draft: OfferDraft
) -> Component:
    """Build the modal for the note of `offer_draft`."""
    note = offer_draft.clauses.note if offer_draft.clauses else ""
    note_input = build_text_input(
        "note", note, max_length=MAX_MESSAGE_LENGTH, required=False, multiline=True
    )
    return build_modal(
        _(OFFER_TYPE_TERMS[offer_type].name),
        routes.SUBMIT_NOTE_MODAL(render_context.game_id, offer_type),
        build_modal_field(_("Note"), note_input, _("Whoever gets the offer can read it.")),
    )


def _format_draft_clauses(render_context: RenderContext, offer_draft: OfferDraft) -> str | None:
    return format_clauses(render_context, offer_draft.clauses, render_context.own_seat)


def _build_body_components(
    render_context: RenderContext, offer_type: OfferType, offer_draft: OfferDraft
) -> list[Component | None]:
    """Build the offer editor's controls for a pact, license or deal, by `offer_type`."""
    if offer_type is OfferType.PACT:
        return [
            build_text(format_promise_hint()),
            *build_promise_selects(render_context, offer_type, offer_draft),
        ]
    if offer_type is OfferType.LICENSE:
        return _build_license_components(render_context, offer_draft)
    return _build_deal_components(render_context, offer_type, offer_draft)


def _find_unavailable_reason(render_context: RenderContext, offer_type: OfferType) -> str | None:
    """Return why the player cannot make an offer of `offer_type`, or None if they can."""
    if offer_type is OfferType.PACT:
        return None
    if offer_type is not OfferType.LICENSE:
        return (
            None
            if render_context.private_state.stocks
            else _("You hold no materials to offer yet.")
        )
    if not (innovation_ids := list_own_innovations(render_context)):
        return _("You can license only an innovation that you created, and have none yet.")
    violation = find_license_offer_violation(render_context.view.own_context, innovation_ids[0])
    return format_violation(violation, render_context.names) if violation else None


def _build_deal_components(
    render_context: RenderContext, offer_type: OfferType, offer_draft: OfferDraft
) -> list[Component | None]:
    """Build the editor's Give section, plus Ask for and Term where `offer_type` has them."""
    build_goods_id = partial(routes.SHOW_GOODS, render_context.game_id, offer_type)
    give_text = _format_offer_side(render_context, offer_type, OfferSide.GIVE, offer_draft)
    components: list[Component | None] = [
        build_section(build_button(_("Give…"), build_goods_id(OfferSide.GIVE)), give_text)
    ]
    if offer_type in _RETURN_TEMPLATES:
        take_text = _format_offer_side(render_context, offer_type, OfferSide.TAKE, offer_draft)
        components.append(
            build_section(build_button(_("Ask for…"), build_goods_id(OfferSide.TAKE)), take_text)
        )
    if offer_type is OfferType.LOAN:
        due_text = _("**Repaid in turn {turn}**").format(
            turn=render_context.public_state.turn + (offer_draft.turns or 0)
        )
        components.append(
            build_section(
                build_button(
                    _("Term…"), routes.OPEN_TERMS_MODAL(render_context.game_id, offer_type)
                ),
                due_text,
            )
        )
    return components


def _format_offer_side(
    render_context: RenderContext, offer_type: OfferType, side: OfferSide, offer_draft: OfferDraft
) -> str:
    """Format the materials given or requested on `side`, or a license's terms."""
    if side is OfferSide.GIVE:
        return _("**You give:** {goods}").format(
            goods=render_context.names.format_materials(offer_draft.give)
        )
    if offer_type in _RETURN_TEMPLATES:
        return _(_RETURN_TEMPLATES[offer_type]).format(
            goods=render_context.names.format_materials(offer_draft.take)
        )
    return format_terms(render_context, build_license_terms(offer_draft))


def _build_license_components(
    render_context: RenderContext, offer_draft: OfferDraft
) -> list[Component | None]:
    """Build the editor's innovation select, terms summary, and fee and term buttons."""
    route_args = (render_context.game_id, OfferType.LICENSE)
    page = paginate_items(list_own_innovations(render_context), render_context.page, MAX_OPTIONS)
    options = [
        build_option(
            render_context.labels.format_invention(innovation_id),
            innovation_id,
            selected=innovation_id == offer_draft.innovation,
        )
        for innovation_id in page.items
    ]
    return [
        build_action_row(
            build_select(
                routes.SELECT_INNOVATION(render_context.game_id, page.index),
                options,
                _("Which innovation?"),
            )
        ),
        page.build_pagination_row(partial(routes.EDIT_OFFER, *route_args)),
        build_text(
            f"**{render_context.names.format_invention(offer_draft.innovation)}**"
            if offer_draft.innovation
            else None,
            format_terms(render_context, build_license_terms(offer_draft)),
            format_subtext(_("A licensee uses it at your level.")),
        ),
        build_action_row(
            build_button(_("Fee in materials"), routes.SHOW_GOODS(*route_args, OfferSide.TAKE)),
            build_button(_("Fee in ratings"), routes.SHOW_GOODS(*route_args, OfferSide.RATINGS)),
            build_button(_("Term…"), routes.OPEN_TERMS_MODAL(*route_args)),
        ),
    ]


def list_selectable_items(
    render_context: RenderContext, side: OfferSide, offer_draft: OfferDraft
) -> list[int]:
    """Return the attribute indexes or material IDs that can be put on `side`."""
    public_state = render_context.public_state
    if side is OfferSide.RATINGS:
        return list(range(len(public_state.attributes)))
    stocks = render_context.private_state.stocks
    return [
        material_id
        for material_id in public_state.materials
        if side is OfferSide.TAKE or material_id in stocks or material_id in offer_draft.give
    ]


def render_goods_screen(
    render_context: RenderContext, offer_type: OfferType, side: OfferSide, offer_draft: OfferDraft
) -> Screen:
    """Render the select of materials or attributes for one `side` of the offer."""
    route_args = (render_context.game_id, offer_type, side)
    page = paginate_items(
        list_selectable_items(render_context, side, offer_draft), render_context.page, MAX_OPTIONS
    )
    options = [
        build_option(
            _get_item_name(render_context, side, item_id),
            item_id,
            _format_stock(render_context, side, item_id),
        )
        for item_id in page.items
    ]
    placeholder = _("Which attribute?") if side is OfferSide.RATINGS else _("Which material?")
    return render_context.build_screen(
        _(OFFER_TYPE_TERMS[offer_type].name),
        build_text(_format_offer_side(render_context, offer_type, side, offer_draft)),
        build_action_row(build_select(routes.OPEN_AMOUNT_MODAL(*route_args), options, placeholder))
        if options
        else build_text(_("No material has been voted in yet.")),
        page.build_pagination_row(partial(routes.SHOW_GOODS, *route_args)),
        build_action_row(
            build_button(_("Back"), routes.EDIT_OFFER(render_context.game_id, offer_type))
        ),
    )


def build_amount_modal(
    render_context: RenderContext, offer_type: OfferType, side: OfferSide, item_id: int, amount: int
) -> Component:
    """Build the modal for the amount of `item_id`, prefilled with `amount`."""
    item_hint = _format_stock(render_context, side, item_id) or _(
        "Whole ratings, which the licensee gives up."
    )
    hint = f"{item_hint} {_('Enter 0 to take it off the offer.')}"
    return build_modal(
        _get_item_name(render_context, side, item_id),
        routes.SUBMIT_AMOUNT_MODAL(render_context.game_id, offer_type, side, item_id),
        build_modal_field(
            _("Amount"), build_text_input("amount", str(amount or ""), max_length=4), hint
        ),
    )


def build_terms_modal(
    render_context: RenderContext, offer_type: OfferType, offer_draft: OfferDraft
) -> Component:
    """Build the modal for a loan's duration, or a license's duration, renewal and fee."""
    custom_id = routes.SUBMIT_TERMS_MODAL(render_context.game_id, offer_type)
    turns_input = build_text_input(
        "turns", str(offer_draft.turns or ""), max_length=2, required=offer_type is OfferType.LOAN
    )
    if offer_type is OfferType.LOAN:
        return build_modal(
            _(OFFER_TYPE_TERMS[offer_type].name),
            custom_id,
            build_modal_field(_("Turns until it is repaid"), turns_input),
        )
    return build_modal(
        _(OFFER_TYPE_TERMS[offer_type].name),
        custom_id,
        build_modal_field(
            _("Turns in a term"), turns_input, _("Leave it empty for a permanent licence.")
        ),
        build_modal_field(
            _("Renew until cancelled"), build_yes_no_radios("renews", offer_draft.renews)
        ),
        build_modal_field(
            _("Pay the fee every turn"), build_yes_no_radios("every-turn", offer_draft.every_turn)
        ),
    )


def _get_item_name(render_context: RenderContext, side: OfferSide, item_id: int) -> str:
    """Return the attribute name on the ratings side, otherwise the material name."""
    return (
        render_context.labels.format_attribute
        if side is OfferSide.RATINGS
        else render_context.labels.format_invention
    )(item_id)


def _format_stock(render_context: RenderContext, side: OfferSide, item_id: int) -> str | None:
    """Format how much of the material the player holds; return None on the ratings side."""
    if side is OfferSide.RATINGS:
        return None
    return _("You hold {stock}.").format(stock=render_context.private_state.stocks.get(item_id, 0))
