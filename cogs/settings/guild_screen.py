"""The guild settings overview and the channel permission check."""

from collections.abc import Mapping, Sequence

import discord

from bot.i18n.translation import N_, _, ngettext
from bot.interactions.permissions import (
    get_required_permissions,
    get_thread_permissions,
    list_missing_permissions,
)
from bot.repositories.settings import GuildSettings
from bot.ui.components import (
    build_action_row,
    build_action_rows,
    build_button,
    build_channel_select,
    build_container_screen,
    build_separator,
    build_text,
)
from bot.ui.markdown import escape_markdown, truncate_text
from bot.ui.screen import Screen
from cogs.help.routes import HELP
from cogs.help.topics import HOSTING_TOPIC_KEY
from cogs.questions.category_names import translate_category
from cogs.settings import routes
from cogs.settings.guild_modals import (
    DEFAULT_DUEL_SECONDS,
    SettingsSection,
    find_host_role_id,
    format_seconds,
    list_existing_channel_ids,
)
from cogs.settings.locale_fields import format_language_name, format_zone_with_time

_MAX_LISTED_CATEGORIES = 6
_SECTION_LABELS = {
    SettingsSection.HOSTS: N_("Hosts"),
    SettingsSection.CHANNELS: N_("Channels"),
    SettingsSection.LANGUAGE: N_("Language and time"),
    SettingsSection.TRIVIA: N_("Trivia"),
}


def render_guild_settings_screen(
    guild_settings: GuildSettings,
    guild: discord.Guild | None,
    now: float,
    permission_status: str,
    game_titles: Mapping[str, str],
) -> Screen:
    """Render the guild's settings with edit buttons and `permission_status`."""
    duel_time_text = format_seconds(guild_settings.duel_seconds or DEFAULT_DUEL_SECONDS)
    sections: dict[SettingsSection, Sequence[str | None]] = {
        SettingsSection.HOSTS: _format_host_settings(guild_settings, guild, game_titles),
        SettingsSection.CHANNELS: _format_channel_settings(guild_settings, guild),
        SettingsSection.LANGUAGE: [
            format_language_name(guild_settings.language),
            format_zone_with_time(guild_settings.time_zone, now),
        ],
        SettingsSection.TRIVIA: [
            _format_categories(guild_settings.categories),
            _("{time} for each duel question").format(time=duel_time_text),
        ],
    }
    return build_container_screen(
        build_text(
            "## " + _("Server settings"), "-# " + _("Games under way keep what they began with.")
        ),
        build_text(
            *(
                f"**{_(_SECTION_LABELS[section])}:** {' · '.join(filter(None, values))}"
                for section, values in sections.items()
            )
        ),
        *build_action_rows(
            [
                build_button(_(_SECTION_LABELS[section]), routes.OPEN_SECTION_MODAL(section))
                for section in sections
            ],
            2,
        ),
        build_separator(),
        build_text(permission_status),
        build_action_row(build_button(_("Test this channel"), routes.TEST_CHANNEL(), emoji="🧪")),
        build_action_row(build_channel_select(routes.CHECK_CHANNEL(), _("Check another channel"))),
        build_action_row(
            build_button(_("My own settings"), routes.SHOW_USER_SETTINGS()),
            build_button(_("How to host"), HELP(HOSTING_TOPIC_KEY)),
        ),
    )


def format_permission_status(
    channel_id: int, granted: discord.Permissions, channel_type: int
) -> str:
    """State whether `granted` suffices for games in the channel, naming what is missing."""
    if missing_names := list_missing_permissions(granted, get_required_permissions(channel_type)):
        mark, template = "❌", _("I cannot run games in {channel}. Give me: {names}.")
    elif missing_names := list_missing_permissions(granted, get_thread_permissions(channel_type)):
        mark = "⚠️"
        template = _("Games work in {channel}, but without threads. For those, give me: {names}.")
    else:
        mark, template = "✅", _("I have every permission that I need in {channel}.")
    names = ", ".join(f"**{name}**" for name in missing_names)
    return f"{mark} {template.format(channel=f'<#{channel_id}>', names=names)}"


def _format_host_settings(
    guild_settings: GuildSettings, guild: discord.Guild | None, game_titles: Mapping[str, str]
) -> list[str | None]:
    """Format who may start games and practice games."""
    role_id = find_host_role_id(guild_settings, guild)
    mention = f"<@&{role_id}>"
    open_titles = [
        title for kind, title in game_titles.items() if kind in guild_settings.open_games
    ]
    if len(open_titles) == len(game_titles):
        return [_("Everyone"), _("Host role: {role}").format(role=mention) if role_id else None]
    return [
        _("Moderators and {role}").format(role=mention) if role_id else _("Moderators"),
        _("Everyone may start: {games}").format(games=", ".join(open_titles))
        if open_titles
        else None,
        _("Everyone may practise") if guild_settings.practice else _("Others may not practise"),
    ]


def _format_channel_settings(
    guild_settings: GuildSettings, guild: discord.Guild | None
) -> list[str]:
    """Format the allowed channels and the limit on concurrent games."""
    channel_ids = list_existing_channel_ids(guild_settings, guild)
    channels_text = " ".join(f"<#{channel_id}>" for channel_id in channel_ids) or _("Any channel")
    if guild_settings.channels and not channel_ids:
        channels_text = "⚠️ " + _("Nowhere: the chosen channels have been deleted")
    limit_template = ngettext(
        "{count} game at once", "Up to {count} games at once", guild_settings.games_at_once
    )
    return [channels_text, limit_template.format(count=guild_settings.games_at_once)]


def _format_categories(categories: tuple[str, ...]) -> str:
    """List the category names, or their count if too many, or "All categories" if empty."""
    if len(categories) > _MAX_LISTED_CATEGORIES:
        count = len(categories)
        return ngettext("{count} category", "{count} categories", count).format(count=count)
    category_names = [
        escape_markdown(truncate_text(translate_category(category), 40)) for category in categories
    ]
    return ", ".join(category_names) or _("All categories")
