"""Validation and comparison of user-written text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

from engine.case_folding import fold_case
from engine.countdown.model.limits import (
    MAX_DESCRIPTION_LENGTH,
    MAX_MESSAGE_LENGTH,
    MAX_NAME_LENGTH,
    MAX_PRIVATE_MESSAGE_LENGTH,
)
from engine.countdown.model.violations import ViolationCode
from engine.game import RuleViolationError

_LINK_OR_TAG = re.compile(r"<|://|\bwww\.|\w\.[a-z]{2,}/", re.IGNORECASE)
# Emoji and some scripts need zero-width joiners.
_JOINERS = str.maketrans("", "", "\u200c\u200d")


def clean_name(text: str) -> str:
    """Return `text` as a valid single-line name, or raise `RuleViolationError`."""
    if len(text.strip().splitlines()) > 1:
        raise RuleViolationError(ViolationCode.TEXT_NOT_PLAIN, field="name")
    name = _clean_text(text, "name", MAX_NAME_LENGTH)
    if not compute_name_key(name):
        raise RuleViolationError(ViolationCode.TEXT_EMPTY, field="name")
    return name


def clean_description(text: str) -> str:
    """Return `text` as a valid description, or raise `RuleViolationError`."""
    return _clean_text(text, "description", MAX_DESCRIPTION_LENGTH)


def clean_message(text: str) -> str:
    """Return `text` as the valid note of an offer or revocation, or raise `RuleViolationError`."""
    return _clean_text(text, "message", MAX_MESSAGE_LENGTH)


def clean_private_message(text: str) -> str:
    """Return `text` as a valid, non-empty private message, or raise `RuleViolationError`."""
    message = _clean_text(text, "message", MAX_PRIVATE_MESSAGE_LENGTH)
    if not message.translate(_JOINERS).strip():
        raise RuleViolationError(ViolationCode.TEXT_EMPTY, field="message")
    return message


def _clean_text(text: str, field: str, max_length: int) -> str:
    """Collapse whitespace; raise if `text` is too long, unprintable or has a link or tag."""
    line = " ".join(text.split())
    if len(line) > max_length:
        raise RuleViolationError(ViolationCode.TEXT_TOO_LONG, field=field, limit=max_length)
    if not line.translate(_JOINERS).isprintable() or _LINK_OR_TAG.search(line):
        raise RuleViolationError(ViolationCode.TEXT_NOT_PLAIN, field=field)
    return line


@lru_cache(maxsize=4096)
def compute_name_key(name: str) -> str:
    """Return a comparison key for `name` that ignores case and whitespace.

    Dotted and dotless forms of the letter i compare equal.
    """
    folded = fold_case(unicodedata.normalize("NFKC", name).translate(_JOINERS))
    return "".join(folded.split())


def is_name_taken(name: str, taken_names: Iterable[str]) -> bool:
    """Return True if `name` has the same comparison key as one of `taken_names`."""
    return compute_name_key(name) in map(compute_name_key, taken_names)


def choose_unique_name(candidate_names: Iterable[str], taken_names: Iterable[str]) -> str:
    """Return the first of `candidate_names` that is not in `taken_names`.

    If all are taken, return the last one with a number appended.
    """
    taken_keys = set(map(compute_name_key, taken_names))
    for name in candidate_names:
        if compute_name_key(name) not in taken_keys:
            return name
    numbered = (f"{name[: MAX_NAME_LENGTH - 4].rstrip()} {number}" for number in count(2))
    return next(
        candidate for candidate in numbered if compute_name_key(candidate) not in taken_keys
    )
