"""Extension entry point for privacy."""

from bot.client import SingularityBot
from cogs.privacy.commands import PrivacyCog


async def setup(bot: SingularityBot) -> None:
    """Register the privacy cog."""
    await bot.add_cog(
        PrivacyCog(
            clock=bot.clock,
            database=bot.database,
            game_service=bot.game_service,
            eraser=bot.eraser,
        )
    )
