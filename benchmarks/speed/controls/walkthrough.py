"""The order in which a moderator uses every command and screen."""

from benchmarks.fake_discord import BotProcess
from benchmarks.simulated_players import TriviaSession
from benchmarks.speed.controls.countdown_steps import time_countdown
from benchmarks.speed.controls.guild_data import BenchmarkConfig
from benchmarks.speed.controls.pack_steps import time_pack_files
from benchmarks.speed.controls.trivia_steps import time_daily_quiz, time_tournament, time_trivia
from benchmarks.speed.controls.ui_crawler import Timing, UiCrawler
from cogs.countdown import routes as countdown_routes
from cogs.daily import routes as daily_routes
from cogs.privacy import routes as privacy_routes
from cogs.profiles import routes as profile_routes
from cogs.questions import routes as question_routes
from cogs.seasons import routes as season_routes
from cogs.settings import routes as settings_routes
from cogs.tournament import routes as tournament_routes
from cogs.trivia import routes as trivia_routes

FILE_CONTROLS = frozenset(
    [f"/questions {name}" for name in ("import", "replace", "export", "template")]
    + [
        route.name
        for route in (
            question_routes.SET_ENCODING,
            question_routes.SET_KEY_CONVENTION,
            question_routes.SUBMIT_COLUMNS,
            question_routes.EXPORT_PACK,
            question_routes.TEMPLATE,
            privacy_routes.EXPORT,
            profile_routes.EXPORT_LEADERBOARD,
        )
    ]
)
"""The commands and routes that read or write a file."""

_MENU_COMMANDS = (
    *("help", "settings", "privacy", "terms", "profile", "leaderboard", "season", "daily"),
    *("tournament create", "tournament list"),
)
_FINAL_ROUTES = (
    trivia_routes.START_PRACTICE,
    season_routes.END,
    season_routes.DELETE,
    question_routes.DELETE_PACK,
    settings_routes.SELECT_USER_LANGUAGE,
    privacy_routes.ERASE,
)
_DEFERRED_ROUTES = (
    *_FINAL_ROUTES,
    question_routes.SAVE_DRAFT,
    question_routes.CANCEL_DRAFT,
    daily_routes.START,
    trivia_routes.BEGIN,
    trivia_routes.LEAVE,
    trivia_routes.REMATCH,
    trivia_routes.STOP,
    tournament_routes.CREATE,
    tournament_routes.START,
    tournament_routes.LEAVE,
    tournament_routes.END,
    countdown_routes.REMOVE_PAST_ATTRIBUTE,
    countdown_routes.REMOVE_NAME,
    countdown_routes.READY,
    countdown_routes.SET_AWAY,
    countdown_routes.SET_AUTOPLAY,
    countdown_routes.SET_SILENCED,
    countdown_routes.PAUSE,
    countdown_routes.OFFER_SEAT,
    countdown_routes.RESEAT,
    countdown_routes.REMOVE_PLAYER,
    countdown_routes.RESIGN,
    countdown_routes.CLAIM_SEAT,
    countdown_routes.CREATE,
    countdown_routes.START,
    countdown_routes.START_PRACTICE,
    countdown_routes.LEAVE,
    countdown_routes.END,
)
"""They would end a crawl early or disturb its timings, so a step uses each explicitly."""


async def _time_menus(crawler: UiCrawler, _session: TriviaSession, config: BenchmarkConfig) -> None:
    """Crawl the screens of the features that all games share."""
    for _ in range(config.rounds):
        crawler.start_round()
        for command in _MENU_COMMANDS:
            await crawler.crawl_screen(await crawler.time_command(command))
    # A screen offers these only after a mistake.
    screen = await crawler.time_command("settings")
    assert screen
    for route in settings_routes.SELECT_USER_ZONE, settings_routes.SELECT_GUILD_ZONE:
        await crawler.click_custom_id(screen, route(), ["UTC"])
    await crawler.click_custom_id(screen, settings_routes.RETRY_DMS())


STEPS_BY_PART = {
    "packs": time_pack_files,
    "daily": time_daily_quiz,
    "trivia": time_trivia,
    "menus": _time_menus,
    "countdown": time_countdown,
    "tournament": time_tournament,
}


async def time_all_controls(
    bot: BotProcess, session: TriviaSession, config: BenchmarkConfig
) -> dict[str, list[Timing]]:
    """Run the selected parts as the first user of `session`; return the timings by name."""
    crawler = UiCrawler(bot, session.users[0], session.channel, session.users[1], _DEFERRED_ROUTES)
    await crawler.wait_for_preload()
    for part, time_part in STEPS_BY_PART.items():
        if config.includes_part(part):
            await time_part(crawler, session, config)
    await crawler.run_deferred_actions(*_FINAL_ROUTES)
    return dict(crawler.timings)
