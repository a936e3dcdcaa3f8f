"""Crawls the bot's screens by custom ID, so that it works in any language."""

from benchmarks.simulated_players.crawl_budget import CrawlBudget
from benchmarks.simulated_players.screen_parser import get_route_name
from cogs.countdown import routes as countdown_routes
from cogs.daily import routes as daily
from cogs.privacy.routes import ERASE
from cogs.trivia import routes as trivia_routes
from tests.harness.message_wrappers import Modal

# These would end the crawl, change its language, or start another game.
EXCLUDED_ROUTES = {
    route.name
    for route in (
        ERASE,
        daily.OPEN,
        trivia_routes.START_PRACTICE,
        countdown_routes.START_PRACTICE,
        countdown_routes.CREATE,
        countdown_routes.END,
        countdown_routes.REMOVE_PLAYER,
        countdown_routes.RESIGN,
        countdown_routes.SET_AWAY,
    )
} | {
    "settings.mine.language",
    countdown_routes.SET_AUTOPLAY.name,
    countdown_routes.READY.name,
    countdown_routes.PAUSE.name,
}
MAX_USES_PER_ROUTE = 20
TEXT_KEYS = {"content", "label", "placeholder", "description", "title"}


def collect_sent_texts(server):
    """Return every user-visible string that the bot has sent."""

    def iterate_texts(body):
        if isinstance(body, list):
            for item in body:
                yield from iterate_texts(item)
        elif isinstance(body, dict):
            for key, value in body.items():
                yield from (
                    [value] if key in TEXT_KEYS and isinstance(value, str) else iterate_texts(value)
                )

    requests = [request for request in server.requests if not request.path.endswith("/commands")]
    threads = [request.json["name"] for request in requests if request.path.endswith("/threads")]
    return {*threads, *iterate_texts([request.json for request in requests])}


async def crawl_screen(user, screen, budget):
    """Use each kind of component on `screen`, and recurse into the responses."""
    if screen is None or isinstance(screen, Modal):
        return
    screen = screen.copy()
    actions = [(button.custom_id, None) for button in screen.buttons if not button.disabled]
    actions += [
        (menu.custom_id, [value]) for menu in screen.selects for value in menu.options.values()
    ]
    for custom_id, values in actions:
        is_included = custom_id and get_route_name(custom_id) not in EXCLUDED_ROUTES
        if is_included and budget.try_use_action(custom_id, values):
            await crawl_screen(
                user,
                await user.send_raw_interaction(custom_id, on=screen, values=values),
                budget,
            )


async def crawl_commands(user, *commands):
    """Run each of `commands` and crawl its response."""
    budget = CrawlBudget(MAX_USES_PER_ROUTE)
    for command in commands:
        await crawl_screen(user, await user.run_slash_command(command), budget)


async def crawl_menus(server, host):
    """Crawl every command that needs no active game."""
    menus = ("help", "settings", "privacy", "terms", "questions list", "questions reports")
    await crawl_commands(host, *menus, "profile", "countdown list", "countdown create")
