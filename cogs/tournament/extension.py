"""Extension entry point for tournaments."""

from bot.client import SingularityBot
from bot.repositories.tournaments import TournamentRepository
from cogs.tournament.adapter import TournamentAdapter
from cogs.tournament.children import ChildGames
from cogs.tournament.handlers.base import TournamentCogArguments
from cogs.tournament.handlers.channel_events import TournamentChannelCog
from cogs.tournament.handlers.management import ManagementCog
from cogs.tournament.handlers.players import PlayerCog
from cogs.tournament.handlers.setup import SetupCog
from cogs.tournament.handlers.slash_commands import TournamentCommandsCog
from cogs.tournament.jobs.announcements import AnnouncementJobs
from cogs.tournament.jobs.rounds import RoundJobs
from cogs.tournament.jobs.scheduled_events import ScheduledEventJobs
from cogs.tournament.jobs.tables import TableJobs, enqueue_table_jobs
from cogs.tournament.live_messages import NightMessages
from cogs.tournament.threads import NightThreads
from cogs.trivia.adapter import TriviaAdapter
from cogs.trivia.threads import ThreadCreator


async def setup(bot: SingularityBot) -> None:
    """Load trivia, then register the tournament's adapter, save hook, job handlers and cogs."""
    await bot.require_extension("cogs.trivia.extension")
    game_service, repository = bot.game_service, TournamentRepository(bot.database)
    messages = NightMessages(message_sender=bot.message_sender, message_updater=bot.message_updater)
    threads = NightThreads(
        client=bot,
        clock=bot.clock,
        tasks=bot.tasks,
        message_sender=bot.message_sender,
        repository=repository,
        thread_creator=ThreadCreator(
            client=bot, clock=bot.clock, tasks=bot.tasks, message_sender=bot.message_sender
        ),
    )
    children = ChildGames(
        client=bot,
        game_service=game_service,
        repository=repository,
        trivia=game_service.get_adapter(TriviaAdapter),
    )
    tournament = TournamentAdapter(repository, messages, threads)
    game_service.register_adapter(tournament)
    game_service.before_save_hooks.append(enqueue_table_jobs)

    AnnouncementJobs(
        clock=bot.clock,
        game_service=game_service,
        repository=repository,
        tournament=tournament,
        children=children,
        messages=messages,
    ).register_jobs(bot.outbox)
    RoundJobs(
        client=bot,
        clock=bot.clock,
        game_service=game_service,
        guild_settings=bot.guild_settings,
        question_service=bot.question_service,
        repository=repository,
        tournament=tournament,
        children=children,
        messages=messages,
        threads=threads,
    ).register_jobs(bot.outbox)
    TableJobs(
        game_service=game_service,
        message_updater=bot.message_updater,
        repository=repository,
        tournament=tournament,
        children=children,
        messages=messages,
    ).register_jobs(bot.outbox)
    ScheduledEventJobs(
        client=bot,
        clock=bot.clock,
        game_service=game_service,
        request_queue=bot.request_queue,
        tournament=tournament,
    ).register_jobs(bot.outbox)

    common = TournamentCogArguments(
        game_service=game_service, game_repository=bot.game_repository, tournament=tournament
    )
    setup_cog = SetupCog(
        **common, client=bot, database=bot.database, question_service=bot.question_service
    )
    await bot.add_cogs(
        setup_cog,
        TournamentCommandsCog(**common, setup_cog=setup_cog, messages=messages),
        ManagementCog(**common),
        PlayerCog(**common, children=children),
        TournamentChannelCog(**common, repository=repository),
    )
