"""Extension entry point for help."""

from bot.client import SingularityBot
from cogs.help.commands import HelpCog
from cogs.help.welcome import WelcomeCog


async def setup(bot: SingularityBot) -> None:
    """Register the help and welcome cogs."""
    adapters = bot.game_service.adapters
    await bot.add_cogs(
        HelpCog(adapters=adapters),
        WelcomeCog(
            adapters=adapters, guild_settings=bot.guild_settings, message_sender=bot.message_sender
        ),
    )
