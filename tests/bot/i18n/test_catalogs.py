"""Each translation preserves its source's placeholders and markup, and fits its component."""

import ast
import re
from functools import cache
from random import Random
from string import Formatter

import pytest
from babel.messages import Catalog

from bot.i18n.catalog_updater import (
    TRANSLATED_LANGUAGES,
    extract_template,
    get_plural_forms,
    iterate_marked_strings,
    list_source_files,
    list_untranslated,
    read_catalog,
    serialize_catalog,
    update_catalog,
)
from bot.i18n.translation import WORD_LIST_CONTEXT, _, ngettext, use_language
from bot.ui.components import MAX_MOBILE_LABEL_LENGTH
from cogs.countdown.text.vocabulary import build_vocabulary
from engine.countdown.mechanics.text_validation import clean_name, compute_name_key
from engine.countdown.model.default_names import ENGLISH_VOCABULARY
from engine.countdown.model.enums import Effect
from questions.files import parse_questions

for_each_language = pytest.mark.parametrize("code", TRANSLATED_LANGUAGES)
load_template, load_catalog = cache(extract_template), cache(read_catalog)

MARKUP_PATTERN = re.compile(
    r"`[^`]*`|\*\*|__|~~|\|\||^#+ |^-# |\n|[\u2300-\u2bff\U0001f000-\U0001faff]"
)
BUTTON_REFERENCE_PATTERN = re.compile(r"(?:[Pp]ress|presses|then|under) \*\*([^*{]+)\*\*")
# The maximum length of each builder argument, by position or keyword.
MAX_LENGTHS = {
    "build_button": {0: MAX_MOBILE_LABEL_LENGTH},
    "build_link_button": {0: MAX_MOBILE_LABEL_LENGTH},
    "build_tab_button": {0: MAX_MOBILE_LABEL_LENGTH},
    "build_option": {0: 100, 2: 100},
    "build_select": {2: 150},
    "build_modal": {0: 45},
    "build_modal_field": {0: 45, 2: 100},
    "build_text_input": {"placeholder": 100},
}


def iterate_translations(language):
    """Yield (English, translated) pairs. Every form after the first is a plural."""
    for message in load_catalog(language):
        english = get_plural_forms(message.id)
        for index, translated in enumerate(get_plural_forms(message.string)):
            if message.id and translated:
                yield english[min(index, len(english) - 1)], translated


def parse_placeholders(text):
    return {part[1:] for part in Formatter().parse(text) if part[1] is not None}


@cache
def list_limited_arguments():
    """Return (AST node, maximum length) for each length-limited builder argument."""
    limited = []
    for path in list_source_files():
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call):
                max_lengths = MAX_LENGTHS.get(
                    getattr(call.func, "id", getattr(call.func, "attr", "")), {}
                )
                arguments = dict(enumerate(call.args)) | {kw.arg: kw.value for kw in call.keywords}
                limited += [
                    (arguments[key], max_length)
                    for key, max_length in max_lengths.items()
                    if key in arguments
                ]
    return limited


@for_each_language
def test_catalog_has_no_missing_fuzzy_or_obsolete_entries(code):
    """On failure, run `make translations` and fill in the empty entries."""
    expected = {(message.id, message.context) for message in load_template()}
    assert {(message.id, message.context) for message in load_catalog(code)} == expected
    assert list_untranslated(load_catalog(code)) == []
    assert not load_catalog(code).obsolete


@for_each_language
def test_translations_preserve_placeholders_markup_and_commands(code):
    differing = [
        (english, translated)
        for english, translated in iterate_translations(code)
        if parse_placeholders(english) != parse_placeholders(translated)
        or sorted(MARKUP_PATTERN.findall(english)) != sorted(MARKUP_PATTERN.findall(translated))
        or translated != translated.strip()
    ]
    assert differing == []


@for_each_language
def test_button_references_match_translated_labels(code):
    references = [
        (label, translated)
        for english, translated in iterate_translations(code)
        for label in BUTTON_REFERENCE_PATTERN.findall(english)
    ]
    assert len(references) > 10
    pairs = set(iterate_translations(code))
    assert [
        sentence
        for label, sentence in references
        if not any((label, bold) in pairs for bold in re.findall(r"\*\*(.+?)\*\*", sentence))
    ] == []


