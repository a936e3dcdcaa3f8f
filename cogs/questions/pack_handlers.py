"""Handlers for the components of the pack screens."""

from dataclasses import dataclass

from bot.cog import Cog
from bot.core.errors import UserFacingError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.quotas import FILE_TRANSFERS
from bot.interactions.route import parse_argument
from bot.question_bank import Pack
from bot.question_bank.packs.editor import PackEditor, SavedPack
from bot.ui.components import build_text_screen
from cogs.questions import routes
from cogs.questions.error_handling import require_pack_manager
from cogs.questions.screens.packs import (
    render_pack_deletion_screen,
    render_pack_export_screen,
    render_pack_list_screen,
    render_pack_saved_screen,
    render_pack_screen,
    render_template_screen,
)

_DEFAULT_UPLOAD_LIMIT_BYTES = 10 * 1024 * 1024


@dataclass(eq=False, kw_only=True)
class PackManagementCog(Cog):
    """Handles saving, listing, exporting and deleting question packs."""

    editor: PackEditor

    @routes.SAVE_DRAFT.handler
    async def save_draft(self, ctx: InteractionContext, draft_id: int) -> None:
        """Save the previewed upload `draft_id` as a pack."""
        with require_pack_manager(ctx) as guild_id:
            await ctx.show_screen(
                render_pack_saved_screen(await self.editor.save_draft(guild_id, draft_id))
            )

    @routes.CANCEL_DRAFT.handler
    async def cancel_draft(self, ctx: InteractionContext, draft_id: int) -> None:
        """Discard the upload `draft_id`, or show its pack if it was already saved."""
        with require_pack_manager(ctx) as guild_id:
            saved_pack = await self.editor.cancel_draft(guild_id, draft_id)
            await ctx.show_screen(
                render_pack_saved_screen(SavedPack(saved_pack))
                if saved_pack
                else build_text_screen(_("Nothing was saved."))
            )

    @routes.LIST_PACKS.handler
    async def list_packs(self, ctx: InteractionContext) -> None:
        """Show the guild's packs."""
        with require_pack_manager(ctx) as guild_id:
            await ctx.show_screen(render_pack_list_screen(await self.editor.list_packs(guild_id)))

    @routes.OPEN_PACK.handler
    async def show_pack(self, ctx: InteractionContext) -> None:
        """Show the details of the selected pack."""
        with require_pack_manager(ctx) as guild_id:
            pack = await self.editor.get_pack_by_upload(
                guild_id, parse_argument(int, ctx.selected_value)
            )
            await ctx.show_screen(render_pack_screen(pack))

    @routes.EXPORT_PACK.handler
    async def export_pack(self, ctx: InteractionContext, upload_id: int) -> None:
        """Send the pack version `upload_id` as a spreadsheet."""
        with require_pack_manager(ctx) as guild_id:
            pack = await self.editor.get_pack_by_upload(guild_id, upload_id)
            await send_export(ctx, self.editor, guild_id, pack)

    @routes.CONFIRM_DELETION.handler
    async def confirm_pack_deletion(self, ctx: InteractionContext, upload_id: int) -> None:
        """Show the confirmation screen for deleting the pack version `upload_id`."""
        with require_pack_manager(ctx) as guild_id:
            await ctx.show_screen(
                render_pack_deletion_screen(
                    await self.editor.get_pack_by_upload(guild_id, upload_id)
                )
            )

    @routes.DELETE_PACK.handler
    async def delete_pack(self, ctx: InteractionContext, upload_id: int) -> None:
        """Delete the pack version `upload_id` and show the remaining packs."""
        with require_pack_manager(ctx) as guild_id:
            await self.editor.delete_pack(guild_id, upload_id)
            packs = await self.editor.list_packs(guild_id)
            await ctx.show_screen(
                render_pack_list_screen(packs, status_text=_("The pack is deleted."))
            )

    @routes.TEMPLATE.handler
    async def download_template(self, ctx: InteractionContext) -> None:
        """Send the template spreadsheet."""
        with require_pack_manager(ctx):
            await send_template(ctx, self.editor)


async def send_export(
    ctx: InteractionContext, editor: PackEditor, guild_id: int, pack: Pack
) -> None:
    """Consume transfer quota and send `pack` as a spreadsheet; raise if it is too large."""
    ctx.consume_quota(FILE_TRANSFERS)
    await ctx.defer_response()
    workbook = await editor.export_pack(guild_id, pack, ctx.user_id)
    if len(workbook) > ctx.payload.get("attachment_size_limit", _DEFAULT_UPLOAD_LIMIT_BYTES):
        raise UserFacingError(
            _("As a spreadsheet, this pack is larger than Discord lets me send here.")
        )
    await ctx.send_ephemeral(render_pack_export_screen(pack, workbook))


async def send_template(ctx: InteractionContext, editor: PackEditor) -> None:
    """Consume transfer quota and send the template spreadsheet in an ephemeral message."""
    ctx.consume_quota(FILE_TRANSFERS)
    await ctx.defer_response()
    await ctx.send_ephemeral(render_template_screen(await editor.get_template_file()))
