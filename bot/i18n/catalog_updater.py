"""Extracts translatable strings from the source and updates each language's catalog."""

import io
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path

from babel.messages import Catalog, extract, pofile

from bot.i18n.translation import CATALOG_DIRECTORY, DEFAULT_LANGUAGE, LANGUAGES, WORD_LIST_CONTEXT

PROJECT_ROOT = CATALOG_DIRECTORY.parents[2]
TRANSLATED_LANGUAGES = [
    language_code for language_code in LANGUAGES if language_code != DEFAULT_LANGUAGE
]
RETAINED_HEADERS = {"Language", "Plural-Forms", "Content-Type"}
NEW_CATALOG_HEADER = "# Singularity in {name}. Model-translated."


class _ReproducibleCatalog(Catalog):
    """A catalog without date and author headers, so output depends only on its strings."""

    @Catalog.mime_headers.getter  # type: ignore[attr-defined, untyped-decorator]
    def mime_headers(self) -> list[tuple[str, str]]:
        """The catalog's headers that are in `RETAINED_HEADERS`."""
        return [header for header in super().mime_headers if header[0] in RETAINED_HEADERS]


def get_catalog_path(language_code: str) -> Path:
    """Return the path of the language's `.po` file."""
    return CATALOG_DIRECTORY / f"{language_code}.po"


def list_source_files() -> list[Path]:
    """Return the sorted paths of the Python files that may contain translatable strings."""
    return sorted(
        path for package in ("bot", "cogs") for path in (PROJECT_ROOT / package).rglob("*.py")
    )


def iterate_marked_strings(source: bytes) -> Iterator[tuple[str | tuple[str, ...], str | None]]:
    """Yield (message ID, context) for each gettext call in the Python `source`."""
    for _line, message, _comments, context in extract.extract("python", io.BytesIO(source)):
        yield message, context


def extract_template() -> Catalog:
    """Return a template catalog of all translatable strings and word lists."""
    template = Catalog()
    for path in list_source_files():
        location = path.relative_to(PROJECT_ROOT).as_posix()
        for message, context in iterate_marked_strings(path.read_bytes()):
            template.add(message, None, [(location, 0)], context=context)
        for comment, entries in _load_word_lists(path).items():
            template.add(
                ", ".join(entries),
                None,
                [(location, 0)],
                auto_comments=[comment],
                context=WORD_LIST_CONTEXT,
            )
    return template


def _load_word_lists(path: Path) -> Mapping[str, Sequence[str]]:
    """Import and return the `WORD_LISTS` of a file named `word_lists.py`, or else return {}.

    It maps a comment for translators to the entries that a game passes to `translate_word_list`.
    """
    if path.name != "word_lists.py":
        return {}
    module_name = ".".join(path.relative_to(PROJECT_ROOT).with_suffix("").parts)
    return dict(import_module(module_name).WORD_LISTS)


def read_catalog(language_code: str) -> Catalog:
    """Return the language's catalog, or an empty one if it has no file yet."""
    if not get_catalog_path(language_code).exists():
        name = Catalog(language_code).locale.english_name  # type: ignore[union-attr]
        return Catalog(language_code, header_comment=NEW_CATALOG_HEADER.format(name=name))
    with get_catalog_path(language_code).open("rb") as source:
        return pofile.read_po(source, abort_invalid=True)


def update_catalog(catalog: Catalog, template: Catalog) -> Catalog:
    """Return a catalog of `template`'s messages with their translations from `catalog`.

    Only exact matches are carried over; there is no fuzzy matching.
    """
    merged = _ReproducibleCatalog(
        catalog.locale, header_comment=catalog.header_comment, fuzzy=False
    )
    merged.mime_headers = [("Plural-Forms", catalog.plural_forms)]
    for template_message in filter(lambda message: message.id, template):
        message = template_message.clone()
        message.flags.clear()
        existing = catalog.get(message.id, message.context)
        if existing is not None and existing.id == message.id:
            message.string, message.user_comments = existing.string, existing.user_comments
            message.flags = existing.flags & {"fuzzy"}
        merged[message.id] = message
    return merged


def serialize_catalog(catalog: Catalog) -> bytes:
    """Return `catalog` in PO format."""
    buffer = io.BytesIO()
    pofile.write_po(buffer, catalog, width=0, sort_by_file=True, include_lineno=False)
    return buffer.getvalue()


def list_untranslated(catalog: Catalog) -> list[str]:
    """Return the IDs of the messages that are fuzzy or have an empty translation."""
    return [
        str(message.id)
        for message in catalog
        if message.id and (message.fuzzy or not all(get_plural_forms(message.string)))
    ]


def get_plural_forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """Return the plural forms of `text`, or a 1-tuple if it is a single string."""
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)
