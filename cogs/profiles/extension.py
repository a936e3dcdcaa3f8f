"""Extension entry point for ratings and profiles."""

from bot.client import SingularityBot
from bot.ratings.leaderboard_reader import LeaderboardReader
from cogs.profiles.commands import ProfilesCog
from cogs.profiles.leaderboard_handlers import LeaderboardCog


async def setup(bot: SingularityBot) -> None:
    """Register the cogs of `/profile` and `/leaderboard`."""
    adapters, leaderboards = bot.game_service.adapters, LeaderboardReader(bot.database)
    await bot.add_cogs(
        ProfilesCog(adapters=adapters, leaderboards=leaderboards),
        LeaderboardCog(adapters=adapters, leaderboards=leaderboards),
    )
