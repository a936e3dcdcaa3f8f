"""Handlers for choosing an attack target, by button or with `/duel attack`."""

from discord import app_commands

from bot.cog import Interaction
from bot.core.errors import UserFacingError
from bot.database.connection import DatabaseUnavailableError
from bot.games.serialization import GameDeserializationError
from bot.i18n.translation import N_, _, pgettext
from bot.interactions.context import InteractionContext
from bot.ui.markdown import truncate_text
from cogs.trivia import routes
from cogs.trivia.game_type import TriviaGame, get_display_name, require_seat
from cogs.trivia.handlers.base import TriviaCog
from cogs.trivia.screens.targets import format_duel_terms
from engine.trivia.model.commands import Attack, CancelAttack, RecordActivity
from engine.trivia.model.state import Phase
from engine.trivia.views.view import create_view
from questions.normalization import fold_case

_INVALID_SEAT = -1


class AttackCog(TriviaCog):
    """Handles `/duel attack`, the target list and attack buttons."""

    group = app_commands.Group(name="duel", description=N_("Duels in Singularity"), guild_only=True)

    @group.command(name="attack", description=N_("Attack a model outside your collective"))
    @app_commands.describe(target=N_("Whom to attack"))
    async def run_attack_command(self, interaction: Interaction, target: str | None = None) -> None:
        """Handle `/duel attack`: attack `target`, or show the target list if it is omitted."""
        ctx = InteractionContext.from_interaction(interaction)
        game = await self._get_user_game(ctx)
        if target is None:
            await self.show_targets(ctx, game.id)
        else:
            await self.attack_target(ctx, game.id, _resolve_target_seat(game, target))

    @run_attack_command.autocomplete("target")
    async def autocomplete_target(
        self, interaction: Interaction, query: str
    ) -> list[app_commands.Choice[str]]:
        """Return the attackable models whose names contain `query`."""
        ctx = InteractionContext.from_interaction(interaction)
        try:
            game = await self._get_user_game(ctx)
        except UserFacingError, DatabaseUnavailableError, GameDeserializationError:
            return []
        choices = []
        for target in create_view(game.state, require_seat(ctx, game)).list_targets():
            name = get_display_name(game, target.seat)
            if fold_case(query) in fold_case(name):
                description = format_duel_terms(target.stake, target.length)
                if target.is_busy:
                    description = f"{pgettext('in a duel', 'Busy')} · {description}"
                label = truncate_text(f"{name} · {description}", 100)
                choices.append(
                    app_commands.Choice(name=label, value=_encode_seat_choice(target.seat))
                )
        return choices

    @routes.TARGETS.handler
    async def show_targets(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the target list, or the panel with the reason why the player cannot attack."""
        game = await self.get_game(ctx, game_id)
        seat = require_seat(ctx, game)
        await self.game_service.apply_command(game, RecordActivity(seat=seat))
        violation = create_view(game.state, seat).find_attack_violation()
        status_text = self.trivia.format_violation(violation, game) if violation else None
        await self.trivia.panel_updater.show_panel(
            ctx, game, seat, status_text, is_picking_target=True
        )

    @routes.ATTACK.handler
    async def attack_target(self, ctx: InteractionContext, game_id: int, target_seat: int) -> None:
        """Start or queue an attack on `target_seat`, and show the player's panel."""
        game = await self.get_game(ctx, game_id)
        seat = require_seat(ctx, game)
        status_text = await self.try_command(game, Attack(seat=seat, target=target_seat))
        await self.trivia.panel_updater.show_panel(
            ctx, game, seat, status_text, is_picking_target=status_text is not None
        )

    @routes.CANCEL_ATTACK.handler
    async def cancel_attack(self, ctx: InteractionContext, game_id: int) -> None:
        """Remove the player's queued attack and show their panel."""
        game = await self.get_game(ctx, game_id)
        seat = require_seat(ctx, game)
        status_text = await self.try_command(game, CancelAttack(seat=seat))
        await self.trivia.panel_updater.show_panel(ctx, game, seat, status_text)

    async def _get_user_game(self, ctx: InteractionContext) -> TriviaGame:
        """Return the running trivia game where the user is seated, or raise UserFacingError."""
        for game_row in await self.list_guild_games(ctx, ctx.user_id):
            game = await self.get_game(ctx, game_row.id)
            if (
                game.find_seat(ctx.user_id) is not None
                and create_view(game.state).phase is Phase.PLAYING
            ):
                return game
        raise UserFacingError(_("You are not playing a trivia game on this server."))


def _encode_seat_choice(seat: int) -> str:
    return f"seat:{seat}"


def _resolve_target_seat(game: TriviaGame, query: str) -> int:
    """Return the seat that `query` identifies, or `_INVALID_SEAT` unless exactly one does.

    Discord sends either an autocomplete value or free text.
    """
    seats = [player.seat for player in create_view(game.state).list_players()]
    target_name = fold_case(query.partition(" · ")[0].strip().removeprefix("@"))
    matching_seats = [seat for seat in seats if query == _encode_seat_choice(seat)] or [
        seat for seat in seats if fold_case(get_display_name(game, seat)) == target_name
    ]
    return matching_seats[0] if len(matching_seats) == 1 else _INVALID_SEAT
