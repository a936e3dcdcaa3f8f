"""Integer arithmetic with the rulebook's rounding."""

from collections.abc import Sequence

from engine.countdown.model.enums import OPPOSITE_BONUS, Trait

TRAIT_PERCENT = 20


def divide_half_up(dividend: int, divisor: int) -> int:
    """Return `dividend / divisor`, rounded half up."""
    return (2 * dividend + divisor) // (2 * divisor)


def compute_percentage(amount: int, rate: int) -> int:
    """Return `rate` percent of `amount`, rounded half up."""
    return (amount * rate + 50) // 100


def scale_price(base_price: int, rate: int) -> int:
    """Return `rate` percent of `base_price`, rounded half up and at least 1.

    Rounding never hides a `rate` other than 100: it changes the price by at least 1.
    """
    price = (base_price * rate + 50) // 100
    if price == base_price and rate != 100:
        price += 1 if rate > 100 else -1
    return price or 1


def compute_trait_adjustment(amount: int, traits: Sequence[Trait], limitation: Trait) -> int:
    """Return the signed change that `traits` make to `amount`.

    It is +20% (rounded) if `traits` contains `limitation`, -20% if it contains the opposite bonus,
    and otherwise 0.
    """
    if limitation in traits:
        return compute_percentage(amount, TRAIT_PERCENT)
    if OPPOSITE_BONUS[limitation] in traits:
        return -compute_percentage(amount, TRAIT_PERCENT)
    return 0


def apportion_total(weights: Sequence[int], total: int) -> list[int]:
    """Split `total` in proportion to `weights`, with each part at least 1."""
    weight_sum = sum(weights)
    parts = [weight * total // weight_sum or 1 for weight in weights]
    indices = range(len(parts))
    while (missing := total - sum(parts)) > 0:
        parts[max(indices, key=lambda i: weights[i] * total - parts[i] * weight_sum)] += 1
    for _ in range(-missing):
        parts[max(indices, key=parts.__getitem__)] -= 1
    return parts
