"""Handlers for the preview's controls, each of which parses the file again."""

from dataclasses import dataclass, replace

from bot.cog import Cog
from bot.core.errors import StaleComponentError, UserFacingError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.quotas import FILE_TRANSFERS
from bot.interactions.route import parse_argument
from bot.question_bank.packs.editor import PackEditor
from bot.question_bank.packs.recent_files import UploadedFile
from cogs.questions import routes
from cogs.questions.error_handling import require_pack_manager
from cogs.questions.screens import read_options
from cogs.questions.screens.import_preview import render_import_preview_screen
from questions.files.read_options import ColumnMapping, KeyConvention, ReadOptions


@dataclass(eq=False, kw_only=True)
class ReadOptionsCog(Cog):
    """Handles a host's choice of encoding, key convention and columns."""

    editor: PackEditor

    @routes.SET_ENCODING.handler
    async def set_encoding(self, ctx: InteractionContext, token: int) -> None:
        """Preview the file `token` in the selected encoding."""
        file = self._get_file(ctx, token)
        if ctx.selected_value not in file.layout.encoding_samples:
            raise StaleComponentError
        await self._show_preview(ctx, file, replace(file.options, encoding=ctx.selected_value))

    @routes.SET_KEY_CONVENTION.handler
    async def set_key_convention(self, ctx: InteractionContext, token: int) -> None:
        """Preview the file `token` with the selected key convention."""
        file = self._get_file(ctx, token)
        convention = _parse_convention(ctx.selected_value)
        await self._show_preview(ctx, file, replace(file.options, key_convention=convention))

    @routes.OPEN_COLUMNS.handler
    async def open_columns_modal(self, ctx: InteractionContext, token: int) -> None:
        """Open the modal that assigns roles to the columns of the file `token`."""
        file = self._get_file(ctx, token)
        if not file.layout.columns:
            raise StaleComponentError
        await ctx.send_modal(read_options.build_columns_modal(file))

    @routes.SUBMIT_COLUMNS.handler
    async def submit_columns_modal(self, ctx: InteractionContext, token: int) -> None:
        """Preview the file `token` with the submitted columns and key convention."""
        file = self._get_file(ctx, token)
        questions, answers, options = (
            sorted(parse_argument(int, value) for value in ctx.get_selected_values(name))
            for name in (
                read_options.QUESTION_FIELD,
                read_options.ANSWER_FIELD,
                read_options.OPTIONS_FIELD,
            )
        )
        known_indexes = {column.column_index for column in file.layout.columns}
        if not questions or not known_indexes.issuperset([*questions, *answers, *options]):
            raise StaleComponentError
        mapping = ColumnMapping(
            questions[0],
            answers[0] if answers else None,
            # Hosts count the right answer among the options.
            tuple(index for index in options if index not in answers),
            has_header=ctx.get_text_input(read_options.HEADER_FIELD) != "0",
        )
        if not mapping.is_valid:
            raise UserFacingError(_("The question's column cannot hold answers too."))
        convention = _parse_convention(ctx.get_text_input(read_options.KEY_FIELD))
        if not answers:
            convention = KeyConvention.FIRST
        elif answers[0] in options:
            convention = KeyConvention.SEPARATE
        elif convention is KeyConvention.FIRST:
            convention = None
        await self._show_preview(
            ctx, file, replace(file.options, columns=mapping, key_convention=convention)
        )

    def _get_file(self, ctx: InteractionContext, token: int) -> UploadedFile:
        """Return the uploaded file for `token`; raise unless the user may manage packs."""
        with require_pack_manager(ctx) as guild_id:
            return self.editor.get_uploaded_file(guild_id, token)

    async def _show_preview(
        self, ctx: InteractionContext, file: UploadedFile, options: ReadOptions
    ) -> None:
        """Consume quota, check permission and show the preview of `file` read with `options`."""
        ctx.consume_quota(FILE_TRANSFERS)
        with require_pack_manager(ctx):
            await ctx.defer_response()
            preview = await self.editor.preview_file(replace(file, options=options), ctx.user_id)
        await ctx.show_screen(
            render_import_preview_screen(preview, ctx.language, ctx.guild_language)
        )


def _parse_convention(value: str) -> KeyConvention | None:
    """Parse an answer key convention; return None for automatic detection."""
    is_automatic = value in ("", read_options.AUTOMATIC_VALUE)
    return None if is_automatic else parse_argument(KeyConvention, value)
