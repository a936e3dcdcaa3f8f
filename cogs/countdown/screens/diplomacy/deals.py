"""The Deals screen, with incoming offers first, and the licenses on offer to everyone."""

from dataclasses import replace
from math import inf

from discord import ButtonStyle

from bot.i18n.translation import N_, _
from bot.ui.components import (
    build_action_row,
    build_option,
    build_select,
)
from bot.ui.screen import Screen
from cogs.countdown import routes
from cogs.countdown.drafts import OfferType
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import (
    ListEntry,
    RenderContext,
    format_subtext,
    join_lines,
)
from cogs.countdown.screens.common.text_height import (
    BUTTON_ROW_HEIGHT_PIXELS,
    CONTENT_HEIGHT_PIXELS,
    SELECT_ROW_HEIGHT_PIXELS,
)
from cogs.countdown.screens.diplomacy.contracts import (
    DealResponse,
    build_license_entry,
    build_loan_entry,
    build_response_button,
    build_revocation_entry,
    format_terms,
)
from cogs.countdown.screens.diplomacy.messages import build_inbox_button
from cogs.countdown.screens.diplomacy.offer_advice import (
    filter_advised_offers,
    format_offer_advice,
    list_public_offers,
)
from cogs.countdown.screens.diplomacy.promises import format_clauses, list_promise_lines
from cogs.countdown.screens.public.inventions import format_specification
from cogs.countdown.text.error_messages import format_violation
from cogs.countdown.text.glossary import GlossaryTerm
from engine.countdown.computer.advice import advise_offers
from engine.countdown.computer.deals import OfferAdvice
from engine.countdown.mechanics.licenses import find_license_acceptance_violation
from engine.countdown.model.contracts import LicenseOffer, Offer
from engine.countdown.model.enums import DealKind

_MAX_LICENSE_OFFER_LENGTH = 2000
_LIST_HEIGHT_PIXELS = (
    CONTENT_HEIGHT_PIXELS - SELECT_ROW_HEIGHT_PIXELS - 3 * BUTTON_ROW_HEIGHT_PIXELS
)
"""Leaves room for the controls, the separator and a notice."""
OFFER_TYPE_TERMS = {
    OfferType.GIFT: GlossaryTerm(N_("Gift"), N_("Give materials away"), "🎁"),
    OfferType.TRADE: GlossaryTerm(N_("Trade"), N_("Swap materials"), "🤝"),
    OfferType.LOAN: GlossaryTerm(N_("Loan"), N_("Lend materials, and be repaid later"), "🏦"),
    OfferType.LICENSE: GlossaryTerm(N_("Licence"), N_("Let others use your innovation"), "📜"),
    OfferType.PACT: GlossaryTerm(N_("Pact"), N_("A truce, or promised votes"), "🕊️"),
}
_RECEIVED_OFFER_TEMPLATES = {
    DealKind.GIFT: N_("🎁 **{project}** offers you {give}."),
    DealKind.TRADE: N_("🤝 **{project}** offers you {give} for your {take}."),
    DealKind.LOAN: N_("🏦 **{project}** offers to lend you {give}, for {take} in turn {due}."),
}
_SENT_OFFER_TEMPLATES = {
    DealKind.GIFT: N_("🎁 You offer **{project}** {give}."),
    DealKind.TRADE: N_("🤝 You offer **{project}** {give} for its {take}."),
    DealKind.LOAN: N_("🏦 You offer to lend **{project}** {give}, for {take} in turn {due}."),
}


def render_deals_screen(render_context: RenderContext) -> Screen:
    """Render the viewer's offers, promises, licenses, loans and revocation messages.

    Of the licenses on offer to everyone, only the advised ones are listed.
    """
    view, private_state = render_context.view, render_context.private_state
    offers: list[Offer | LicenseOffer] = [*view.offers, *view.license_offers]
    advice, public_offers = advise_offers(view), list_public_offers(view)
    entries = [
        *(
            _build_offer_entry(render_context, offer, advice.get(offer.id))
            for offer in (*view.incoming_offers, *filter_advised_offers(public_offers, advice))
        ),
        *(
            _build_offer_entry(render_context, offer)
            for offer in offers
            if offer.seat == render_context.own_seat
        ),
        *map(ListEntry, list_promise_lines(render_context)),
        *(build_license_entry(render_context, active_license) for active_license in view.licenses),
        *(build_loan_entry(render_context, loan) for loan in view.loans),
        *(
            build_revocation_entry(render_context, message)
            for message in reversed(private_state.messages)
            if message.seat not in private_state.mailbox.muted_seats
        ),
    ]
    empty_text = join_lines(
        _("You have no offers, licences or loans."), format_subtext(_("Deals cost no AP."))
    )
    type_options = [
        build_option(_(term.name), offer_type, _(term.description), emoji=term.emoji)
        for offer_type, term in OFFER_TYPE_TERMS.items()
    ]
    public_offers_label = f"{_('Licences on offer')} ({len(public_offers)})"
    is_practice = render_context.public_state.options.practice
    return render_context.build_screen(
        _("Deals"),
        *render_context.build_paged_entries(Tab.DEALS, entries, empty_text, _LIST_HEIGHT_PIXELS),
        build_action_row(
            build_select(
                routes.SELECT_OFFER_TYPE(render_context.game_id), type_options, _("Make an offer…")
            )
        ),
        build_action_row(render_context.build_tab_button(public_offers_label, Tab.LICENSE_OFFERS))
        if public_offers
        else None,
        build_action_row(
            None if is_practice else build_inbox_button(render_context),
            render_context.build_home_button(),
        ),
    )


