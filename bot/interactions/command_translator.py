"""Localizes slash command descriptions and option names."""

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from bot.games.adapter import AdapterMap
from bot.i18n.translation import _, match_language, pgettext, use_language


class CommandTranslator(app_commands.Translator):
    """Translates slash commands with the bot's gettext catalogs."""

    def __init__(self, adapters: AdapterMap) -> None:
        self._adapters = adapters

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        """Return the translation of `string` for `locale`, or None to use the default."""
        language_code = match_language(locale.value)
        # Command names are not localized, because messages quote them to users of every locale.
        if language_code is None or context.location in (
            Location.command_name,
            Location.group_name,
        ):
            return None
        with use_language(language_code):
            if context.location is Location.parameter_name:
                translated = get_option_names(self._adapters).get(string.message)
            else:
                translated = _(string.message)
        return translated if translated != string.message else None


def get_option_names(adapters: AdapterMap) -> dict[str, str]:
    """Return {option name: translation} in the current language, with those of `adapters`.

    Each translation must be one lowercase word of at most 32 characters.
    """
    option_names = {
        "file": pgettext("option name", "file"),
        "language": pgettext("option name", "language"),
        "name": pgettext("option name", "name"),
        "pack": pgettext("option name", "pack"),
        "player": pgettext("option name", "player"),
    }
    for adapter in adapters.values():
        option_names |= adapter.get_option_names()
    return option_names
