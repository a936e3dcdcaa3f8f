"""Screens for a guild's question packs."""

import re
from collections.abc import Sequence

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.question_bank import Pack
from bot.question_bank.packs.editor import SavedPack
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_file,
    build_option,
    build_select,
    build_text,
)
from bot.ui.markdown import escape_markdown, truncate_text
from bot.ui.screen import Attachment, Screen
from cogs.questions import routes
from cogs.questions.screens.formatting import format_content_counts, format_languages_and_sources
from questions.normalization import fold_case_and_accents

_MAX_LISTED_NAME_LENGTH = 40


def render_pack_list_screen(packs: Sequence[Pack], status_text: str | None = None) -> Screen:
    """Render the list of `packs`, with an optional `status_text` above it."""
    lines = [
        (
            f"- **{escape_markdown(truncate_text(pack.name, _MAX_LISTED_NAME_LENGTH))}** · "
            f"{_format_pack_size(pack)}"
        )
        for pack in packs
    ]
    options = [build_option(pack.name, pack.upload_id, _format_pack_size(pack)) for pack in packs]
    return build_container_screen(
        build_text(status_text and f"✅ {status_text}"),
        build_text(
            "## " + _("Question packs"),
            *(lines or [_("This server has no packs yet.")]),
        ),
        build_text(
            _(
                "Add one with `/questions import`: send a Kahoot, Quizizz, Blooket or Gimkit "
                "sheet, or a spreadsheet of your own."
            )
        ),
        build_action_row(build_select(routes.OPEN_PACK(), options, _("Open a pack")))
        if packs
        else None,
        build_action_row(build_button(_("Get a template"), routes.TEMPLATE())),
    )


def render_pack_screen(pack: Pack) -> Screen:
    """Render the details of `pack`, with export and delete buttons."""
    return build_container_screen(
        build_text(
            "## " + escape_markdown(pack.name),
            _format_pack_size(pack),
            format_languages_and_sources(pack.counts),
        ),
        build_text(
            *_format_usage_hints(pack),
            _("To edit it, export it and send it back with `/questions replace`."),
        ),
        build_action_row(
            build_button(_("Export"), routes.EXPORT_PACK(pack.upload_id), ButtonStyle.primary),
            build_button(_("Delete"), routes.CONFIRM_DELETION(pack.upload_id), ButtonStyle.danger),
            build_button(_("All packs"), routes.LIST_PACKS()),
        ),
    )


def render_pack_saved_screen(saved: SavedPack) -> Screen:
    """Render the confirmation that a pack was saved, and what became of retired questions."""
    pack = saved.pack
    restored_template = ngettext(
        "{count} retired question was corrected, and is back in play.",
        "{count} retired questions were corrected, and are back in play.",
        saved.restored_count,
    )
    retired_template = ngettext(
        "{count} of its questions is still retired.",
        "{count} of its questions are still retired.",
        saved.retired_count,
    )
    return build_container_screen(
        build_text(
            "## ✅ " + _("Saved {name}").format(name=escape_markdown(pack.name)),
            _format_pack_size(pack),
        ),
        build_text(
            restored_template.format(count=saved.restored_count) if saved.restored_count else None,
            retired_template.format(count=saved.retired_count) if saved.retired_count else None,
        ),
        build_text(*_format_usage_hints(pack)),
        build_action_row(
            build_button(_("All packs"), routes.LIST_PACKS()),
            build_button(_("See retired"), routes.RETIRED(0)) if saved.retired_count else None,
        ),
        color=Color.SUCCESS,
    )


def render_pack_deletion_screen(pack: Pack) -> Screen:
    """Render the confirmation prompt for deleting `pack`."""
    return build_container_screen(
        build_text(
            "## " + _("Delete {name}?").format(name=escape_markdown(pack.name)),
            _format_pack_size(pack),
        ),
        build_text(_("This cannot be undone. Games under way keep the questions that they have.")),
        build_action_row(
            build_button(_("Delete pack"), routes.DELETE_PACK(pack.upload_id), ButtonStyle.danger),
            build_button(_("Keep it"), routes.LIST_PACKS()),
        ),
        color=Color.ERROR,
    )


def render_pack_export_screen(pack: Pack, workbook: bytes) -> Screen:
    """Render the message that delivers `workbook`, the XLSX export of `pack`."""
    # An attachment:// URL allows only ASCII letters, digits and a few punctuation characters.
    stem = "-".join(re.findall("[a-z0-9]+", fold_case_and_accents(pack.name)))
    file = Attachment(f"{stem or 'questions'}.xlsx", workbook)
    return build_container_screen(
        build_text(
            "## " + escape_markdown(pack.name),
            _format_pack_size(pack),
            format_languages_and_sources(pack.counts),
        ),
        build_file(file),
        build_text(_("When you have edited it, send it back with `/questions replace`.")),
        files=[file],
    )


def render_template_screen(workbook: bytes) -> Screen:
    """Render the message that delivers the template `workbook` with instructions."""
    file = Attachment("questions-template.xlsx", workbook)
    return build_container_screen(
        build_text(
            "## " + _("Write your own questions"),
            _(
                "Put one question in each row, with its right answer and up to three wrong ones. "
                "The other columns are optional, and an image placed in a row becomes its picture. "
                "Remove the examples, then send the file with `/questions import`."
            ),
        ),
        build_file(file),
        files=[file],
    )


def _format_pack_size(pack: Pack) -> str:
    """Format the pack's question and translation counts."""
    return format_content_counts(pack.question_count, pack.translation_count)


def _format_usage_hints(pack: Pack) -> list[str]:
    hints = []
    if pack.question_count:
        hints.append(_("To play it, run `/trivia start` and pick it in the lobby."))
    if pack.translation_count:
        hints.append(_("Its translations apply in every game on this server."))
    return hints
