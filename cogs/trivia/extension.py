"""Extension entry point for the trivia game."""

from bot.client import SingularityBot
from bot.ratings.leaderboard_reader import LeaderboardReader
from cogs.trivia.adapter import TriviaAdapter
from cogs.trivia.auto_pause import AutoPauser
from cogs.trivia.handlers.answers import AnswerCog
from cogs.trivia.handlers.base import TriviaCogArguments
from cogs.trivia.handlers.channel_events import ChannelEventsCog
from cogs.trivia.handlers.creation import TriviaCreationCog
from cogs.trivia.handlers.lobby import LobbyCog
from cogs.trivia.handlers.missed_questions import MissedQuestionsCog
from cogs.trivia.handlers.profile_categories import ProfileCategoriesCog
from cogs.trivia.handlers.slash_commands import TriviaCommandsCog
from cogs.trivia.jobs import TriviaJobs
from cogs.trivia.live_messages.board_updater import BoardUpdater
from cogs.trivia.live_messages.panel_locator import PanelLocator
from cogs.trivia.live_messages.panel_updater import PanelUpdater
from cogs.trivia.thread_renaming import PracticeThreadRenamer
from cogs.trivia.threads import ThreadCreator


async def setup(bot: SingularityBot) -> None:
    """Register the trivia adapter, outbox handlers and cogs."""
    auto_pauser = AutoPauser(client=bot, game_service=bot.game_service)
    trivia = TriviaAdapter(
        board_updater=BoardUpdater(
            clock=bot.clock,
            tasks=bot.tasks,
            message_updater=bot.message_updater,
            question_service=bot.question_service,
            auto_pauser=auto_pauser,
        ),
        panel_updater=PanelUpdater(
            clock=bot.clock,
            tasks=bot.tasks,
            message_updater=bot.message_updater,
            auto_pauser=auto_pauser,
        ),
    )
    bot.game_service.register_adapter(trivia)
    panel_locator = PanelLocator(game_cache=bot.game_service.cache, clock=bot.clock)
    bot.message_sender.panel_locators.append(panel_locator.collect_channel_ids)
    TriviaJobs(
        game_service=bot.game_service,
        game_repository=bot.game_repository,
        outbox=bot.outbox,
        message_updater=bot.message_updater,
        message_sender=bot.message_sender,
        question_service=bot.question_service,
        trivia=trivia,
    ).register_jobs(bot.outbox)
    PracticeThreadRenamer(client=bot, request_queue=bot.request_queue).register_jobs(bot.outbox)

    common = TriviaCogArguments(
        game_service=bot.game_service, game_repository=bot.game_repository, trivia=trivia
    )
    creation_cog = TriviaCreationCog(
        **common,
        client=bot,
        clock=bot.clock,
        message_updater=bot.message_updater,
        question_service=bot.question_service,
        panel_locator=panel_locator,
        thread_creator=ThreadCreator(
            client=bot, clock=bot.clock, tasks=bot.tasks, message_sender=bot.message_sender
        ),
    )
    await bot.add_cogs(
        creation_cog,
        TriviaCommandsCog(
            **common,
            client=bot,
            tick_scheduler=bot.tick_scheduler,
            message_updater=bot.message_updater,
            creation_cog=creation_cog,
        ),
        LobbyCog(
            **common,
            client=bot,
            message_updater=bot.message_updater,
            question_service=bot.question_service,
        ),
        AnswerCog(**common, client=bot, question_service=bot.question_service),
        ChannelEventsCog(**common, tick_scheduler=bot.tick_scheduler, auto_pauser=auto_pauser),
        MissedQuestionsCog(**common),
        ProfileCategoriesCog(**common, leaderboards=LeaderboardReader(bot.database)),
    )
