"""Truncates lists to fit a message's text limit."""

from collections.abc import Iterable

from bot.i18n.translation import ngettext

_OVERFLOW_SUFFIX_LENGTH = 30


def join_within_limit(parts: Iterable[str], max_length: int, separator: str = "\n") -> str:
    """Join `parts` within `max_length`, replacing any overflow with "…and N more"."""
    included = list(parts)
    if len(joined := separator.join(included)) <= max_length:
        return joined
    total, used_length = len(included), _OVERFLOW_SUFFIX_LENGTH
    for index, part in enumerate(included):
        used_length += len(part) + len(separator)
        if used_length > max_length:
            del included[index:]
            break
    omitted_count = total - len(included)
    suffix = ngettext("…and {count} more", "…and {count} more", omitted_count).format(
        count=omitted_count
    )
    return separator.join([*included, suffix])
