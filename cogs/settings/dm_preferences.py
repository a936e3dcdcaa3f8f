"""The toggles for DMs and subscriptions, which `/settings` and Countdown's screens share."""

from enum import StrEnum
from typing import NamedTuple

from discord import ButtonStyle

from bot.i18n.translation import N_, _
from bot.interactions.context import InteractionContext
from bot.repositories.countdown.subscribers import SubscriberRepository
from bot.repositories.settings import SettingsRepository, UserSettings
from bot.ui.components import build_button, build_section
from bot.ui.screen import Component


class DmType(StrEnum):
    """A kind of DM that a player can enable. The value is its field in `UserSettings`."""

    REMINDERS = "reminders"
    REPORTS = "reports"


class _ToggleText(NamedTuple):
    """The untranslated strings of one toggle."""

    enabled_status: str
    disabled_status: str
    description: str
    enable_label: str
    disable_label: str


_DM_TOGGLES = {
    DmType.REMINDERS: _ToggleText(
        N_("**Reminders by DM:** on"),
        N_("**Reminders by DM:** off"),
        N_("Before a Countdown turn, only if something waits for you."),
        N_("Remind me"),
        N_("Stop reminders"),
    ),
    DmType.REPORTS: _ToggleText(
        N_("**Reports by DM:** on"),
        N_("**Reports by DM:** off"),
        N_("Your report after each Countdown turn."),
        N_("Send reports"),
        N_("Stop reports"),
    ),
}
_SUBSCRIPTION_TOGGLE = _ToggleText(
    N_("**New games by DM:** on"),
    N_("**New games by DM:** off"),
    N_("When a game of Countdown is created on this server."),
    N_("Subscribe"),
    N_("Unsubscribe"),
)


async def save_dm_setting(
    user_settings: SettingsRepository[UserSettings],
    ctx: InteractionContext,
    dm_type: DmType,
    is_enabled: bool,
) -> None:
    """Enable or disable the user's DMs of `dm_type`, and update `ctx.user_settings`.

    The user's locale is stored for the DMs, and enabling clears `dms_closed`.
    """
    changes = {dm_type.value: is_enabled} | ({"dms_closed": False} if is_enabled else {})
    ctx.user_settings = await user_settings.upsert_settings(
        ctx.user_id, discord_locale=ctx.payload.get("locale"), **changes
    )


async def save_subscription(
    user_settings: SettingsRepository[UserSettings],
    subscribers: SubscriberRepository,
    ctx: InteractionContext,
    guild_id: int,
    is_enabled: bool,
) -> None:
    """Enable or disable the user's new-game DMs for `guild_id`.

    Enabling also stores the user's locale, clears `dms_closed` and updates `ctx.user_settings`.
    """
    if not is_enabled:
        await subscribers.remove_subscriber(guild_id, ctx.user_id)
        return
    await subscribers.add_subscriber(guild_id, ctx.user_id, ctx.language)
    ctx.user_settings = await user_settings.upsert_settings(
        ctx.user_id, discord_locale=ctx.payload.get("locale"), dms_closed=False
    )


def build_dm_section(dm_type: DmType, is_enabled: bool, custom_id: str) -> Component:
    """Build the status of `dm_type` beside a toggle button that sends `custom_id`."""
    return _build_toggle_section(_DM_TOGGLES[dm_type], is_enabled, custom_id)


def build_subscription_section(is_enabled: bool, custom_id: str) -> Component:
    """Build the status of new-game DMs beside a toggle button that sends `custom_id`."""
    return _build_toggle_section(_SUBSCRIPTION_TOGGLE, is_enabled, custom_id)


def build_disable_dms_button(dm_type: DmType, custom_id: str) -> Component:
    """Build the button that disables `dm_type` by sending `custom_id`."""
    return build_button(_(_DM_TOGGLES[dm_type].disable_label), custom_id)


def _build_toggle_section(text: _ToggleText, is_enabled: bool, custom_id: str) -> Component:
    if is_enabled:
        button = build_button(_(text.disable_label), custom_id)
        status = f"🔔 {_(text.enabled_status)}"
    else:
        button = build_button(_(text.enable_label), custom_id, ButtonStyle.success)
        status = f"🔕 {_(text.disabled_status)}"
    return build_section(button, status, f"-# {_(text.description)}")
