"""Extension entry point for settings."""

from bot.client import SingularityBot
from cogs.settings.guild_handlers import GuildSettingsCog
from cogs.settings.self_test_handlers import SelfTestCog
from cogs.settings.user_handlers import UserSettingsCog


async def setup(bot: SingularityBot) -> None:
    """Register the user and guild settings cogs."""
    await bot.add_cogs(
        UserSettingsCog(database=bot.database, user_settings=bot.user_settings, router=bot.router),
        GuildSettingsCog(
            adapters=bot.game_service.adapters,
            client=bot,
            database=bot.database,
            guild_settings=bot.guild_settings,
            router=bot.router,
            question_service=bot.question_service,
        ),
        SelfTestCog(
            client=bot,
            clock=bot.clock,
            tasks=bot.tasks,
            rest_client=bot.rest_client,
            request_queue=bot.request_queue,
            message_sender=bot.message_sender,
        ),
    )
