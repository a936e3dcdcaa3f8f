"""Builders and parsers for the guild settings modals."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any

import discord

from bot.core.errors import UserFacingError
from bot.core.time_zones import find_zone
from bot.i18n.translation import N_, _, ngettext
from bot.interactions.context import InteractionContext
from bot.interactions.route import parse_argument
from bot.repositories.settings import MAX_GAMES_PER_GUILD, GuildSettings
from bot.ui.components import (
    MAX_OPTIONS,
    build_channel_select,
    build_option,
    build_role_select,
    build_select,
)
from bot.ui.modals import (
    build_checkbox_group,
    build_modal,
    build_modal_field,
    build_radio_group,
    build_text_input,
)
from bot.ui.screen import Component
from cogs.questions.category_names import translate_category
from cogs.settings import routes
from cogs.settings.locale_fields import (
    ZONE_FIELD_ID,
    build_language_options,
    build_zone_field,
    parse_language,
    require_valid_option,
)
from engine.trivia.model.tuning import BalanceConfig

DEFAULT_DUEL_SECONDS = int(BalanceConfig().duel_time)
_DUEL_TIME_OPTIONS_SECONDS = sorted({10, 15, DEFAULT_DUEL_SECONDS, 30, 45, 60})
_MAX_CATEGORY_SELECTS = 4
"""A modal holds five fields, one of which is the duel timer."""


class SettingsSection(StrEnum):
    """A group of guild settings that is edited in one modal."""

    HOSTS = "hosts"
    CHANNELS = "channels"
    LANGUAGE = "language"
    TRIVIA = "trivia"


_SECTION_TITLES = {
    SettingsSection.HOSTS: N_("Who hosts games"),
    SettingsSection.CHANNELS: N_("Channels and limits"),
    SettingsSection.LANGUAGE: N_("Language and time"),
    SettingsSection.TRIVIA: N_("Trivia"),
}


def _format_section_title(section: SettingsSection) -> str:
    """Return the translated title of `section`."""
    return _(_SECTION_TITLES[section])


def find_host_role_id(guild_settings: GuildSettings, guild: discord.Guild | None) -> int | None:
    """Return the host role's ID, or None if it is unset or was deleted from `guild`."""
    role_id = guild_settings.host_role
    return role_id if role_id and (not guild or guild.get_role(role_id)) else None


def list_existing_channel_ids(
    guild_settings: GuildSettings, guild: discord.Guild | None
) -> list[int]:
    """Return the allowed channel IDs that still exist; all of them if `guild` is None."""
    return [
        channel_id
        for channel_id in guild_settings.channels
        if not guild or guild.get_channel(channel_id)
    ]


def build_hosts_modal(
    guild_settings: GuildSettings, guild: discord.Guild | None, game_titles: Mapping[str, str]
) -> Component:
    """Build the modal for the host role, and who may practice or start each of `game_titles`."""
    game_options = [
        build_option(title, kind, selected=kind in guild_settings.open_games)
        for kind, title in game_titles.items()
    ]
    practice_options = [
        build_option(_("Everyone"), "everyone", selected=guild_settings.practice),
        build_option(
            _("Only those who may start games"), "hosts", selected=not guild_settings.practice
        ),
    ]
    return build_modal(
        _format_section_title(SettingsSection.HOSTS),
        routes.SUBMIT_SECTION_MODAL(SettingsSection.HOSTS),
        build_modal_field(
            _("Host role"),
            build_role_select(
                "role", _("No host role"), selected_id=find_host_role_id(guild_settings, guild)
            ),
            _("Its members start games, and manage trivia, tournaments, seasons and packs."),
        ),
        build_modal_field(
            _("Games that everyone may start"),
            build_checkbox_group("open_games", game_options),
            _("Moderators and the host role may start any game."),
        ),
        build_modal_field(
            _("Who may practise alone"), build_radio_group("practice", practice_options)
        ),
    )


def parse_hosts_modal(ctx: InteractionContext, kinds: Iterable[str]) -> dict[str, Any]:
    """Return the settings changes that the hosts modal submitted for the games `kinds`."""
    role = ctx.get_text_input("role")
    return {
        "host_role": parse_argument(int, role) if role else None,
        "open_games": tuple(
            kind for kind in kinds if kind in ctx.get_selected_values("open_games")
        ),
        "practice": ctx.get_text_input("practice") == "everyone",
    }


def build_channels_modal(guild_settings: GuildSettings, guild: discord.Guild | None) -> Component:
    """Build the modal for the allowed channels and the concurrent game limit."""
    channel_ids = list_existing_channel_ids(guild_settings, guild)
    return build_modal(
        _format_section_title(SettingsSection.CHANNELS),
        routes.SUBMIT_SECTION_MODAL(SettingsSection.CHANNELS),
        build_modal_field(
            _("Channels"),
            build_channel_select(
                "channels",
                _("Any channel"),
                selected_ids=channel_ids,
                min_values=0,
                max_values=MAX_OPTIONS,
            ),
            _("Games start only in these and their threads. Pick none to allow all."),
        ),
        build_modal_field(
            _("Games at once"),
            build_text_input(
                "games", str(guild_settings.games_at_once), max_length=len(str(MAX_GAMES_PER_GUILD))
            ),
            _("From 1 to {most}. Lobbies count, and practice does not.").format(
                most=MAX_GAMES_PER_GUILD
            ),
        ),
    )


