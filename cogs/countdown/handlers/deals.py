"""Handlers that respond to offers and end licenses."""

from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from cogs.countdown import routes
from cogs.countdown.drafts import (
    parse_unsigned_int,
)
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.routes import Tab
from cogs.countdown.screens.diplomacy.contracts import DealResponse, build_revoke_modal
from engine.countdown.model import commands


class DealsCog(CountdownCog):
    """Handles the buttons of the Deals screen."""

    @routes.RESPOND_TO_DEAL.handler
    async def respond_to_deal(
        self, ctx: InteractionContext, game_id: int, response: DealResponse, deal_id: int, page: int
    ) -> None:
        """Accept, decline or withdraw an offer, or cancel a license.

        `deal_id` is a license ID for `DealResponse.CANCEL` and an offer ID otherwise.
        """
        game_context = await self.load_player_context(ctx, game_id)
        seat = game_context.seat
        command, success_message = {
            DealResponse.ACCEPT: (commands.Accept(seat=seat, offer=deal_id), _("It is a deal.")),
            DealResponse.DECLINE: (commands.Decline(seat=seat, offer=deal_id), _("You declined.")),
            DealResponse.END: (
                commands.EndOffer(seat=seat, offer=deal_id),
                _("The offer is ended."),
            ),
            DealResponse.CANCEL: (
                commands.CancelLicense(seat=seat, license_id=deal_id),
                _("The licence will run out."),
            ),
        }[response]
        await game_context.try_command(command, success_message)
        await game_context.show_tab(Tab.DEALS, page)

    @routes.OPEN_REVOKE_MODAL.handler
    async def open_revoke_modal(
        self, ctx: InteractionContext, game_id: int, license_id: int
    ) -> None:
        """Open the modal that revokes license `license_id`."""
        game_context = await self.load_player_context(ctx, game_id)
        await ctx.send_modal(
            build_revoke_modal(
                game_context.build_render_context(),
                license_id,
                await game_context.load_rejected_input(f"revoke {license_id}"),
            )
        )

    @routes.SUBMIT_REVOKE_MODAL.handler
    async def submit_revoke_modal(
        self, ctx: InteractionContext, game_id: int, license_id: int
    ) -> None:
        """Revoke license `license_id` with the submitted refund and message."""
        game_context = await self.load_player_context(ctx, game_id)
        topic = f"revoke {license_id}"
        refund = parse_unsigned_int(ctx.get_text_input("refund"))
        command = commands.Revoke(
            seat=game_context.seat,
            license_id=license_id,
            # -1 is rejected with the valid range
            refund=-1 if refund is None else refund,
            message=ctx.get_text_input("message"),
        )
        retry_custom_id = routes.OPEN_REVOKE_MODAL(game_id, license_id)
        if await game_context.try_modal_command(
            command, topic, retry_custom_id, _("It is revoked.")
        ):
            await game_context.show_tab(Tab.DEALS)
