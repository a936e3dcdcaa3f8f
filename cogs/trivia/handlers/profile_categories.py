"""Shows a player's trivia accuracy in every category."""

from dataclasses import dataclass

from bot.interactions.context import InteractionContext
from bot.ratings.leaderboard_reader import LeaderboardReader
from cogs.profiles.profile_screens import render_empty_profile_screen
from cogs.trivia import routes
from cogs.trivia.handlers.base import TriviaCog
from cogs.trivia.screens.profile import render_categories_screen


@dataclass(eq=False, kw_only=True)
class ProfileCategoriesCog(TriviaCog):
    """Handles a profile's "Categories" button and its pagination."""

    leaderboards: LeaderboardReader

    @routes.PROFILE_CATEGORIES.handler
    async def show_categories(self, ctx: InteractionContext, user_id: int, page: int) -> None:
        """Show one `page` of the accuracy of `user_id` by category."""
        profile = await self.leaderboards.load_profile(
            ctx.require_guild_id(), self.trivia.rules.name, user_id
        )
        await ctx.show_screen(
            render_categories_screen(user_id, profile, page)
            if profile
            else render_empty_profile_screen(user_id, self.trivia, self.game_service.adapters)
        )
