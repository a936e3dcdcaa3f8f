"""Handlers that change who plays a project: absence, resignation, claims and removal."""

from bot.core.errors import StaleComponentError, UserFacingError
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import is_moderator, require_moderator
from bot.interactions.route import parse_argument
from bot.repositories.games import Participant
from cogs.countdown import routes
from cogs.countdown.game_type import list_former_keys
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.handlers.context import CountdownContext
from cogs.countdown.handlers.moderation import show_moderation_screen
from cogs.countdown.jobs import ANNOUNCEMENT_JOB, AnnouncementKind
from cogs.countdown.routes import Tab
from cogs.countdown.screens.moderation.seat_controls import (
    render_removal_confirmation_screen,
    render_seat_screen,
)
from cogs.countdown.screens.seats import render_resign_confirmation_screen
from engine.countdown.model import commands
from engine.countdown.model.enums import Phase
from engine.countdown.model.seats import VacancyReason
from engine.countdown.model.state import CountdownState


class SeatsCog(CountdownCog):
    """Handles a player's own absence and resignation, and a manager's changes to a seat."""

    @routes.SET_AWAY.handler
    async def set_away(self, ctx: InteractionContext, game_id: int) -> None:
        """Give the player's project to the computer until the selected turn opens."""
        game_context = await self.load_game_context(ctx, game_id)
        return_turn = parse_argument(int, ctx.selected_value)
        await game_context.try_command(
            commands.SetAway(seat=game_context.seat, return_turn=return_turn),
            _("Your project comes back to you in turn {turn}.").format(turn=return_turn),
        )
        await game_context.show_tab(Tab.HOME)

    @routes.CONFIRM_RESIGN.handler
    async def confirm_resignation(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the confirmation for resigning."""
        game_context = await self.load_seated_context(ctx, game_id)
        await game_context.show_screen(
            render_resign_confirmation_screen(game_context.build_render_context())
        )

    @routes.RESIGN.handler
    async def resign_seat(self, ctx: InteractionContext, game_id: int, offers_seat: bool) -> None:
        """Give up the player's project, and offer it to the server if `offers_seat`."""
        game_context = await self.load_game_context(ctx, game_id)
        await game_context.try_command(
            commands.Resign(seat=game_context.seat, offers_seat=offers_seat),
            _("You have resigned."),
        )
        await game_context.show_tab(Tab.HOME)

    @routes.SHOW_OPEN_SEATS.handler
    async def show_open_seats(self, ctx: InteractionContext, game_id: int, page: int = 0) -> None:
        """Show the seats that the user can claim if they have none."""
        game_context = await self.load_game_context(ctx, game_id)
        if game_context.is_seated:
            raise UserFacingError(_("You already have a project in this game."))
        await game_context.show_open_seats(page)

    @routes.CLAIM_SEAT.handler
    async def claim_seat(self, ctx: InteractionContext, game_id: int, seat: int) -> None:
        """Give the user `seat`, if it is offered or is the one that they left."""
        game_context = await self.load_game_context(ctx, game_id)
        if game_context.game.find_seat(ctx.user_id) == seat or await game_context.try_transaction(
            lambda transaction: _fill_seat(transaction, seat, ctx.participant, is_claim=True),
            _("You are in."),
        ):
            await game_context.show_tab(Tab.HOME)
        else:
            await game_context.show_open_seats()

    @routes.SELECT_SEAT.handler
    async def show_seat_controls(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the controls for the selected seat."""
        game_context = await self.load_manager_context(ctx, game_id)
        await _show_seat_controls(game_context, parse_argument(int, ctx.selected_value))

    @routes.RESEAT.handler
    async def reassign_seat(self, ctx: InteractionContext, game_id: int, seat: int) -> None:
        """Give `seat` to the selected member, who must not be the acting moderator."""
        game_context = await self.load_moderator_context(ctx, game_id)
        participant = _parse_selected_member(ctx, game_context.game.language)
        if participant.user_id == ctx.user_id:
            raise UserFacingError(
                _("You would see its secrets, so another moderator must give it to you.")
            )
        await game_context.try_transaction(
            lambda transaction: _fill_seat(transaction, seat, participant, is_claim=False),
            _("The project has a new player."),
        )
        await show_moderation_screen(game_context)

    @routes.OFFER_SEAT.handler
    async def set_seat_offered(
        self, ctx: InteractionContext, game_id: int, seat: int, is_offered: bool
    ) -> None:
        """Offer the abandoned `seat` to the server, or withdraw that offer."""
        game_context = await self.load_manager_context(ctx, game_id)
        await game_context.try_command(commands.OfferSeat(seat=seat, is_offered=is_offered))
        await _show_seat_controls(game_context, seat)

    @routes.SET_SILENCED.handler
    async def set_silenced(
        self, ctx: InteractionContext, game_id: int, seat: int, is_silenced: bool
    ) -> None:
        """Bar `seat` from sending messages and notes, or allow it again."""
        game_context = await self.load_moderator_context(ctx, game_id)
        await game_context.try_command(commands.SetSilenced(seat=seat, is_silenced=is_silenced))
        await _show_seat_controls(game_context, seat)

    @routes.CONFIRM_REMOVAL.handler
    async def confirm_removal(self, ctx: InteractionContext, game_id: int, seat: int) -> None:
        """Show the confirmation for removing the player of `seat`."""
        game_context = await self.load_manager_context(ctx, game_id)
        if seat < 0 or not (participant := game_context.game.participants.get(seat)):
            raise StaleComponentError
        await game_context.show_screen(
            render_removal_confirmation_screen(
                game_context.build_render_context(), seat, participant.user_id
            )
        )

    @routes.REMOVE_PLAYER.handler
    async def remove_player(
        self, ctx: InteractionContext, game_id: int, seat: int, user_id: int
    ) -> None:
        """Remove user `user_id` from `seat` and announce it. After sign-up, require a moderator."""
        game_context = await self.load_manager_context(ctx, game_id)

        def apply_removal(transaction: GameTransaction[CountdownState]) -> None:
            """Remove the player and enqueue an announcement; after sign-up, require a moderator."""
            is_sign_up = transaction.state.board.phase is Phase.SIGN_UP
            if not is_sign_up:
                require_moderator(ctx)
            if transaction.game.find_seat(user_id) != seat:
                raise StaleComponentError
            transaction.apply_command(
                commands.RemovePlayer(seat=seat, reason=VacancyReason.REMOVED)
            )
            transaction.enqueue_job(
                ANNOUNCEMENT_JOB, what=AnnouncementKind.REMOVED, user_id=user_id
            )

        await game_context.try_transaction(apply_removal, _("The player is removed."))
        await show_moderation_screen(game_context)


def _fill_seat(
    transaction: GameTransaction[CountdownState],
    seat: int,
    participant: Participant,
    is_claim: bool,
) -> None:
    """Assign `seat` to `participant`; raise UserFacingError if they already have a seat."""
    game = transaction.game
    if game.find_seat(participant.user_id) is not None:
        raise UserFacingError(
            _("You already have a project in this game.")
            if is_claim
            else _("That member already has a project in this game.")
        )
    former_keys = list_former_keys(game, participant.user_id)
    transaction.apply_command(
        commands.Reseat(seat=seat, former_keys=former_keys, is_claim=is_claim)
    )
    transaction.assign_seat(seat, participant)


async def _show_seat_controls(game_context: CountdownContext, seat: int) -> None:
    """Show the controls of `seat`; raise `StaleComponentError` if the game has no such seat."""
    state = game_context.game.state
    if seat not in state.board.projects:
        raise StaleComponentError
    await game_context.show_screen(
        render_seat_screen(
            game_context.build_render_context(),
            seat,
            is_moderator=is_moderator(game_context.ctx),
            is_silenced=state.private_states[seat].mailbox.is_silenced,
        )
    )


def _parse_selected_member(ctx: InteractionContext, language: str) -> Participant:
    """Return the selected member; raise UserFacingError for a bot or unresolved user."""
    resolved = ctx.payload["data"].get("resolved", {})
    user = resolved.get("users", {}).get(ctx.selected_value)
    if not user or user.get("bot"):
        raise UserFacingError(_("Pick a person who is on this server."))
    nickname = resolved.get("members", {}).get(ctx.selected_value, {}).get("nick")
    return Participant(
        int(user["id"]), nickname or user.get("global_name") or user["username"], language
    )
