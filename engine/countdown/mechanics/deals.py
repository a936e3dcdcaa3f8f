"""Gifts, trades and loans (§5). Each deal settles atomically."""

from engine.countdown.mechanics.action_validation import (
    find_material_shortage,
    find_rival_violation,
    find_stock_overflow,
)
from engine.countdown.mechanics.prices import compute_batch_base_price
from engine.countdown.mechanics.transfer_reports import report_transfer
from engine.countdown.model.commands import OfferDeal
from engine.countdown.model.contracts import Loan, Offer
from engine.countdown.model.enums import DealKind, MaterialAmounts
from engine.countdown.model.events import DealOffered, DealStruck
from engine.countdown.model.limits import MAX_DEAL_MATERIALS, MAX_OFFERS, MAX_STOCK, MAX_TERM_TURNS
from engine.countdown.model.private_state import PrivateState, ProjectContext
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.state import CountdownState
from engine.countdown.model.turn_report import ReportEntry, ReportEntryType, Transfer
from engine.countdown.model.violations import (
    Violation,
    ViolationCode,
    check_range,
    create_violation,
    raise_if_violation,
)
from engine.game import Event, RuleViolationError


def validate_material_amounts(board: PublicState, materials: MaterialAmounts) -> None:
    """Raise `RuleViolationError` for unknown materials or an out-of-range count or amount."""
    check_range("materials", len(materials), 0, MAX_DEAL_MATERIALS)
    for material, amount in materials.items():
        if material not in board.materials:
            raise RuleViolationError(ViolationCode.NO_SUCH_MATERIAL)
        check_range("amount", amount, 1, MAX_STOCK)


def transfer_materials(
    sender: PrivateState, recipient: PrivateState, materials: MaterialAmounts
) -> MaterialAmounts:
    """Move `materials` from `sender` to `recipient`, and return the amounts moved.

    Each amount is capped by the sender's stock and the recipient's capacity.
    """
    moved = {}
    for material, amount in materials.items():
        moved[material] = recipient.add_stock(material, min(amount, sender.stocks.get(material, 0)))
        sender.add_stock(material, -moved[material])
    return moved


def find_deal_violation(context: ProjectContext, kind: DealKind, to: int) -> Violation | None:
    """Return why the project cannot offer a deal of type `kind` to seat `to`, or None."""
    if violation := find_rival_violation(context, to):
        return violation
    if kind is not DealKind.TRADE and context.board.is_isolated(to):
        return create_violation(ViolationCode.EMERGENT_ISOLATED, seat=to)
    return None


def compute_market_value(board: PublicState, materials: MaterialAmounts) -> int:
    """Return the value of `materials`: each point counts its material's base batch price."""
    return sum(
        amount * compute_batch_base_price(board.tuning, board.materials[material].power)
        for material, amount in materials.items()
    )


def find_emergent_gain_violation(board: PublicState, offer: Offer | OfferDeal) -> Violation | None:
    """Return a violation if `offer` gives an isolated .net project more value than it takes.

    The difference would be a gift (§2.1.6). Any tolerance would compound over repeated deals.
    """
    gain = compute_market_value(board, offer.give) - compute_market_value(board, offer.take)
    beneficiary = offer.to if gain > 0 else offer.seat
    if gain and board.is_isolated(beneficiary):
        return create_violation(ViolationCode.EMERGENT_GAIN, seat=beneficiary)
    return None


