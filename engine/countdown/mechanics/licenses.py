"""Offering, accepting, paying for and ending licenses (§6.4)."""

from copy import deepcopy

from engine.countdown.mechanics.action_validation import (
    find_material_shortage,
    find_rival_violation,
)
from engine.countdown.mechanics.arithmetic import compute_percentage
from engine.countdown.mechanics.deals import transfer_materials, validate_material_amounts
from engine.countdown.mechanics.ratings import (
    compute_base_step_price,
    compute_rating_value,
    refund_rating_value,
)
from engine.countdown.mechanics.text_validation import clean_message
from engine.countdown.mechanics.transfer_reports import report_transfer
from engine.countdown.model.commands import CancelLicense, OfferLicense, Revoke
from engine.countdown.model.contracts import License, LicenseOffer, Terms
from engine.countdown.model.enums import Domain, P
from engine.countdown.model.events import LicenseOffered, LicenseRevoked, LicenseTaken
from engine.countdown.model.limits import MAX_OFFERS, MAX_STORED_MESSAGES, MAX_TERM_TURNS
from engine.countdown.model.private_state import Message, ProjectContext
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.state import CountdownState
from engine.countdown.model.statistics import ProgressSource
from engine.countdown.model.turn_report import ReportEntry, ReportEntryType
from engine.countdown.model.violations import (
    Violation,
    ViolationCode,
    check_range,
    create_violation,
    raise_if_violation,
)
from engine.game import Event, RuleViolationError


def _find_isolation_violation(board: PublicState, seat: int) -> Violation | None:
    """Return a violation if the project at `seat` is isolated from deals, or else None."""
    return (
        create_violation(ViolationCode.EMERGENT_ISOLATED, seat=seat)
        if board.is_isolated(seat)
        else None
    )


def find_license_offer_violation(
    context: ProjectContext, innovation: int, to: int | None = None
) -> Violation | None:
    """Return why the project cannot license `innovation` to seat `to`, or None."""
    board, project = context.board, context.project
    if innovation not in board.innovations:
        return create_violation(ViolationCode.NO_SUCH_INNOVATION)
    if board.innovations[innovation].creator != project.seat:
        return create_violation(ViolationCode.NOT_THE_CREATOR)
    if project.domain in (Domain.ORG, Domain.MIL):
        return create_violation(ViolationCode.DOMAIN_BARRED, domain=project.domain.value)
    if to is not None and (
        violation := find_rival_violation(context, to) or _find_isolation_violation(board, to)
    ):
        return violation
    return _find_isolation_violation(board, project.seat)


def find_license_acceptance_violation(
    context: ProjectContext, offer: LicenseOffer
) -> Violation | None:
    """Return why the project cannot accept `offer`, or None."""
    if offer.innovation in context.licensed_levels:
        return create_violation(ViolationCode.ALREADY_LICENSED)
    return _find_isolation_violation(context.board, context.project.seat) or _find_fee_violation(
        context, offer.terms
    )


def _find_fee_violation(context: ProjectContext, terms: Terms) -> Violation | None:
    """Return a violation if the project cannot pay the ratings or materials in `terms`."""
    for attribute, points in terms.attributes.items():
        if not points < context.project.ratings[attribute] < P:
            return create_violation(ViolationCode.SHORT_OF_RATING, attribute=attribute)
    return find_material_shortage(context.private_state, terms.materials)


def _check_terms(board: PublicState, terms: Terms) -> None:
    """Raise RuleViolationError if the materials, attribute points or duration are invalid."""
    validate_material_amounts(board, terms.materials)
    for attribute, points in terms.attributes.items():
        if not 0 <= attribute < len(board.attributes):
            raise RuleViolationError(ViolationCode.NO_SUCH_ATTRIBUTE)
        check_range("points", points, 1, P - 2)
    if terms.turns is not None or terms.renews:
        check_range("turns", terms.turns or 0, 1, MAX_TERM_TURNS)


def offer_license(state: CountdownState, command: OfferLicense) -> list[Event]:
    """Record a license offer, replacing one with the same innovation and recipient."""
    board, seat, to, innovation = state.board, command.seat, command.to, command.innovation
    raise_if_violation(
        find_license_offer_violation(state.get_project_context(seat), innovation, to)
    )
    _check_terms(board, command.terms)
    own_offers = [existing for existing in state.license_offers if existing.seat == seat]
    if previous_offer := next(
        (
            existing
            for existing in own_offers
            if (existing.innovation, existing.to) == (innovation, to)
        ),
        None,
    ):
        end_license_offer(state, previous_offer)
    elif len(own_offers) >= MAX_OFFERS:
        raise RuleViolationError(ViolationCode.TOO_MANY_OFFERS, limit=MAX_OFFERS)
    expiry_turn = None if to is None else board.offer_expiry_turn
    offer = LicenseOffer(
        state.generate_contract_id(seat), seat, to, innovation, deepcopy(command.terms), expiry_turn
    )
    state.license_offers.append(offer)
    return [LicenseOffered(seat=seat, to=to, offer=offer.id, innovation=innovation)]


