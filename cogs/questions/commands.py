"""The `/questions` slash commands."""

from dataclasses import dataclass
from pathlib import PurePath

import aiohttp
import discord
from discord import app_commands

from bot.cog import Cog, Interaction
from bot.core.errors import UserFacingError
from bot.i18n.translation import LANGUAGES, N_, _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import is_host
from bot.interactions.quotas import FILE_TRANSFERS
from bot.question_bank import Pack
from bot.question_bank.files.issue_messages import format_issue
from bot.question_bank.packs.editor import MAX_NAME_LENGTH, PackEditor
from bot.question_bank.reports import ReportRepository
from cogs.questions.error_handling import require_pack_manager
from cogs.questions.pack_handlers import send_export, send_template
from cogs.questions.screens.import_preview import render_import_preview_screen
from cogs.questions.screens.packs import render_pack_deletion_screen, render_pack_list_screen
from cogs.questions.screens.reports import render_reported_question_screen
from questions.files.limits import BYTES_PER_MEGABYTE, MAX_FILE_BYTES
from questions.issues import ImportIssue, IssueKind
from questions.normalization import fold_case

_FILE_DESCRIPTION = N_("A spreadsheet, CSV, JSON or text file, or a ZIP of one with pictures")
_PACK_DESCRIPTION = N_("One of this server's packs")
_LANGUAGE_DESCRIPTION = N_("The language of the questions, if it is not English")
_LANGUAGE_CHOICES = [app_commands.Choice(name=name, value=code) for code, name in LANGUAGES.items()]