def render_license_offers_screen(render_context: RenderContext) -> Screen:
    """Render rivals' licenses on offer to everyone, the most profitable first."""
    advice = advise_offers(render_context.view)
    net_gains = {
        offer_id: value.gain - value.cost for offer_id, value in advice.items() if value.gain > 0
    }
    offers = sorted(
        list_public_offers(render_context.view), key=lambda offer: -net_gains.get(offer.id, -inf)
    )
    # Accept leads to the Deals screen, on which this screen's page index has no meaning.
    first_page_context = replace(render_context, page=0)
    entries = [
        _build_offer_entry(first_page_context, offer, advice.get(offer.id)) for offer in offers
    ]
    return render_context.build_screen(
        _("Licences on offer"),
        *render_context.build_paged_entries(
            Tab.LICENSE_OFFERS,
            entries,
            _("No licence is on offer."),
            CONTENT_HEIGHT_PIXELS - BUTTON_ROW_HEIGHT_PIXELS,
        ),
        build_action_row(render_context.build_tab_button(_("Back"), Tab.DEALS)),
    )


def _build_offer_entry(
    render_context: RenderContext, offer: Offer | LicenseOffer, advice: OfferAdvice | None = None
) -> ListEntry:
    """Build an offer's description, with End for the viewer's own, else advice and responses."""
    is_own = offer.seat == render_context.own_seat
    violation = None
    if isinstance(offer, Offer):
        if not offer.is_pact:
            template = _(
                (_SENT_OFFER_TEMPLATES if is_own else _RECEIVED_OFFER_TEMPLATES)[offer.kind]
            )
        elif is_own:
            template = _("🤝 You offer **{project}** a pact.")
        else:
            template = _("🤝 **{project}** offers you a pact.")
        description = template.format(
            project=render_context.names.format_project(offer.to if is_own else offer.seat),
            give=render_context.names.format_materials(offer.give),
            take=render_context.names.format_materials(offer.take),
            due=offer.due,
        )
    else:
        description = _format_license_offer(render_context, offer, is_own)
        violation = (
            None
            if is_own
            else find_license_acceptance_violation(render_context.view.own_context, offer)
        )
    description = join_lines(description, format_clauses(render_context, offer.clauses, offer.seat))
    if offer.expiry_turn is not None:
        description = join_lines(
            description,
            format_subtext(_("Open through turn {turn}.").format(turn=offer.expiry_turn)),
        )
    if is_own:
        return ListEntry(
            description,
            [
                build_response_button(
                    render_context,
                    _("End offer"),
                    DealResponse.END,
                    offer.id,
                    ButtonStyle.secondary,
                )
            ],
        )
    advice_text = format_offer_advice(offer, advice)
    is_advised_against = advice_text and advice and not advice.should_accept
    accept_style = ButtonStyle.secondary if is_advised_against else ButtonStyle.success
    accept_button = build_response_button(
        render_context, _("Accept"), DealResponse.ACCEPT, offer.id, accept_style
    )
    decline_button = build_response_button(
        render_context, _("Decline"), DealResponse.DECLINE, offer.id, ButtonStyle.secondary
    )
    return ListEntry(
        join_lines(
            description,
            format_subtext(format_violation(violation, render_context.names))
            if violation
            else advice_text,
        ),
        [None if violation else accept_button, None if offer.to is None else decline_button],
    )


def _format_license_offer(render_context: RenderContext, offer: LicenseOffer, is_own: bool) -> str:
    """Format the offer and its terms, plus a received innovation's specification if it fits."""
    if not is_own:
        template = _("📜 **{project}** offers a licence for **{innovation}**, at level {level}.")
    elif offer.to is None:
        template = _("📜 You offer everyone a licence for **{innovation}**.")
    else:
        template = _("📜 You offer **{project}** a licence for **{innovation}**.")
    heading = template.format(
        project=render_context.names.format_project(
            offer.to if is_own and offer.to else offer.seat
        ),
        innovation=render_context.names.format_invention(offer.innovation),
        level=render_context.public_state.projects[offer.seat].levels[offer.innovation],
    )
    specification_text = (
        None
        if is_own
        else format_specification(
            render_context, render_context.public_state.innovations[offer.innovation]
        )
    )
    summary = join_lines(heading, format_terms(render_context, offer.terms))
    # The specification is also in the catalog; the terms and clauses must be shown in full.
    is_too_long = len(summary) + len(specification_text or "") > _MAX_LICENSE_OFFER_LENGTH
    return summary if is_too_long else join_lines(summary, specification_text)
