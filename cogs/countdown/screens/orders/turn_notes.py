"""Player-facing text for the entries of a turn report."""

from collections import Counter
from collections.abc import Iterable, Iterator

from bot.i18n.translation import N_, _
from cogs.countdown.screens.orders.transfers import format_transfer
from cogs.countdown.text.name_formatter import NameFormatter
from engine.countdown.model.enums import DealKind
from engine.countdown.model.turn_report import ReportEntry, ReportEntryType

REPORT_ENTRY_TEMPLATES = {
    ReportEntryType.DECAYED: N_("{material} −{amount}: it is Unstable."),
    ReportEntryType.REPRODUCED: N_("{material} +{amount}: it is Self-Reproducing."),
    ReportEntryType.YIELDED: N_("{material} +{amount} from your production."),
    ReportEntryType.FEE_PAID: N_("You paid {seat} the fee for {innovation}."),
    ReportEntryType.FEE_RECEIVED: N_("{seat} paid you the fee for {innovation}."),
    ReportEntryType.LICENSE_UNPAID: N_(
        "The licence for {innovation} with {seat} ended: its fee was not paid."
    ),
    ReportEntryType.LICENSE_EXPIRED: N_("The licence for {innovation} with {seat} ran out."),
    ReportEntryType.LOAN_PAID: N_("Your repayment to {seat} fell due."),
    ReportEntryType.LOAN_COLLECTED: N_("The repayment from {seat} fell due."),
    ReportEntryType.OFFER_LAPSED: N_("Your offer to {seat} lapsed."),
    ReportEntryType.RATING_ROSE: N_("📈 {attribute} rose to {rating}."),
    ReportEntryType.FIRST_STOCK: N_("{material} +{amount}: for inventing it."),
    ReportEntryType.PRODUCED: N_("{material} +{amount}: produced."),
    ReportEntryType.PROCURED: N_("{material} +{amount}: procured."),
    ReportEntryType.MATERIALS_SPENT: N_("{material} −{amount}: spent on your orders."),
    ReportEntryType.BREAKTHROUGH: N_("Breakthrough: {amount} progress on {attribute}."),
    ReportEntryType.BOOSTED: N_("Boost: {attribute} +{amount} through turn {until}."),
    ReportEntryType.SHIELDED: N_("Shield: {amount} defence through turn {until}."),
    ReportEntryType.CLOCK_MOVED: N_("You moved {clock} by {amount:+} s."),
    ReportEntryType.BREACHED: N_("Breach: you took {amount} off {impediment}."),
    ReportEntryType.PROPOSED: N_("🗳️ {proposal} is researched, and goes to the vote."),
    ReportEntryType.RENAMED: N_("Its name was taken meanwhile, so it is now {proposal}."),
    ReportEntryType.SPIED: N_("🔭 You spied on {seat}. See Intelligence."),
    ReportEntryType.COPIED: N_("Your spy copied {amount} progress on {attribute} from {seat}."),
    ReportEntryType.STOLE: N_("You stole {amount} {material} from {seat}."),
    ReportEntryType.SABOTAGED: N_("You cut the production of {material} at {seat} by {amount}."),
    ReportEntryType.PIRATED: N_("You pirated {innovation} from {seat}."),
    ReportEntryType.DISRUPTED: N_("You disrupted {seat}: {attribute} −{amount}."),
    ReportEntryType.FAILED_TO_SPY: N_("🚨 {seat} caught you spying."),
    ReportEntryType.FAILED_TO_STEAL: N_("🚨 {seat} caught you stealing."),
    ReportEntryType.FAILED_TO_SABOTAGE: N_("🚨 {seat} caught your saboteur."),
    ReportEntryType.FAILED_TO_PIRATE: N_("🚨 {seat} caught you pirating."),
    ReportEntryType.FAILED_TO_DISRUPT: N_("🚨 {seat} blocked your Disrupt."),
    ReportEntryType.CAUGHT_SPYING: N_("🛡️ You caught {seat} spying on you."),
    ReportEntryType.CAUGHT_STEALING: N_("🛡️ You caught {seat} trying to steal."),
    ReportEntryType.CAUGHT_SABOTAGING: N_("🛡️ You caught a saboteur from {seat}."),
    ReportEntryType.CAUGHT_PIRATING: N_("🛡️ You caught {seat} trying to pirate."),
    ReportEntryType.CAUGHT_DISRUPTING: N_("🛡️ You blocked a Disrupt from {seat}."),
    ReportEntryType.LOST_STOCK: N_(
        "🚨 Someone stole {amount} {material}. Guard makes that harder."
    ),
    ReportEntryType.LOST_PRODUCTION: N_(
        "🚨 Sabotage: your production of {material} fell to {left}."
    ),
    ReportEntryType.LOST_RATING: N_("🚨 Disrupted: {attribute} −{amount} through turn {until}."),
    ReportEntryType.INTRODUCED: N_("🎉 {proposal} was voted in."),
    ReportEntryType.REJECTED: N_("{proposal} was voted down."),
    ReportEntryType.AWAITED_REJECTED: N_(
        "{material} was voted down, so what waited for it is dropped."
    ),
    ReportEntryType.VOTE_REWARD: N_(
        "Your Yes to {proposal} earned {amount} progress on {attribute}."
    ),
    ReportEntryType.RECORD_REWARD: N_(
        "🏁 You reached a rating first, and earned {amount} progress on {attribute}."
    ),
    ReportEntryType.ROYALTY: N_(
        "Royalty from {seat} for {innovation}: {amount} progress on {attribute}."
    ),
    ReportEntryType.LICENSE_SUPPORT: N_(
        "Support from {seat} for {innovation}: {amount} progress on {attribute}."
    ),
    ReportEntryType.OPEN_SOURCE: N_("{innovation} is open source, and now yours to utilize."),
    ReportEntryType.IMPEDIMENT_REWARD: N_(
        "{impediment} fell: you earned {amount} progress on {attribute}."
    ),
    ReportEntryType.OFFER_ACCEPTED: N_("🤝 {seat} accepted your offer."),
    ReportEntryType.OFFER_DECLINED: N_("{seat} declined your offer."),
    ReportEntryType.PACT_ACCEPTED: N_("🤝 {seat} accepted your pact."),
    ReportEntryType.VOTE_PROMISE_KEPT: N_("{seat} voted on {proposal} as promised."),
    ReportEntryType.VOTE_PROMISE_BROKEN: N_("🚨 {seat} broke its promised vote on {proposal}."),
    ReportEntryType.BROKE_VOTE_PROMISE: N_(
        "🚨 You broke your promised vote on {proposal}. {seat} knows."
    ),
    ReportEntryType.TRUCE_BROKEN: N_("🚨 {seat} broke your truce, so it is over."),
    ReportEntryType.BROKE_TRUCE: N_("🚨 You broke your truce. {seat} knows."),
    ReportEntryType.DECLINED_CANNOT_SETTLE: N_(
        "{seat} declined your offer: “We cannot settle our side of that.”"
    ),
    ReportEntryType.DECLINED_NOT_NEEDED: N_("{seat} declined your offer: “We have no use for it.”"),
    ReportEntryType.DECLINED_TOO_EXPENSIVE: N_(
        "{seat} declined your offer: “You ask too much for it.”"
    ),
    ReportEntryType.DECLINED_SENDER_LEADS: N_(
        "{seat} declined your offer: “We will not help the leader.”"
    ),
    ReportEntryType.DECLINED_SENDER_OFFENDED: N_(
        "{seat} declined your offer: “After what you did, we do not trust you.”"
    ),
    ReportEntryType.DECLINED_VOTE_REFUSED: N_(
        "{seat} declined your offer: “That is not enough for our vote.”"
    ),
    ReportEntryType.DECLINED_COUNTER_OFFER: N_("🤝 {seat} made a counter-offer. See Deals."),
    ReportEntryType.DEAL_TAKEN: N_("🤝 You accepted the offer from {seat}."),
    ReportEntryType.LICENSE_TAKEN: N_("🤝 You took a licence for {innovation} from {seat}."),
    ReportEntryType.LICENSE_REFUNDED: N_(
        "You revoked the licence for {innovation} at {seat}. Refund: {refund}%."
    ),
    ReportEntryType.LICENSE_SOLD: N_("🤝 {seat} took a licence for {innovation}."),
    ReportEntryType.LICENSE_CANCELED: N_("{seat} will let the licence for {innovation} run out."),
    ReportEntryType.LICENSE_REVOKED: N_(
        "🚨 {seat} revoked your licence for {innovation}. Refund: {refund}%."
    ),
}
_ACCEPTED_DEAL_TEMPLATES = {
    DealKind.GIFT: N_("🤝 {seat} accepted your gift."),
    DealKind.TRADE: N_("🤝 {seat} accepted your trade."),
    DealKind.LOAN: N_("🤝 {seat} accepted your loan."),
}
_ADDITIVE_ENTRY_KINDS = frozenset(
    {ReportEntryType.MATERIALS_SPENT, ReportEntryType.BREAKTHROUGH, ReportEntryType.BREACHED}
)
"""Entries that occur once for each use of an innovation, and whose amounts are summed."""
_DECLINE_REASON_KINDS = frozenset(
    {
        ReportEntryType.DECLINED_CANNOT_SETTLE,
        ReportEntryType.DECLINED_NOT_NEEDED,
        ReportEntryType.DECLINED_TOO_EXPENSIVE,
        ReportEntryType.DECLINED_SENDER_LEADS,
        ReportEntryType.DECLINED_SENDER_OFFENDED,
        ReportEntryType.DECLINED_VOTE_REFUSED,
        ReportEntryType.DECLINED_COUNTER_OFFER,
    }
)
"""Entries that each accompany an `OFFER_DECLINED`, and whose text replaces it."""
ROUTINE_ENTRY_KINDS = frozenset(
    {
        ReportEntryType.DECAYED,
        ReportEntryType.REPRODUCED,
        ReportEntryType.YIELDED,
        ReportEntryType.PRODUCED,
        ReportEntryType.PROCURED,
        ReportEntryType.FIRST_STOCK,
        ReportEntryType.VOTE_REWARD,
        ReportEntryType.ROYALTY,
        ReportEntryType.LICENSE_SUPPORT,
        ReportEntryType.DEAL_TAKEN,
        ReportEntryType.LICENSE_TAKEN,
        ReportEntryType.LICENSE_REFUNDED,
        ReportEntryType.FEE_PAID,
        ReportEntryType.FEE_RECEIVED,
        ReportEntryType.MATERIALS_SPENT,
        ReportEntryType.BREAKTHROUGH,
    }
)
"""Bookkeeping entries, which only the full report shows."""


