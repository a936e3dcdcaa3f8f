"""The walkthrough's steps in a late Countdown game, and in a new one up to its ballot."""

from benchmarks.simulated_players import TriviaSession, screen_parser
from benchmarks.speed.controls.guild_data import RIVAL_SEAT, RIVAL_USER_ID, BenchmarkConfig
from benchmarks.speed.controls.ui_crawler import UiCrawler
from cogs.countdown import routes

_COMMANDS = ("list", "play", "manage", "subscribe", "create")


async def time_countdown(
    crawler: UiCrawler, session: TriviaSession, config: BenchmarkConfig
) -> None:
    """Use every Countdown control, in the seeded game of the moderator and then in a new game."""
    dashboard = await crawler.time_command("countdown play")
    assert dashboard
    (ready,) = screen_parser.group_components_by_route(dashboard)[routes.READY.name]
    game_id = int(ready["custom_id"].split(":")[1])
    for _ in range(config.rounds):
        crawler.start_round()
        for command in _COMMANDS:
            await crawler.crawl_screen(await crawler.time_command(f"countdown {command}"))
        await crawler.time_autocomplete(
            "countdown create", "time_zone", "", "e", "istan", "new york", "utc+5:30", "?"
        )
    await crawler.run_deferred_actions(
        routes.REMOVE_PAST_ATTRIBUTE, routes.REMOVE_NAME, routes.SET_SILENCED, routes.SET_AWAY
    )
    for custom_id in (
        routes.USER_GAMES(0),
        routes.GUILD_GAMES(0),
        routes.STOP_DMS("reports"),
        *(routes.PAUSE(game_id, is_paused) for is_paused in (True, False)),
        *(routes.SET_AUTOPLAY(game_id, is_enabled) for is_enabled in (True, False)),
    ):
        await crawler.click_custom_id(dashboard, custom_id)
    await _reassign_seat(crawler, session, game_id)
    await _crawl_signup(crawler, session)
    await crawler.click_custom_id(dashboard, routes.FINISHED_GAMES(0))
    await crawler.crawl_screen(await crawler.click_custom_id(dashboard, routes.START_PRACTICE()), 1)


async def _reassign_seat(crawler: UiCrawler, session: TriviaSession, game_id: int) -> None:
    """Pass the rival's seat to two other users, then resolve a turn and resign."""
    assert session.channel.guild
    screen = await crawler.time_command("countdown manage")
    assert screen
    await crawler.click_custom_id(screen, routes.REMOVE_PLAYER(game_id, RIVAL_SEAT, RIVAL_USER_ID))
    await crawler.click_custom_id(screen, routes.OFFER_SEAT(game_id, RIVAL_SEAT, True))
    claimant, replacement = (
        session.discord.add_user(name, session.channel.guild) for name in ("Claimant", "Substitute")
    )
    with crawler.use_client(claimant):
        listing = await crawler.time_command("countdown list")
        assert listing
        await crawler.click_route(
            await crawler.click_custom_id(listing, routes.SHOW_OPEN_SEATS(game_id)),
            routes.CLAIM_SEAT,
        )
    await crawler.click_custom_id(screen, routes.RESEAT(game_id, RIVAL_SEAT), [replacement])
    await crawler.click_custom_id(
        screen, routes.REMOVE_PLAYER(game_id, RIVAL_SEAT, replacement.user.id)
    )
    with crawler.label_timings("resolving a turn"):
        await crawler.click_route(await crawler.time_command("countdown play"), routes.READY)
    await crawler.wait_until_idle()
    await crawler.click_custom_id(screen, routes.RESIGN(game_id, False))
    await crawler.click_custom_id(screen, routes.END(game_id))
    await crawler.wait_until_idle()


async def _crawl_signup(crawler: UiCrawler, session: TriviaSession) -> None:
    """Create a game, join it with suggestions beside another user, start it and vote."""
    crawler.start_round()
    # A game of daily turns could not start early.
    setup = await crawler.time_command("countdown create", turn_minutes=60)
    await crawler.click_route(setup, routes.CREATE)
    card = await crawler.wait_for_post(routes.JOIN)
    with crawler.use_client(session.users[1]):
        await crawler.click_route(
            await crawler.click_route(card, routes.JOIN), routes.OPEN_JOIN_MODAL
        )
    await crawler.crawl_screen(card)
    await crawler.run_deferred_actions(routes.LEAVE)
    lobby = await crawler.click_route(
        await crawler.click_route(card, routes.JOIN), routes.OPEN_JOIN_MODAL
    )
    await crawler.click_route(lobby, routes.READY)
    await crawler.crawl_screen(await crawler.click_route(lobby, routes.START))
