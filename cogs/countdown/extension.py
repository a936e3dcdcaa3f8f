"""Extension entry point for Countdown."""

from bot.client import SingularityBot
from bot.repositories.countdown.reminders import ReminderRepository
from bot.repositories.countdown.subscribers import SubscriberRepository
from cogs.countdown.adapter import CountdownAdapter
from cogs.countdown.handlers.action_queue import ActionQueueCog
from cogs.countdown.handlers.base import CountdownCogArguments
from cogs.countdown.handlers.creation import CountdownCreationCog
from cogs.countdown.handlers.deals import DealsCog
from cogs.countdown.handlers.messages import MessagesCog
from cogs.countdown.handlers.moderation import ModerationCog
from cogs.countdown.handlers.navigation import NavigationCog
from cogs.countdown.handlers.offer_editor import OfferEditorCog
from cogs.countdown.handlers.past_attributes import PastAttributesCog
from cogs.countdown.handlers.research import ResearchCog
from cogs.countdown.handlers.seats import SeatsCog
from cogs.countdown.handlers.signup import SignupCog
from cogs.countdown.handlers.slash_commands import CountdownCommandsCog
from cogs.countdown.notifications.channel_posts import ChannelNotifier
from cogs.countdown.notifications.departures import DepartureChecker
from cogs.countdown.notifications.direct_messages import DmNotifier


async def setup(bot: SingularityBot) -> None:
    """Register Countdown's adapter, outbox handlers and cogs."""
    countdown = CountdownAdapter(
        client=bot, shard_tracker=bot.shard_tracker, message_updater=bot.message_updater
    )
    bot.game_service.register_adapter(countdown)

    subscribers = SubscriberRepository(bot.database)
    dm_notifier = DmNotifier(
        clock=bot.clock,
        game_service=bot.game_service,
        user_settings=bot.user_settings,
        outbox=bot.outbox,
        message_sender=bot.message_sender,
        countdown=countdown,
        subscribers=subscribers,
        sent_reminders=ReminderRepository(bot.database),
    )
    dm_notifier.register_jobs(bot.outbox)
    ChannelNotifier(
        client=bot,
        game_service=bot.game_service,
        shard_tracker=bot.shard_tracker,
        message_updater=bot.message_updater,
        message_sender=bot.message_sender,
        countdown=countdown,
        dm_notifier=dm_notifier,
    ).register_jobs(bot.outbox)
    DepartureChecker(
        client=bot,
        request_queue=bot.request_queue,
        game_service=bot.game_service,
        countdown=countdown,
    ).register_jobs(bot.outbox)

    common = CountdownCogArguments(
        client=bot,
        database=bot.database,
        game_service=bot.game_service,
        game_repository=bot.game_repository,
        countdown=countdown,
    )
    creation_cog = CountdownCreationCog(**common, clock=bot.clock)
    moderation_cog = ModerationCog(**common, message_updater=bot.message_updater)
    past_attributes_cog = PastAttributesCog(**common, outbox=bot.outbox)
    past_attributes_cog.register_jobs(bot.outbox)
    await bot.add_cogs(
        creation_cog,
        moderation_cog,
        CountdownCommandsCog(
            **common,
            user_settings=bot.user_settings,
            subscribers=subscribers,
            creation_cog=creation_cog,
            moderation_cog=moderation_cog,
        ),
        SignupCog(**common, user_settings=bot.user_settings),
        NavigationCog(**common, clock=bot.clock, user_settings=bot.user_settings),
        ActionQueueCog(**common),
        ResearchCog(**common),
        DealsCog(**common),
        OfferEditorCog(**common),
        MessagesCog(**common),
        SeatsCog(**common),
        past_attributes_cog,
    )