def format_report_entries(
    entries: Iterable[ReportEntry], names: NameFormatter, bullet: str = "• "
) -> list[str]:
    """Format `entries` as lines that start with `bullet`, merging identical ones with a count."""
    merged_entries = _drop_explained_declines(_sum_amounts(entries))
    line_counts = Counter(_format_report_entry(entry, names) for entry in merged_entries)
    return [
        f"{bullet}{line} ×{count}" if count > 1 else bullet + line
        for line, count in line_counts.items()
    ]


def _drop_explained_declines(entries: list[ReportEntry]) -> Iterator[ReportEntry]:
    """Yield `entries`, except one `OFFER_DECLINED` for each reason that the same seat gave."""
    reason_counts = Counter(
        entry.params["seat"] for entry in entries if entry.kind in _DECLINE_REASON_KINDS
    )
    for entry in entries:
        if entry.kind is ReportEntryType.OFFER_DECLINED and reason_counts[entry.params["seat"]]:
            reason_counts[entry.params["seat"]] -= 1
        else:
            yield entry


def _sum_amounts(entries: Iterable[ReportEntry]) -> list[ReportEntry]:
    """Merge additive entries of the same kind, material and attribute; keep the others."""
    merged: dict[object, ReportEntry] = {}
    for index, entry in enumerate(entries):
        if entry.kind not in _ADDITIVE_ENTRY_KINDS:
            merged[index] = entry
            continue
        key = (entry.kind, entry.params.get("material"), entry.params.get("attribute"))
        amount = entry.params["amount"] + (merged[key].params["amount"] if key in merged else 0)
        merged[key] = entry._replace(params=entry.params | {"amount": amount})
    return list(merged.values())


def _format_report_entry(entry: ReportEntry, names: NameFormatter) -> str:
    """Format `entry`, followed by whatever it transferred."""
    params = {key: names.format_param(key, value) for key, value in entry.params.items()}
    template, transfer = REPORT_ENTRY_TEMPLATES[entry.kind], entry.transfer
    if entry.kind is ReportEntryType.OFFER_ACCEPTED and transfer and transfer.deal:
        template = _ACCEPTED_DEAL_TEMPLATES.get(transfer.deal, template)
    # `left` is the raw value, because a production rating of 10 must not display as P.
    text = _(template).format(
        **params, **names.format_challenge_params(), left=entry.params.get("rating")
    )
    return f"{text} {format_transfer(transfer, names)}".rstrip() if transfer else text
