"""Case folding for comparisons of user-written text."""

import unicodedata


def fold_case(text: str) -> str:
    """Case-fold `text`, treating the Turkish dotted and dotless i as "i"."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text).casefold().replace("i\u0307", "i").replace("ı", "i")
