"""The results of a self-test, with the cause and remedy of each failure: as a screen and a log."""

import logging
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import discord

from bot.discord_api import errors
from bot.discord_api.errors import ApiErrorKind, classify_error
from bot.i18n.translation import DEFAULT_LANGUAGE, N_, _, use_language
from bot.interactions import permissions
from bot.interactions.context import InteractionContext
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_text,
)
from bot.ui.screen import Screen
from cogs.settings import routes

log = logging.getLogger(__name__)


class Check(Enum):
    """One kind of call. The value is its untranslated label."""

    DEFERRED_IMAGE = N_("Show a picture in a reply")
    POST = N_("Post a message")
    EDIT = N_("Edit that message")
    POST_IMAGE = N_("Post a picture")
    REPLY = N_("Reply in public")
    TOKEN_EDIT = N_("Edit a reply through its press")
    REPLY_EDIT = N_("Edit a reply as the bot")
    THREAD = N_("Open a thread")
    THREAD_POST = N_("Post in that thread")
    DM = N_("Send you a DM")


class CheckResult(NamedTuple):
    """The outcome of one check. `error` is None if it passed."""

    check: Check
    error: Exception | None


@dataclass
class SelfTestReport:
    """The results of a self-test, and what its cleanup could not remove."""

    results: list[CheckResult] = field(default_factory=list)
    """Checks that did not run are absent."""
    remaining_thread_id: int | None = None
    """The test thread, if the bot lacks Manage Threads to delete it."""
    is_cleanup_incomplete: bool = False


_EXTRA_PERMISSIONS = {
    Check.DEFERRED_IMAGE: ("attach_files",),
    Check.POST_IMAGE: ("attach_files",),
    Check.THREAD: ("create_public_threads",),
    Check.THREAD_POST: ("send_messages_in_threads",),
}
_EXPLANATION_BY_CODE = {
    errors.UPLOADS_LIMITED_CODE: N_(
        "Discord has limited uploads on this server, so games go without pictures. "
        "The server's owner can ask Discord's support about it."
    ),
    errors.BOT_FLAGGED_CODE: N_(
        "Discord has flagged this bot as spam. Whoever runs it can appeal to Discord's support."
    ),
}
_EXPLANATION_BY_FAILURE = {
    ApiErrorKind.DMS_CLOSED: N_(
        "Your DMs are closed to me. Allow DMs in this server's Privacy Settings, and unblock me. "
        "Games work without DMs."
    ),
    ApiErrorKind.UNAUTHORIZED: N_(
        "Discord rejects my token. Whoever runs this bot must run `singularity setup` and restart."
    ),
    ApiErrorKind.TRANSIENT: N_(
        "Discord is busy or did not answer in time. Test again in a few minutes."
    ),
    ApiErrorKind.THREAD_CLOSED: N_(
        "The thread is closed, or the server has too many open. Reopen it, or close some others."
    ),
    ApiErrorKind.CONTENT_BLOCKED: N_(
        "AutoMod blocked it. Exempt my role in the server's AutoMod rules."
    ),
    ApiErrorKind.MESSAGE_GONE: N_(
        "The message was gone. If another bot deletes messages here, make it skip mine."
    ),
    ApiErrorKind.CHANNEL_GONE: N_("The channel or thread was deleted during the test. Test again."),
}


def explain_failure(
    client: discord.Client, ctx: InteractionContext, check: Check, error: Exception
) -> str:
    """Return the translated cause and remedy of `error`, which `check` raised."""
    code = error.code if isinstance(error, discord.HTTPException) else 0
    if check is Check.DM and permissions.is_bot_absent(client, ctx):
        return permissions.format_bot_absent(client, ctx)
    is_access_error = code in (errors.MISSING_ACCESS_CODE, errors.MISSING_PERMISSIONS_CODE)
    if is_access_error and check is not Check.DM:
        if problem := permissions.find_membership_problem(client, ctx):
            return problem
        required = dict(permissions.get_required_permissions(permissions.get_channel_type(ctx)))
        del required["attach_files"]
        labels = permissions.REQUIRED_PERMISSIONS | permissions.THREAD_PERMISSIONS
        required |= {flag: labels[flag] for flag in _EXTRA_PERMISSIONS.get(check, ())}
        if names := permissions.list_missing_permissions(ctx.bot_permissions, required):
            return permissions.format_missing_permissions(names)
    if message := _EXPLANATION_BY_CODE.get(code) or _EXPLANATION_BY_FAILURE.get(
        classify_error(error)
    ):
        return _(message)
    status = error.status if isinstance(error, discord.HTTPException) else 0
    message = _("Discord refused with status {status}, code {code}. Tell whoever runs this bot.")
    return message.format(status=status, code=code)


def render_report_screen(
    client: discord.Client, ctx: InteractionContext, report: SelfTestReport
) -> Screen:
    """List the failed checks, grouped by cause, and then those that passed or did not run."""
    failed_by_cause: defaultdict[str, list[str]] = defaultdict(list)
    for check, error in report.results:
        if error:
            cause = explain_failure(client, ctx, check, error)
            failed_by_cause[cause].append(f"❌ **{_(check.value)}**")
    executed = {result.check for result in report.results}
    skipped = ", ".join(_(check.value) for check in Check if check not in executed)
    footnotes = []
    if skipped:
        footnotes.append(_("Not tried here: {checks}.").format(checks=skipped))
    if report.remaining_thread_id:
        message = _("You can delete {thread}. I would need Manage Threads for that.")
        footnotes.append(message.format(thread=f"<#{report.remaining_thread_id}>"))
    if report.is_cleanup_incomplete:
        footnotes.append(_("I could not delete all of my test messages."))
    return build_container_screen(
        build_text("## " + (_("Some tests failed") if failed_by_cause else _("Every test passed"))),
        *(build_text(*labels, cause) for cause, labels in failed_by_cause.items()),
        build_text(*(f"✅ {_(check.value)}" for check, error in report.results if not error)),
        build_text(*(f"-# {footnote}" for footnote in footnotes)),
        build_action_row(
            build_button(_("Test again"), routes.TEST_CHANNEL()),
            build_button(_("Server settings"), routes.SHOW_GUILD_SETTINGS()),
        ),
        color=Color.WARNING if failed_by_cause else Color.SUCCESS,
    )


def log_report(client: discord.Client, ctx: InteractionContext, report: SelfTestReport) -> None:
    """Log one line in English for each executed check."""
    prefix = f"Self-test of channel {ctx.channel_id}"
    with use_language(DEFAULT_LANGUAGE):
        for check, error in report.results:
            if error is None:
                log.info("%s: %s: passed", prefix, check.value)
            else:
                cause = explain_failure(client, ctx, check, error)
                log.warning("%s: %s: failed with %r. %s", prefix, check.value, error, cause)
