"""Handlers for sign-up and the Pre-Game."""

from dataclasses import dataclass

from bot.core.errors import StaleComponentError, UserFacingError
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.route import parse_argument
from bot.repositories.countdown.attributes import list_past_attributes
from bot.repositories.games import Participant
from bot.repositories.settings import SettingsRepository, UserSettings
from bot.ui.components import build_text_screen
from cogs.countdown import routes
from cogs.countdown.drafts import RejectedFormInput, parse_name_list
from cogs.countdown.game_type import list_former_keys
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.handlers.context import CountdownContext
from cogs.countdown.routes import Tab
from cogs.countdown.screens.signup.join import (
    REMINDERS_FIELD,
    build_join_modal,
    build_suggestions_modal,
    is_accepting_suggestions,
    render_domains_screen,
)
from cogs.countdown.screens.signup.lobby import get_ballot_page
from cogs.countdown.text.error_messages import format_violation
from cogs.settings.dm_preferences import (
    DmType,
    save_dm_setting,
)
from engine.countdown.lifecycle.absence import find_former_seat_violation
from engine.countdown.lifecycle.signup import find_join_violation
from engine.countdown.mechanics.text_validation import clean_name
from engine.countdown.model.commands import CastBallot, Join, Leave, Suggest
from engine.countdown.model.enums import Domain
from engine.countdown.model.limits import MAX_NAME_LENGTH
from engine.countdown.model.state import CountdownState
from engine.game import RuleViolationError

_JOIN_DRAFT_TOPIC = "joining"
_SUGGESTIONS_DRAFT_TOPIC = "suggesting"


def get_default_project_name(ctx: InteractionContext) -> str:
    """Return a valid project name derived from the user's display name."""
    try:
        return clean_name(_("{player} Labs").format(player=ctx.participant.name)[:MAX_NAME_LENGTH])
    except RuleViolationError:
        return _("New Project")


def seat_participant(
    transaction: GameTransaction[CountdownState], participant: Participant, join_command: Join
) -> None:
    """Assign the next seat to `participant` and apply `join_command`.

    Raise `UserFacingError` if the participant already has a seat.
    """
    if transaction.game.find_seat(participant.user_id) is not None:
        raise UserFacingError(_("You already have a project in this game."))
    transaction.assign_seat(transaction.state.next_seat, participant)
    former_keys = list_former_keys(transaction.game, participant.user_id)
    transaction.apply_command(join_command.model_copy(update={"former_keys": former_keys}))


