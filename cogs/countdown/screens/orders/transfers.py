"""Text for what a deal, fee, repayment or refund moved."""

from bot.i18n.translation import _
from bot.ui.markdown import join_non_breaking
from cogs.countdown.text.name_formatter import NameFormatter
from engine.countdown.model.turn_report import Transfer


def format_transfer(transfer: Transfer, names: NameFormatter) -> str:
    """Format each signed change in `transfer`, and any materials that are still owed."""
    changes = [
        join_non_breaking(names.format_invention(material), _format_signed(amount))
        for material, amount in transfer.stocks.items()
    ]
    for template, amounts in (
        (_("{attribute} rating {change}"), transfer.ratings),
        (_("{attribute} progress {change}"), transfer.progress),
    ):
        changes += [
            template.format(attribute=names.format_attribute(index), change=_format_signed(amount))
            for index, amount in amounts.items()
        ]
    sentences = [f"{', '.join(changes)}."] if changes else []
    if transfer.outstanding:
        outstanding = names.format_materials(transfer.outstanding)
        sentences.append(_("Still owed: {goods}.").format(goods=outstanding))
    return " ".join(sentences)


def _format_signed(amount: int) -> str:
    """Format `amount` with a plus sign or a Unicode minus sign."""
    return f"{amount:+}".replace("-", "−")
