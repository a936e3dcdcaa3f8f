"""Deterministic random number generators derived from a game's seed."""

from random import Random


def create_rng(seed: int, *labels: object) -> Random:
    """Return a generator whose sequence depends only on `seed` and `labels`."""
    return Random(repr((seed, *labels)))
