"""Update the translation catalogs from the source, for all languages or those given."""

import argparse
import sys

from bot.i18n.catalog_updater import (
    TRANSLATED_LANGUAGES,
    extract_template,
    get_catalog_path,
    list_untranslated,
    read_catalog,
    serialize_catalog,
    update_catalog,
)

parser = argparse.ArgumentParser(prog="python -m bot.i18n", description=__doc__)
parser.add_argument("languages", nargs="*", metavar="LANGUAGE", help="default: all")
language_codes = parser.parse_args().languages or TRANSLATED_LANGUAGES
if unknown_codes := sorted(set(language_codes) - set(TRANSLATED_LANGUAGES)):
    parser.error(f"{unknown_codes[0]} is not a translation listed in bot/i18n/translation.py")

template = extract_template()
for language_code in language_codes:
    catalog = update_catalog(read_catalog(language_code), template)
    get_catalog_path(language_code).write_bytes(serialize_catalog(catalog))
    untranslated_count = len(list_untranslated(catalog))
    sys.stdout.write(
        f"{get_catalog_path(language_code).name}: {len(catalog)} strings, "
        f"{untranslated_count} to translate\n"
    )
