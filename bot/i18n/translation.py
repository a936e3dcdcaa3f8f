"""gettext translation, in the language that a context variable sets for each task."""

import gettext
import io
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

lazy from babel import Locale
lazy from babel.messages import mofile, pofile

LANGUAGES = {"en": "English", "es": "Español", "tr": "Türkçe"}
DEFAULT_LANGUAGE = "en"
CATALOG_DIRECTORY = Path(__file__).parent / "locales"
WORD_LIST_CONTEXT = "word list"

current_language: ContextVar[str] = ContextVar("language", default=DEFAULT_LANGUAGE)


def match_language(locale: str | None) -> str | None:
    """Return the supported language for a Discord locale such as `es-419`, or None."""
    language_code = (locale or "").partition("-")[0]
    return language_code if language_code in LANGUAGES else None


def translate_language_name(language_code: str) -> str:
    """Return the name of `language_code` in the current language, for use in a sentence."""
    return str(Locale(current_language.get()).languages[language_code])


def use_language(language_code: str) -> AbstractContextManager[object]:
    """Set the current language to `language_code` until the end of the `with` block."""
    return current_language.set(language_code)


@cache
def _load_translations(language_code: str) -> gettext.NullTranslations:
    """Compile the language's `.po` catalog in memory; return null translations if it has none."""
    catalog_path = CATALOG_DIRECTORY / f"{language_code}.po"
    if not catalog_path.exists():
        return gettext.NullTranslations()

    # Compiled on first use, so that there is no .mo file to become outdated.
    compiled = io.BytesIO()
    with catalog_path.open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _(message: str) -> str:
    """Translate `message` into the current language."""
    return _load_translations(current_language.get()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    """Translate a message, using the plural form that matches `count`."""
    return _load_translations(current_language.get()).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """Translate `message`, using `context` to distinguish its meanings."""
    return _load_translations(current_language.get()).pgettext(context, message)


def translate_word_list(entries: Iterable[str]) -> tuple[str, ...]:
    """Translate `entries` as one comma-separated message. The length may change."""
    message = ", ".join(entries)
    return tuple(
        _load_translations(current_language.get()).pgettext(WORD_LIST_CONTEXT, message).split(", ")
    )


def quote_labels(
    text: str, list_labels: Callable[[], Sequence[str]], language: str, *, keep_own: bool = False
) -> str:
    """Return `text` with its bold button labels as a message in `language` shows them.

    `list_labels` returns the labels in the current language. With `keep_own`, the reader's own
    label follows in parentheses.
    """
    with use_language(language):
        shown_labels = list_labels()
    for own_label, shown_label in zip(list_labels(), shown_labels, strict=True):
        if own_label != shown_label:
            suffix = f" ({own_label})" if keep_own else ""
            text = text.replace(f"**{own_label}**", f"**{shown_label}**{suffix}")
    return text


def N_(message: str) -> str:  # noqa: N802
    """Mark `message` for extraction and return it unchanged, for `_` to translate later."""
    return message