def offer_deal(state: CountdownState, command: OfferDeal) -> list[Event]:
    """Validate `command` and record it as an open deal offer."""
    board, seat, kind = state.board, command.seat, command.kind
    raise_if_violation(find_deal_violation(state.get_project_context(seat), kind, command.to))
    validate_material_amounts(board, command.give)
    validate_material_amounts(board, command.take)
    if not command.give or bool(command.take) == (kind is DealKind.GIFT):
        raise RuleViolationError(ViolationCode.INVALID_DEAL_SIDES, kind=kind)
    if kind is DealKind.TRADE and not command.give.keys().isdisjoint(command.take):
        raise RuleViolationError(ViolationCode.REPEATED_CHOICE, field="materials")
    raise_if_violation(find_emergent_gain_violation(board, command))
    expiry_turn, due = board.offer_expiry_turn, None
    if kind is DealKind.LOAN:
        due = command.due or 0
        check_range("due", due, board.turn + 1, board.turn + MAX_TERM_TURNS)
        expiry_turn = min(expiry_turn, due - 1)
        if sum(loan.lender == seat for loan in state.loans) >= MAX_OFFERS:
            raise RuleViolationError(ViolationCode.TOO_MANY_OFFERS, limit=MAX_OFFERS)
    if sum(offer.seat == seat for offer in state.offers) >= MAX_OFFERS:
        raise RuleViolationError(ViolationCode.TOO_MANY_OFFERS, limit=MAX_OFFERS)
    raise_if_violation(find_material_shortage(state.private_states[seat], command.give))
    give, take = dict(command.give), dict(command.take)
    offer = Offer(
        state.generate_contract_id(seat), kind, seat, command.to, give, take, due, expiry_turn
    )
    state.offers.append(offer)
    return [DealOffered(seat=seat, to=offer.to, offer=offer.id, kind=kind)]


def accept_deal(state: CountdownState, offer: Offer) -> list[Event]:
    """Exchange the materials of `offer` and remove it, recording a loan if it is one."""
    sender, recipient = state.private_states[offer.seat], state.private_states[offer.to]
    returned_materials = offer.take if offer.kind is DealKind.TRADE else {}
    raise_if_violation(
        find_emergent_gain_violation(state.board, offer)
        or find_material_shortage(recipient, returned_materials)
        or find_stock_overflow(recipient, offer.give)
    )
    if find_material_shortage(sender, offer.give) or find_stock_overflow(
        sender, returned_materials
    ):
        raise RuleViolationError(ViolationCode.OTHER_CANNOT_SETTLE)
    outstanding = offer.take if offer.kind is DealKind.LOAN else {}
    entries = {
        seat: ReportEntry(
            entry_type, {"seat": other}, Transfer(deal=offer.kind, outstanding=dict(outstanding))
        )
        for seat, other, entry_type in (
            (offer.seat, offer.to, ReportEntryType.OFFER_ACCEPTED),
            (offer.to, offer.seat, ReportEntryType.DEAL_TAKEN),
        )
    }
    with report_transfer(state, entries, is_capped=True):
        transfer_materials(sender, recipient, offer.give)
        transfer_materials(recipient, sender, returned_materials)
    if offer.due is not None:
        state.loans.append(Loan(offer.seat, offer.to, offer.take, offer.due))
    elif not returned_materials and sum(offer.give.values()) >= state.board.tuning.batch:
        recipient.last_gift_turns[offer.seat] = state.board.turn
    state.offers.remove(offer)
    return [DealStruck(seat=offer.to, to=offer.seat, offer=offer.id, kind=offer.kind)]


def collect_loan_repayments(state: CountdownState) -> None:
    """Repay each due loan as far as stocks allow, and remove the fully repaid ones."""
    for loan in state.loans:
        if loan.due > state.board.turn:
            continue
        borrower, lender = state.private_states[loan.borrower], state.private_states[loan.lender]
        paid = transfer_materials(borrower, lender, loan.outstanding)
        loan.outstanding = {
            material: outstanding - paid[material]
            for material, outstanding in loan.outstanding.items()
            if outstanding > paid[material]
        }
        for private_state, entry_type, other_seat, sign in (
            (borrower, ReportEntryType.LOAN_PAID, loan.lender, -1),
            (lender, ReportEntryType.LOAN_COLLECTED, loan.borrower, 1),
        ):
            stocks = {material: sign * amount for material, amount in paid.items() if amount}
            transfer = Transfer(stocks, outstanding=dict(loan.outstanding))
            private_state.pending_entries.append(
                ReportEntry(entry_type, {"seat": other_seat}, transfer)
            )
    state.loans[:] = [loan for loan in state.loans if loan.outstanding]
