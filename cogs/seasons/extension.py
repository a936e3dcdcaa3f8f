"""Extension entry point for seasons."""

from bot.client import SingularityBot
from bot.repositories.seasons import SeasonRepository
from cogs.seasons.announcements import SeasonAnnouncements
from cogs.seasons.handlers import SeasonCog
from cogs.seasons.leaderboards import SeasonLeaderboards
from cogs.seasons.lifecycle import SeasonLifecycle, record_night
from cogs.tournament.adapter import TournamentAdapter


async def setup(bot: SingularityBot) -> None:
    """Follow the ends of tournament nights, and register the leaderboards, jobs and cog."""
    await bot.require_extension("cogs.tournament.extension")
    repository = SeasonRepository(bot.database)
    tournament = bot.game_service.get_adapter(TournamentAdapter)
    tournament.set_leaderboard_source(SeasonLeaderboards(repository=repository))
    bot.game_service.before_save_hooks.append(record_night)

    lifecycle = SeasonLifecycle(
        clock=bot.clock,
        database=bot.database,
        game_service=bot.game_service,
        game_repository=bot.game_repository,
        outbox=bot.outbox,
        repository=repository,
    )
    lifecycle.register_jobs(bot.outbox)
    SeasonAnnouncements(
        client=bot,
        guild_settings=bot.guild_settings,
        message_sender=bot.message_sender,
        request_queue=bot.request_queue,
        repository=repository,
    ).register_jobs(bot.outbox)
    await bot.add_cog(
        SeasonCog(client=bot, database=bot.database, lifecycle=lifecycle, repository=repository)
    )