def parse_channels_modal(ctx: InteractionContext) -> dict[str, Any]:
    """Return the settings changes that the channels modal submitted.

    Raise `UserFacingError` if the game limit is not a number in the allowed range.
    """
    limit_text = ctx.get_text_input("games")
    if not (
        limit_text.isdecimal()
        and len(limit_text) < 10
        and 1 <= int(limit_text) <= MAX_GAMES_PER_GUILD
    ):
        template = _("Nothing was changed: games at once must be a number from 1 to {most}.")
        raise UserFacingError(template.format(most=MAX_GAMES_PER_GUILD))
    channel_ids = dict.fromkeys(
        parse_argument(int, value) for value in ctx.get_selected_values("channels")
    )
    return {"channels": tuple(channel_ids)[:MAX_OPTIONS], "games_at_once": int(limit_text)}


def build_language_modal(guild_settings: GuildSettings) -> Component:
    """Build the modal for the guild's language and time zone."""
    return build_modal(
        _format_section_title(SettingsSection.LANGUAGE),
        routes.SUBMIT_SECTION_MODAL(SettingsSection.LANGUAGE),
        build_modal_field(
            _("Language"),
            build_select("language", build_language_options(guild_settings.language)),
            _("For what everyone sees. Each player picks their own for the rest."),
        ),
        build_zone_field(
            guild_settings.time_zone,
            _("For start times, deadlines, the daily quiz, seasons and the monthly leaderboard."),
        ),
    )


def parse_language_modal(ctx: InteractionContext) -> dict[str, Any]:
    """Return the submitted language and time zone, omitting a zone that is unknown."""
    changes = {"language": parse_language(ctx.get_text_input("language"))}
    zone = find_zone(ctx.get_text_input(ZONE_FIELD_ID) or GuildSettings().time_zone)
    return changes | {"time_zone": zone} if zone else changes


def build_trivia_modal(guild_settings: GuildSettings, categories: Sequence[str]) -> Component:
    """Build the modal for the default trivia categories and the duel timer."""
    duel_seconds = guild_settings.duel_seconds or DEFAULT_DUEL_SECONDS
    timer_options = [
        build_option(
            format_seconds(option_seconds), option_seconds, selected=option_seconds == duel_seconds
        )
        for option_seconds in _DUEL_TIME_OPTIONS_SECONDS
    ]
    category_fields: list[Component] = []
    for field_id, select_categories in _split_categories_by_select(categories).items():
        options = [
            build_option(
                translate_category(category),
                category,
                selected=category in guild_settings.categories,
            )
            for category in select_categories
        ]
        category_select = build_select(
            field_id, options, _("All categories"), min_values=0, max_values=MAX_OPTIONS
        )
        hint = (
            None
            if category_fields
            else _("For new lobbies and tournaments, and the daily quiz. Pick none for all.")
        )
        category_fields.append(
            build_modal_field(
                _("More categories") if category_fields else _("Categories"), category_select, hint
            )
        )
    return build_modal(
        _format_section_title(SettingsSection.TRIVIA),
        routes.SUBMIT_SECTION_MODAL(SettingsSection.TRIVIA),
        *category_fields,
        build_modal_field(_("Time for each duel question"), build_select("timer", timer_options)),
    )


def parse_trivia_modal(ctx: InteractionContext, categories: Sequence[str]) -> dict[str, Any]:
    """Return the settings changes that the trivia modal submitted."""
    selected_values = {
        value
        for field_id in _split_categories_by_select(categories)
        for value in ctx.get_selected_values(field_id)
    }
    duel_seconds = int(
        require_valid_option(ctx.get_text_input("timer"), _DUEL_TIME_OPTIONS_SECONDS)
    )
    return {
        "categories": tuple(category for category in categories if category in selected_values),
        "duel_seconds": None if duel_seconds == DEFAULT_DUEL_SECONDS else duel_seconds,
    }


def format_seconds(count: int) -> str:
    """Format `count` with the word "second" in the correct plural form."""
    return ngettext("{count} second", "{count} seconds", count).format(count=count)


def _split_categories_by_select(categories: Sequence[str]) -> dict[str, Sequence[str]]:
    """Map each select's field ID to its categories, dropping any beyond the last select."""
    starts = range(0, len(categories), MAX_OPTIONS)[:_MAX_CATEGORY_SELECTS]
    return {f"categories{start}": categories[start : start + MAX_OPTIONS] for start in starts}
