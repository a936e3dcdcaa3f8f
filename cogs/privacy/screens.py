"""The `/privacy` screens. Keep them consistent with `docs/privacy.md`."""

from discord import ButtonStyle

from bot.games.adapter import AdapterMap
from bot.i18n.translation import _, ngettext
from bot.privacy.retention import GUILD_RETENTION_DAYS
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_file,
    build_text,
)
from bot.ui.screen import Attachment, Component, Screen
from cogs.privacy import routes


def render_privacy_screen(adapters: AdapterMap) -> Screen:
    """Render the overview of stored data, with the retention period of each of `adapters`."""
    # A game may consist of several game types with one title.
    days_by_title = {adapter.title: adapter.retention_days for adapter in adapters.values()}
    periods = ", ".join(
        ngettext("{game} after {count} day", "{game} after {count} days", day_count).format(
            game=_(title), count=day_count
        )
        for title, day_count in days_by_title.items()
    )
    return build_container_screen(
        build_text(
            "## " + _("Your data"), _("I cannot read your conversations. I store only this:")
        ),
        _build_bullet_list(
            _(
                "**Your games:** your Discord id, name and language, your moves, and what you "
                "write in a game. A finished game is deleted: {periods}."
            ).format(periods=periods),
            _(
                "**Your record:** ratings, totals and recent results. Other members of that "
                "server can see them."
            ),
            _("**Your choices:** settings, the DMs you asked for, and questions you reported."),
        ),
        build_text(
            "-# "
            + _("A server's data is deleted {days} days after I am removed from it.").format(
                days=GUILD_RETENTION_DAYS
            )
        ),
        build_action_row(
            build_button(_("Send me my data"), routes.EXPORT()),
            build_button(_("Delete my data"), routes.CONFIRM_ERASURE(), ButtonStyle.danger),
        ),
    )


def render_export_screen(file: Attachment) -> Screen:
    """Render the message that delivers the user's data export `file`."""
    return build_container_screen(
        build_text(_("This is everything that I store about you, on every server.")),
        build_file(file),
        files=[file],
    )


def render_erasure_confirmation_screen(user_id: int, seat_count: int) -> Screen:
    """Render the consequences of erasure, with a confirm button bound to `user_id`."""
    seats_template = ngettext(
        "You are in {count} unfinished game. The computer takes your seat for good.",
        "You are in {count} unfinished games. The computer takes your seats for good.",
        seat_count,
    )
    return build_container_screen(
        build_text(
            "## " + _("Delete your data?"), _("This covers every server, and cannot be undone.")
        ),
        _build_bullet_list(
            _("Your ratings, records and settings are deleted."),
            _("Your name, and the names and descriptions you wrote, leave every game."),
            seats_template.format(count=seat_count) if seat_count else None,
            _(
                "I keep a scrambled form of your id, to delete all this again if a backup is "
                "restored."
            ),
            _("Messages already posted on Discord stay. A moderator can delete them."),
        ),
        build_action_row(
            build_button(_("Keep my data"), routes.PRIVACY()),
            build_button(_("Delete for good"), routes.ERASE(user_id), ButtonStyle.danger),
        ),
        color=Color.ERROR,
    )


def render_erasure_progress_screen() -> Screen:
    """Render the notice that an erasure is in progress."""
    message = _("I am deleting your data. That carries on if you close this message.")
    return build_container_screen(build_text("⏳ " + message), color=Color.MUTED)


def render_erasure_complete_screen() -> Screen:
    """Render the notice that an erasure has finished."""
    message = _("Your data is deleted. If you play again, you start afresh.")
    return build_container_screen(build_text("✅ " + message), color=Color.SUCCESS)


def _build_bullet_list(*lines: str | None) -> Component | None:
    """Return a text component with one bullet for each non-empty line."""
    return build_text(*(f"- {line}" for line in lines if line))
