"""Normalization of question text for display and comparison."""

import re
import unicodedata

from engine.case_folding import fold_case

__all__ = ["fold_case", "fold_case_and_accents", "normalize_whitespace"]

# Control characters, soft hyphens, zero-width spaces and direction marks. Joiners are kept, because
# emoji and Persian need them.
_INVISIBLE_PATTERN = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e"
    r"\u2060-\u206f\ud800-\udfff\ufeff\ufffe\uffff]"
)
_COMBINING_ACCENT_PATTERN = re.compile(r"[\u0300-\u036f]")


def normalize_whitespace(text: str) -> str:
    """Trim `text`, collapse its whitespace, remove invisible characters and compose accents."""
    is_printable = text.isprintable()
    if not is_printable:
        text = _INVISIBLE_PATTERN.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    if is_printable and "  " not in text:
        # The space is the only printable whitespace character. `str` drops any subclass.
        return str(text.strip(" "))
    return " ".join(text.split()).strip(" \u200c\u200d")


def fold_case_and_accents(text: str) -> str:
    """Case-fold `text`, remove its accents and normalize full-width characters."""
    if text.isascii():
        return text.lower()
    return _COMBINING_ACCENT_PATTERN.sub("", unicodedata.normalize("NFKD", fold_case(text)))
