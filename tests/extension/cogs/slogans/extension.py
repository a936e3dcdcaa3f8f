"""The sample game's cog and extension entry point."""

from dataclasses import dataclass

from cogs.slogans.adapter import SloganAdapter
from discord import app_commands
from engine.slogans.rules import SloganState, Submit

from bot.cog import GameCog, Interaction
from bot.interactions.context import InteractionContext
from bot.repositories.games import GameRepository
from bot.ui.components import build_text_screen


@dataclass(eq=False, kw_only=True)
class SloganCog(GameCog):
    """Handles `/slogan`."""

    adapter: SloganAdapter
    game_repository: GameRepository

    @app_commands.command(name="slogan", description="Submit a slogan")
    async def submit_slogan(self, interaction: Interaction, text: str):
        """Submit `text` to the guild's active game, or to a new one."""
        ctx = InteractionContext.from_interaction(interaction)

        def take_seat(transaction):
            transaction.assign_seat(len(transaction.state.slogans), ctx.participant)
            transaction.apply_command(Submit(text=text))

        kind = self.adapter.rules.name
        if rows := await self.game_repository.list_active_games(kind=kind, guild_id=ctx.guild_id):
            game = await self.get_accessible_game(ctx, self.adapter, rows[0].id)
            await self.game_service.run_transaction(game, take_seat)
        else:
            await self.game_service.create_game(
                self.adapter,
                SloganState(seed=0),
                guild_id=ctx.guild_id,
                channel_id=ctx.channel_id,
                language=ctx.language,
                creator=ctx.participant,
                initialize=take_seat,
            )
        await ctx.send_ephemeral(build_text_screen("Submitted"))


async def setup(bot):
    """Register the adapter and the cog."""
    adapter = SloganAdapter()
    bot.game_service.register_adapter(adapter)
    await bot.add_cog(
        SloganCog(
            game_service=bot.game_service, game_repository=bot.game_repository, adapter=adapter
        )
    )