@dataclass(eq=False, kw_only=True)
class QuestionCommandsCog(Cog):
    """Handles the `/questions` command group, which only hosts may use."""

    editor: PackEditor
    reports: ReportRepository

    group = app_commands.Group(
        name="questions", description=N_("This server's own trivia questions"), guild_only=True
    )

    @group.command(name="import", description=N_("Make a question pack from a file"))
    @app_commands.describe(
        file=_FILE_DESCRIPTION,
        name=N_("What to call the pack, if not after the file"),
        language=_LANGUAGE_DESCRIPTION,
    )
    @app_commands.choices(language=_LANGUAGE_CHOICES)
    async def import_pack(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        name: app_commands.Range[str, 1, MAX_NAME_LENGTH] | None = None,
        language: str | None = None,
    ) -> None:
        """Handle `/questions import`: preview `file` as a new pack."""
        ctx = InteractionContext.from_interaction(interaction)
        with require_pack_manager(ctx) as guild_id:
            # Discord replaces spaces in file names with underscores.
            name = name or file.title or PurePath(file.filename).stem.replace("_", " ")
            await self._send_import_preview(ctx, guild_id, name, file, language)

    @group.command(
        name="replace", description=N_("Put a new file in the place of a pack's questions")
    )
    @app_commands.describe(
        pack=_PACK_DESCRIPTION, file=_FILE_DESCRIPTION, language=_LANGUAGE_DESCRIPTION
    )
    @app_commands.choices(language=_LANGUAGE_CHOICES)
    async def replace_pack(
        self,
        interaction: Interaction,
        pack: str,
        file: discord.Attachment,
        language: str | None = None,
    ) -> None:
        """Handle `/questions replace`: preview `file` as the new content of `pack`."""
        ctx = InteractionContext.from_interaction(interaction)
        with require_pack_manager(ctx) as guild_id:
            existing_pack = await self.editor.get_pack_by_name(guild_id, pack)
            await self._send_import_preview(ctx, guild_id, existing_pack, file, language)

    @group.command(name="list", description=N_("Show this server's question packs"))
    async def list_packs(self, interaction: Interaction) -> None:
        """Handle `/questions list`: show the guild's packs."""
        ctx = InteractionContext.from_interaction(interaction)
        with require_pack_manager(ctx) as guild_id:
            await ctx.send_ephemeral(
                render_pack_list_screen(await self.editor.list_packs(guild_id))
            )

    @group.command(name="export", description=N_("Download a pack as a spreadsheet"))
    @app_commands.describe(pack=_PACK_DESCRIPTION)
    async def export_pack(self, interaction: Interaction, pack: str) -> None:
        """Handle `/questions export`: send `pack` as a spreadsheet."""
        ctx = InteractionContext.from_interaction(interaction)
        editor = self.editor
        with require_pack_manager(ctx) as guild_id:
            await send_export(ctx, editor, guild_id, await editor.get_pack_by_name(guild_id, pack))

    @group.command(name="delete", description=N_("Delete a pack"))
    @app_commands.describe(pack=_PACK_DESCRIPTION)
    async def confirm_pack_deletion(self, interaction: Interaction, pack: str) -> None:
        """Handle `/questions delete`: show the confirmation screen for deleting `pack`."""
        ctx = InteractionContext.from_interaction(interaction)
        with require_pack_manager(ctx) as guild_id:
            await ctx.send_ephemeral(
                render_pack_deletion_screen(await self.editor.get_pack_by_name(guild_id, pack))
            )

    @group.command(
        name="template", description=N_("Get a spreadsheet to fill in with your own questions")
    )
    async def download_template(self, interaction: Interaction) -> None:
        """Handle `/questions template`: send the template spreadsheet."""
        ctx = InteractionContext.from_interaction(interaction)
        with require_pack_manager(ctx):
            await send_template(ctx, self.editor)

    @group.command(
        name="reports", description=N_("Review the questions that players have reported")
    )
    async def show_reports(self, interaction: Interaction) -> None:
        """Handle `/questions reports`: show the first reported question."""
        ctx = InteractionContext.from_interaction(interaction)
        with require_pack_manager(ctx) as guild_id:
            reported_question = await self.reports.load_reported_question(guild_id, 0)
            await ctx.send_ephemeral(
                render_reported_question_screen(reported_question, ctx.language)
            )

    @replace_pack.autocomplete("pack")
    @export_pack.autocomplete("pack")
    @confirm_pack_deletion.autocomplete("pack")
    async def _autocomplete_pack(
        self, interaction: Interaction, query: str
    ) -> list[app_commands.Choice[str]]:
        """Return the guild's pack names that contain `query`, or none for a non-host."""
        ctx = InteractionContext.from_interaction(interaction)
        if ctx.guild_id is None or not is_host(ctx):
            return []
        return [
            app_commands.Choice(name=pack.name, value=pack.name)
            for pack in await self.editor.list_packs(ctx.guild_id)
            if fold_case(query) in fold_case(pack.name)
        ]

    async def _send_import_preview(
        self,
        ctx: InteractionContext,
        guild_id: int,
        target: str | Pack,
        file: discord.Attachment,
        language: str | None,
    ) -> None:
        """Consume quota, check the size of `file`, download it and send an ephemeral preview."""
        ctx.consume_quota(FILE_TRANSFERS)
        if file.size > MAX_FILE_BYTES:
            details: dict[str, str | int] = {"limit": MAX_FILE_BYTES // BYTES_PER_MEGABYTE}
            raise UserFacingError(
                format_issue(ImportIssue(IssueKind.FILE_TOO_LARGE, details=details))
            )

        async def download_file() -> bytes:
            """Return the attachment's bytes; raise UserFacingError if the download fails."""
            try:
                return await file.read()
            except discord.HTTPException, aiohttp.ClientError, TimeoutError:
                raise UserFacingError(
                    _("Discord did not give me the file. Please send it again.")
                ) from None

        await ctx.defer_response()
        preview = await self.editor.preview_import(
            guild_id, target, file.filename, download_file, language, ctx.user_id
        )
        await ctx.send_ephemeral(
            render_import_preview_screen(preview, ctx.language, ctx.guild_language)
        )