@dataclass(eq=False, kw_only=True)
class SignupCog(CountdownCog):
    """Handles joining, leaving, attribute suggestions and the Pre-Game ballot."""

    user_settings: SettingsRepository[UserSettings]

    @routes.JOIN.handler
    async def start_signup(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the domain choice, or the home tab if the user has a seat or can reclaim one."""
        game_context = await self.load_game_context(ctx, game_id)
        is_former_player = list_former_keys(game_context.game, ctx.user_id)
        if game_context.is_seated or (is_former_player and game_context.list_claimable_seats()):
            await game_context.show_tab(Tab.HOME)
            return
        _require_joinable(game_context)
        await game_context.show_screen(render_domains_screen(game_context.build_render_context()))

    @routes.OPEN_JOIN_MODAL.handler
    async def open_join_modal(self, ctx: InteractionContext, game_id: int, domain: Domain) -> None:
        """Open the modal for the name and attribute suggestions of a new `domain` project."""
        game_context = await self.load_game_context(ctx, game_id)
        _require_joinable(game_context)
        form_input = await game_context.load_rejected_input(_JOIN_DRAFT_TOPIC)
        form_input = (
            form_input
            if form_input.entries
            else RejectedFormInput(entries={"name": [get_default_project_name(ctx)]})
        )
        attribute_history = await list_past_attributes(self.database, game_context.game.guild_id)
        await ctx.send_modal(
            build_join_modal(
                game_context.build_render_context(), domain, form_input, attribute_history
            )
        )

    @routes.SUBMIT_JOIN_MODAL.handler
    async def submit_join_modal(
        self, ctx: InteractionContext, game_id: int, domain: Domain
    ) -> None:
        """Seat the user with the submitted name and suggestions, and enable reminders if checked.

        Rejected input is stored for a retry.
        """
        game_context = await self.load_game_context(ctx, game_id)
        _require_joinable(game_context)
        join_command = Join(
            name=ctx.get_text_input("name"),
            domain=domain,
            suggestions=_parse_suggestions(ctx),
            is_creator=game_context.is_creator,
        )

        def join_game(transaction: GameTransaction[CountdownState]) -> None:
            """Seat the user and delete their saved join form input."""
            seat_participant(transaction, ctx.participant, join_command)
            transaction.add_write(
                game_context.get_draft(RejectedFormInput, _JOIN_DRAFT_TOPIC).delete_draft
            )

        if await game_context.try_transaction(join_game, _("You are in.")):
            if ctx.get_selected_values(REMINDERS_FIELD):
                await save_dm_setting(self.user_settings, ctx, DmType.REMINDERS, True)
            await game_context.show_tab(Tab.HOME)
        else:
            await game_context.offer_modal_retry(
                _JOIN_DRAFT_TOPIC, routes.OPEN_JOIN_MODAL(game_id, domain)
            )

    @routes.LEAVE.handler
    async def leave_game(self, ctx: InteractionContext, game_id: int) -> None:
        """Remove the user's project from the game."""
        game_context = await self.load_game_context(ctx, game_id)
        if await game_context.try_command(Leave(seat=game_context.seat)):
            await game_context.show_screen(build_text_screen(_("You have left the game.")))
        else:
            await game_context.show_tab(Tab.HOME)

    @routes.OPEN_SUGGESTIONS_MODAL.handler
    async def open_suggestions_modal(self, ctx: InteractionContext, game_id: int) -> None:
        """Open the modal for the player's attribute suggestions."""
        game_context = await self.load_game_context(ctx, game_id)
        form_input = await game_context.load_rejected_input(_SUGGESTIONS_DRAFT_TOPIC)
        attribute_history = await list_past_attributes(self.database, game_context.game.guild_id)
        render_context = game_context.build_render_context()
        if not (game_context.is_seated and is_accepting_suggestions(render_context)):
            raise StaleComponentError
        if not form_input.entries:
            form_input = RejectedFormInput(
                entries={"suggestions": [", ".join(render_context.private_state.suggestions)]}
            )
        await ctx.send_modal(build_suggestions_modal(render_context, form_input, attribute_history))

    @routes.SUBMIT_SUGGESTIONS_MODAL.handler
    async def submit_suggestions_modal(self, ctx: InteractionContext, game_id: int) -> None:
        """Replace the player's attribute suggestions with the submitted names."""
        game_context = await self.load_game_context(ctx, game_id)
        command = Suggest(seat=game_context.seat, names=_parse_suggestions(ctx))
        if await game_context.try_modal_command(
            command, _SUGGESTIONS_DRAFT_TOPIC, routes.OPEN_SUGGESTIONS_MODAL(game_id)
        ):
            await game_context.show_tab(Tab.HOME)

    @routes.CAST_BALLOT.handler
    async def cast_ballot(self, ctx: InteractionContext, game_id: int, page: int) -> None:
        """Replace the player's votes on one ballot `page`, keeping those on other pages."""
        game_context = await self.load_game_context(ctx, game_id)
        seat, render_context = game_context.seat, game_context.build_render_context()
        page_candidates = dict(get_ballot_page(render_context.public_state, page).items)
        other_page_votes = [
            index for index in render_context.private_state.ballot if index not in page_candidates
        ]
        selected_indexes = [parse_argument(int, value) for value in ctx.selected_values]
        await game_context.try_command(
            CastBallot(seat=seat, candidates=(*other_page_votes, *selected_indexes))
        )
        await game_context.show_tab(Tab.HOME, page)


def _require_joinable(game_context: CountdownContext) -> None:
    """Raise `UserFacingError` if the game is closed to this user, naming the reason."""
    render_context = game_context.build_render_context()
    if render_context.public_state.options.practice and not game_context.is_creator:
        raise UserFacingError(_("That is someone else's practice game."))
    former_keys = list_former_keys(game_context.game, game_context.ctx.user_id)
    if violation := find_join_violation(render_context.public_state) or find_former_seat_violation(
        game_context.game.state, former_keys, None
    ):
        raise UserFacingError(format_violation(violation, render_context.names))


def _parse_suggestions(ctx: InteractionContext) -> tuple[str, ...]:
    """Return the typed attribute names followed by the selected past attributes."""
    return (*parse_name_list(ctx.get_text_input("suggestions")), *ctx.get_selected_values("past"))
