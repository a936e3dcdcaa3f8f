"""Extension entry point for the daily quiz."""

from bot.client import SingularityBot
from bot.repositories.daily import DailyRepository
from cogs.daily.adapter import DailyAdapter
from cogs.daily.calendars import CalendarAdapter, CalendarService
from cogs.daily.leaderboards import DailyLeaderboards
from cogs.daily.play_handlers import DailyCog
from cogs.daily.post_handlers import DailyPostCog
from cogs.daily.post_job import DailyPostJob


async def setup(bot: SingularityBot) -> None:
    """Register the two adapters, the question reservation hook, the post's job and the cogs."""
    repository = DailyRepository(bot.database)
    calendars = CalendarService(
        game_service=bot.game_service,
        game_repository=bot.game_repository,
        question_service=bot.question_service,
        adapter=CalendarAdapter(),
    )
    daily = DailyAdapter(
        repository=repository,
        leaderboards=DailyLeaderboards(calendars=calendars, repository=repository),
        message_updater=bot.message_updater,
    )
    bot.game_service.register_adapter(calendars.adapter)
    bot.game_service.register_adapter(daily)
    bot.question_service.reservation_hooks.append(calendars.list_reserved_question_ids)

    daily_cog = DailyCog(
        game_service=bot.game_service,
        clock=bot.clock,
        database=bot.database,
        daily=daily,
        calendars=calendars,
        repository=repository,
        question_service=bot.question_service,
    )
    DailyPostJob(
        game_service=bot.game_service,
        client=bot,
        calendars=calendars,
        repository=repository,
        guild_settings=bot.guild_settings,
        message_sender=bot.message_sender,
    ).register_jobs(bot.outbox)
    post_cog = DailyPostCog(
        game_service=bot.game_service, client=bot, calendars=calendars, daily_cog=daily_cog
    )
    await bot.add_cogs(daily_cog, post_cog)