def end_license_offer(state: CountdownState, offer: LicenseOffer) -> None:
    """Remove `offer`, and stop the licenses taken under it from renewing."""
    state.license_offers.remove(offer)
    for active_license in state.licenses:
        if active_license.offer == offer.id:
            active_license.renews = False


def accept_license(state: CountdownState, offer: LicenseOffer, seat: int) -> list[Event]:
    """Create a license for `seat` under `offer`, and pay its first fee."""
    raise_if_violation(find_license_acceptance_violation(state.get_project_context(seat), offer))
    terms, turn, innovation = offer.terms, state.board.turn, offer.innovation
    until = None if terms.turns is None else turn + terms.turns - 1
    active_license = License(
        state.generate_contract_id(seat),
        offer.id,
        offer.seat,
        seat,
        innovation,
        terms,
        until,
        terms.renews,
        turn,
    )
    entries = _build_entries(
        active_license, ReportEntryType.LICENSE_TAKEN, ReportEntryType.LICENSE_SOLD
    )
    with report_transfer(state, entries, is_capped=True):
        _pay_fee(state, active_license)
    state.licenses.append(active_license)
    if offer.to is not None:
        state.license_offers.remove(offer)
    return [
        LicenseTaken(seat=seat, to=offer.seat, license_id=active_license.id, innovation=innovation)
    ]


def _pay_fee(state: CountdownState, active_license: License) -> None:
    """Move one fee from the licensee to the licensor, and record it.

    Rating points arrive as the progress that they cost.
    """
    board, payee = state.board, state.private_states[active_license.licensor]
    moved = transfer_materials(
        state.private_states[active_license.licensee], payee, active_license.terms.materials
    )
    for material, amount in moved.items():
        active_license.paid_materials[material] = (
            active_license.paid_materials.get(material, 0) + amount
        )
    ratings = board.projects[active_license.licensee].ratings
    for attribute, points in active_license.terms.attributes.items():
        previous_rating = ratings[attribute]
        ratings[attribute] -= points
        progress_value = compute_rating_value(board, previous_rating) - compute_rating_value(
            board, ratings[attribute]
        )
        payee.progress[attribute] += progress_value
        payee.statistics.record_progress(ProgressSource.LICENSES, progress_value)
        active_license.paid_progress[attribute] = (
            active_license.paid_progress.get(attribute, 0) + progress_value
        )
    active_license.paid_through = board.turn


def _build_entries(
    active_license: License,
    licensee_entry: ReportEntryType,
    licensor_entry: ReportEntryType,
    **params: int,
) -> dict[int, ReportEntry]:
    """Return a report entry for each party to `active_license`, by seat."""
    licensee, licensor = active_license.licensee, active_license.licensor
    params["innovation"] = active_license.innovation
    return {
        licensee: ReportEntry(licensee_entry, {"seat": licensor, **params}),
        licensor: ReportEntry(licensor_entry, {"seat": licensee, **params}),
    }


def _report_to_both_parties(
    state: CountdownState, active_license: License, entry_type: ReportEntryType
) -> None:
    """Add an `entry_type` entry to the next reports of the licensor and the licensee."""
    for seat, entry in _build_entries(active_license, entry_type, entry_type).items():
        state.private_states[seat].pending_entries.append(entry)


def collect_license_fees(state: CountdownState) -> None:
    """Collect due fees and renew terms; end licenses that are unpaid or expired."""
    turn = state.board.turn
    for active_license in list(state.licenses):
        is_term_over = active_license.until is not None and active_license.until < turn
        if is_term_over and not active_license.renews:
            _expire_license(state, active_license)
        elif is_term_over or (
            active_license.terms.every_turn and active_license.paid_through < turn
        ):
            if _find_fee_violation(
                state.get_project_context(active_license.licensee), active_license.terms
            ):
                state.licenses.remove(active_license)
                _report_to_both_parties(state, active_license, ReportEntryType.LICENSE_UNPAID)
                continue
            entries = _build_entries(
                active_license, ReportEntryType.FEE_PAID, ReportEntryType.FEE_RECEIVED
            )
            with report_transfer(state, entries):
                _pay_fee(state, active_license)
            if is_term_over:
                active_license.until = turn + (active_license.terms.turns or 1) - 1


