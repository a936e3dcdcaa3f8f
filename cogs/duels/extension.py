"""Extension entry point for duels."""

from bot.client import SingularityBot
from cogs.duels.arena_updater import ArenaUpdater
from cogs.duels.attack_handlers import AttackCog
from cogs.duels.duel_handlers import DuelCog
from cogs.duels.thread_pool import ArenaThreadPool
from cogs.trivia.adapter import TriviaAdapter
from cogs.trivia.auto_pause import AutoPauser
from cogs.trivia.handlers.base import TriviaCogArguments
from cogs.trivia.live_messages.panel_locator import PanelLocator
from cogs.trivia.threads import ThreadCreator


async def setup(bot: SingularityBot) -> None:
    """Add the arena listener to the trivia adapter, and register the attack and duel cogs."""
    await bot.require_extension("cogs.trivia.extension")
    trivia = bot.game_service.get_adapter(TriviaAdapter)
    panel_locator = PanelLocator(game_cache=bot.game_service.cache, clock=bot.clock)
    thread_pool = ArenaThreadPool(
        panel_locator=panel_locator,
        client=bot,
        tick_scheduler=bot.tick_scheduler,
        message_updater=bot.message_updater,
        thread_creator=ThreadCreator(
            client=bot, clock=bot.clock, tasks=bot.tasks, message_sender=bot.message_sender
        ),
    )
    arena_updater = ArenaUpdater(
        clock=bot.clock,
        tasks=bot.tasks,
        tick_scheduler=bot.tick_scheduler,
        message_updater=bot.message_updater,
        trivia=trivia,
        auto_pauser=AutoPauser(client=bot, game_service=bot.game_service),
        panel_locator=panel_locator,
        thread_pool=thread_pool,
    )
    # Listen first, so that a panel rendered for a new duel can already link to its arena.
    trivia.listeners.insert(0, arena_updater)
    trivia.before_first_panel.append(arena_updater.wait_for_initial_threads)

    common = TriviaCogArguments(
        game_service=bot.game_service, game_repository=bot.game_repository, trivia=trivia
    )
    await bot.add_cogs(
        AttackCog(**common),
        DuelCog(
            **common,
            message_updater=bot.message_updater,
            question_service=bot.question_service,
            arena_updater=arena_updater,
        ),
    )