@for_each_language
def test_translated_labels_fit_max_length(code):
    translated_labels = [
        (max(get_plural_forms(message.string), key=len), max_length)
        for argument, max_length in list_limited_arguments()
        for english, context in iterate_marked_strings(ast.unparse(argument).encode())
        if (message := load_catalog(code).get(english, context))
    ]
    assert len(translated_labels) > 150
    assert [
        (label, max_length) for label, max_length in translated_labels if len(label) > max_length
    ] == []


def test_all_labels_are_marked_for_translation():
    literals = [
        node.value
        for node, _max_length in list_limited_arguments()
        if isinstance(node, ast.Constant)
    ]
    assert [literal for literal in literals if re.search("[A-Za-z]{2}", literal or "")] == []


@pytest.mark.parametrize("language", ["es", "tr"])
def test_catalog_header_declares_model_translation(language):
    assert "model-translated" in load_catalog(language).header_comment.lower()


@for_each_language
def test_translated_vocabulary_produces_valid_names(code):
    vocabulary, rng = build_vocabulary(code), Random(1)
    assert len(set(map(compute_name_key, vocabulary.attributes))) >= len(
        ENGLISH_VOCABULARY.attributes
    )
    names = [*vocabulary.attributes, *vocabulary.challenges.values()]
    names += [vocabulary.generate_material_name(rng) for _index in range(500)]
    names += [vocabulary.generate_innovation_name(rng, effect) for effect in list(Effect) * 500]
    assert [name for name in names if clean_name(name) != name] == []


@pytest.mark.parametrize(
    ("language", "count", "expected"),
    [("es", 0, "0 días"), ("es", 1, "1 día"), ("es", 2, "2 días"), ("tr", 2, "2 gün")],
)
def test_ngettext_uses_language_plural_rules(language, count, expected):
    with use_language(language):
        assert ngettext("{count} day", "{count} days", count).format(count=count) == expected


def test_unknown_msgid_is_returned_unchanged():
    with use_language("es"):
        assert _("Not in any catalogue") == "Not in any catalogue"


def test_catalog_update_adds_and_removes_without_fuzzy_matching():
    old, source = Catalog("es", header_comment="# A test."), Catalog()
    old.add("Join", "Unirme")
    old.add("Doubtful", "Dudoso", flags=["fuzzy"])
    old.add("Leave the game", "Salir de la partida")
    old.add(("a turn", "turns"), ("un turno", "turnos"))
    for english in ("Join", "Doubtful", "Leave the games", ("a turn", "some turns")):
        source.add(english)
    merged = update_catalog(old, source)
    assert (merged["Join"].string, merged.get("Leave the game")) == ("Unirme", None)
    assert list_untranslated(merged) == ["Doubtful", "Leave the games", "('a turn', 'some turns')"]
    assert serialize_catalog(update_catalog(merged, source)) == serialize_catalog(merged)
    assert not re.search(rb"Date|@", serialize_catalog(merged))


def test_extraction_finds_every_marker_type():
    assert list(iterate_marked_strings(b"""f"**{_('Inside')}**" """)) == [("Inside", None)]
    assert load_template().get("View Channel")
    assert load_template().get("{count} day").id == ("{count} day", "{count} days")
    assert load_template().get("Play", "verb")
    assert load_template().get(", ".join(ENGLISH_VOCABULARY.attributes), WORD_LIST_CONTEXT)


@for_each_language
def test_suggested_import_headings_are_accepted_by_parser(code):
    hint = next(
        message for message in load_catalog(code) if "No header row was found" in message.id
    )
    headings = hint.string.rpartition(": ")[2].removesuffix(".").replace(", ", ",")
    (question,) = parse_questions(f"{headings}\n2+2?,4,3,5,6\n".encode(), "quiz.csv").questions
    assert question.original.options == ("4", "3", "5", "6")