def expire_licenses(state: CountdownState) -> None:
    """Remove the non-renewing licenses whose last turn has just been resolved."""
    for active_license in list(state.licenses):
        if (
            active_license.until is not None
            and active_license.until <= state.board.turn
            and not active_license.renews
        ):
            _expire_license(state, active_license)


def _expire_license(state: CountdownState, active_license: License) -> None:
    """Remove `active_license` and report its expiry to the licensor and the licensee."""
    state.licenses.remove(active_license)
    _report_to_both_parties(state, active_license, ReportEntryType.LICENSE_EXPIRED)


def _get_license(state: CountdownState, license_id: int, seat: int) -> License:
    """Return the license if `seat` is a party to it, or raise a NO_SUCH_LICENSE violation."""
    for active_license in state.licenses:
        if active_license.id == license_id and seat in (
            active_license.licensor,
            active_license.licensee,
        ):
            return active_license
    raise RuleViolationError(ViolationCode.NO_SUCH_LICENSE)


def cancel_license(state: CountdownState, command: CancelLicense) -> list[Event]:
    """Stop a license from renewing, or end a permanent one at its licensee's request.

    The other party gets a report entry.
    """
    seat = command.seat
    active_license = _get_license(state, command.license_id, seat)
    if active_license.until is None and seat == active_license.licensee:
        active_license.until = active_license.paid_through
    elif not active_license.renews:
        raise RuleViolationError(ViolationCode.NOTHING_TO_CANCEL)
    active_license.renews = False
    other_seat = (
        active_license.licensor if seat == active_license.licensee else active_license.licensee
    )
    state.private_states[other_seat].add_capped_report_entry(
        ReportEntryType.LICENSE_CANCELED, seat=seat, innovation=active_license.innovation
    )
    return []


def revoke_license(state: CountdownState, command: Revoke) -> list[Event]:
    """End a license immediately, paying the refund and delivering the message."""
    board, seat, refund = state.board, command.seat, command.refund
    active_license = _get_license(state, command.license_id, seat)
    if seat != active_license.licensor:
        raise RuleViolationError(ViolationCode.NOT_THE_CREATOR)
    check_range("refund", refund, 0, 100)
    text = clean_message(command.message)
    entries = _build_entries(
        active_license,
        ReportEntryType.LICENSE_REVOKED,
        ReportEntryType.LICENSE_REFUNDED,
        refund=refund,
    )
    with report_transfer(state, entries, is_capped=True):
        _refund_fees(state, active_license, refund)
    state.licenses.remove(active_license)
    private_state, innovation = (
        state.private_states[active_license.licensee],
        active_license.innovation,
    )
    if refund < 100:
        private_state.record_offense(seat)
    if text:
        private_state.messages.append(Message(board.turn, seat, innovation, text))
        del private_state.messages[:-MAX_STORED_MESSAGES]
    return [
        LicenseRevoked(seat=seat, to=active_license.licensee, innovation=innovation, refund=refund)
    ]


def _refund_fees(state: CountdownState, active_license: License, rate: int) -> None:
    """Refund `rate`% of paid fees, which may lower the licensor's ratings; raise on a shortage."""
    board = state.board
    licensor_state, licensee_state = (
        state.private_states[active_license.licensor],
        state.private_states[active_license.licensee],
    )
    ratings = board.projects[active_license.licensor].ratings
    materials = {
        item_id: compute_percentage(paid, rate)
        for item_id, paid in active_license.paid_materials.items()
    }
    progress = {
        item_id: compute_percentage(paid, rate)
        for item_id, paid in active_license.paid_progress.items()
    }
    raise_if_violation(find_material_shortage(licensor_state, materials))
    for attribute, amount in progress.items():
        rating_value = (
            0 if ratings[attribute] == P else compute_rating_value(board, ratings[attribute])
        )
        if rating_value + licensor_state.progress[attribute] < amount:
            raise RuleViolationError(ViolationCode.SHORT_OF_RATING, attribute=attribute)
    transfer_materials(licensor_state, licensee_state, materials)
    for attribute, amount in progress.items():
        refund_rating_value(state.get_project_context(active_license.licensee), attribute, amount)
        licensor_state.progress[attribute] -= amount
        licensor_state.statistics.record_progress(ProgressSource.LICENSES, -amount)
        while licensor_state.progress[attribute] < 0:
            licensor_state.progress[attribute] += compute_base_step_price(
                board.tuning, ratings[attribute]
            )
            ratings[attribute] -= 1
