"""The Deals screen's entries for running licenses and loans, and the modal that revokes one."""

from enum import StrEnum

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.ui.components import (
    build_button,
)
from bot.ui.markdown import escape_markdown
from bot.ui.modals import build_modal, build_modal_field, build_text_input
from bot.ui.screen import Component
from cogs.countdown import routes
from cogs.countdown.drafts import RejectedFormInput
from cogs.countdown.screens.common.render_context import (
    ListEntry,
    RenderContext,
    format_subtext,
    join_lines,
)
from engine.countdown.model.contracts import License, Loan, Terms
from engine.countdown.model.limits import MAX_MESSAGE_LENGTH
from engine.countdown.model.private_state import Message


class DealResponse(StrEnum):
    """What a button does to an offer or, for `CANCEL`, to a license."""

    ACCEPT = "accept"
    DECLINE = "decline"
    END = "end"
    CANCEL = "cancel"


def build_response_button(
    render_context: RenderContext,
    label: str,
    response: DealResponse,
    deal_id: int,
    style: ButtonStyle,
) -> Component:
    """Build the button that applies `response` to `deal_id` and returns to the current page."""
    return build_button(
        label,
        routes.RESPOND_TO_DEAL(render_context.game_id, response, deal_id, render_context.page),
        style,
    )


def format_terms(render_context: RenderContext, terms: Terms) -> str:
    """Format the fee and duration of a license."""
    if terms.turns is None:
        duration_template = _("It is permanent.")
    elif terms.renews:
        duration_template = ngettext(
            "It renews every turn.", "It renews every {count} turns.", terms.turns
        )
    else:
        duration_template = ngettext(
            "It lasts {count} turn.", "It lasts {count} turns.", terms.turns
        )
    return f"{_format_fee(render_context, terms)} {duration_template.format(count=terms.turns)}"


def build_license_entry(render_context: RenderContext, active_license: License) -> ListEntry:
    """Build a license's terms and expiry with the cancel and revoke buttons that apply."""
    is_licensor = active_license.licensor == render_context.own_seat
    if is_licensor:
        template = _("📜 **{project}** holds your licence for **{innovation}**.")
    else:
        template = _("📜 You hold a licence from **{project}** for **{innovation}**.")
    heading = template.format(
        project=render_context.names.format_project(
            active_license.licensee if is_licensor else active_license.licensor
        ),
        innovation=render_context.names.format_invention(active_license.innovation),
    )
    expiry_template = (
        _("It renews after turn {turn}.")
        if active_license.renews
        else _("It ends after turn {turn}.")
    )
    is_ending = active_license.until is not None and not active_license.renews
    can_cancel = active_license.renews or (active_license.until is None and not is_licensor)
    label = _("Stop renewing") if active_license.renews else _("Give it up")
    revoke_button = build_button(
        _("Revoke"),
        routes.OPEN_REVOKE_MODAL(render_context.game_id, active_license.id),
        ButtonStyle.danger,
    )
    return ListEntry(
        join_lines(
            heading,
            # A canceled license's terms still say that it renews or is permanent, so show only the
            # fee.
            (_format_fee if is_ending else format_terms)(render_context, active_license.terms),
            None
            if active_license.until is None
            else format_subtext(expiry_template.format(turn=active_license.until)),
        ),
        [
            build_response_button(
                render_context, label, DealResponse.CANCEL, active_license.id, ButtonStyle.secondary
            )
            if can_cancel
            else None,
            revoke_button if is_licensor else None,
        ],
    )


def build_loan_entry(render_context: RenderContext, loan: Loan) -> ListEntry:
    """Build what is still owed on `loan`, by whom, and whether it is overdue."""
    if loan.lender == render_context.own_seat:
        template = _("🏦 **{project}** owes you {goods}, due in turn {due}.")
        other_seat = loan.borrower
    else:
        template = _("🏦 You owe **{project}** {goods}, due in turn {due}.")
        other_seat = loan.lender
    names = render_context.names
    description = template.format(
        project=names.format_project(other_seat),
        goods=names.format_materials(loan.outstanding),
        due=loan.due,
    )
    is_overdue = loan.due < render_context.public_state.turn
    overdue_text = _("Overdue: it is collected each turn, as far as stocks allow.")
    return ListEntry(join_lines(description, format_subtext(overdue_text) if is_overdue else None))


def build_revocation_entry(render_context: RenderContext, message: Message) -> ListEntry:
    """Build the entry that quotes a project's message on revoking a license."""
    template = _("✉️ **{project}**, on revoking {innovation} in turn {turn}: “{words}”")
    return ListEntry(
        template.format(
            project=render_context.names.format_project(message.seat),
            innovation=render_context.names.format_invention(message.innovation),
            turn=message.turn,
            words=escape_markdown(message.text),
        )
    )


def build_revoke_modal(
    render_context: RenderContext, license_id: int, form_input: RejectedFormInput
) -> Component:
    """Build the modal for the refund and message of a revocation."""
    message_input = build_text_input(
        "message", form_input.get_text("message"), max_length=MAX_MESSAGE_LENGTH, required=False
    )
    return build_modal(
        _("Revoke the licence"),
        routes.SUBMIT_REVOKE_MODAL(render_context.game_id, license_id),
        build_modal_field(
            _("Refund, in percent"),
            build_text_input("refund", form_input.get_text("refund") or "100", max_length=4),
            _("Of all that was paid for it."),
        ),
        build_modal_field(_("Message"), message_input),
    )


def _format_fee(render_context: RenderContext, terms: Terms) -> str:
    """Format the materials and ratings that `terms` charge, and how often."""
    if not terms.materials and not terms.attributes:
        return _("It is free.")
    ratings = [
        ngettext("{count} rating of {attribute}", "{count} ratings of {attribute}", count).format(
            count=count, attribute=render_context.names.format_attribute(attribute)
        )
        for attribute, count in terms.attributes.items()
    ]
    materials = [render_context.names.format_materials(terms.materials)] if terms.materials else []
    if terms.every_turn:
        template = _("Fee, every turn: {fee}.")
    else:
        template = _("Fee, once a term: {fee}.") if terms.renews else _("Fee, paid once: {fee}.")
    return template.format(fee=", ".join([*materials, *ratings]))
