"""The walkthrough's steps in trivia games, the daily quiz and a tournament night."""

from benchmarks.simulated_players import SimulatedPlayer, TriviaSession, screen_parser
from benchmarks.speed.controls.guild_data import BenchmarkConfig
from benchmarks.speed.controls.ui_crawler import UiCrawler
from cogs.daily import routes as daily_routes
from cogs.tournament import routes as tournament_routes
from cogs.trivia import routes
from engine.daily.quiz import QUESTION_COUNT
from questions.bundled import load_bundled_questions

_MAX_CHARGE_ANSWERS = 50
_FIRST_DUEL_ID = 1


async def time_trivia(crawler: UiCrawler, session: TriviaSession, _config: BenchmarkConfig) -> None:
    """Play a game of three, so that a swarm forms, and use the controls of further games."""
    assert session.channel.guild
    session.users.append(session.discord.add_user("Third", session.channel.guild))
    await session.start_game()
    await crawler.time_autocomplete("duel attack", "target", "", "b", "nobody")
    await session.players[0].answer_question()
    await crawler.crawl_screen(session.players[0].screen)
    await crawler.time_command("duel attack")
    await _time_controls_during_duel(crawler, session)
    await crawler.time_simulated_play(session)
    latecomer = session.users.pop()
    rematch = routes.REMATCH(session.game_id)
    results = await session.users[0].wait_for_message(
        session.channel, lambda message: rematch in message.enabled_components
    )
    await crawler.crawl_screen(results)
    lobby = await crawler.click_custom_id(results, rematch)
    await crawler.crawl_screen(session.board or lobby)
    for route in routes.LEAVE, routes.JOIN:
        await crawler.click_route(session.board, route)
    await crawler.time_command("trivia stop")
    for route in routes.MOVE, routes.REPLACE, routes.STOP:
        await crawler.time_command("trivia start")
        assert session.board
        await crawler.click_custom_id(session.board, route(session.game_id))
        await crawler.wait_until_idle()
    await session.start_game(lambda: crawler.click_route(session.board, routes.BEGIN))
    await crawler.time_command("trivia unseat", player=session.users[1])
    assert session.board
    with crawler.use_client(latecomer):
        await crawler.click_custom_id(session.board, routes.TAKE_SEAT(session.game_id))
    await crawler.time_command("trivia move")
    await crawler.time_command("trivia stop")


async def _time_controls_during_duel(crawler: UiCrawler, session: TriviaSession) -> None:
    """Start a duel of the other two players, cancel a queued attack and report a question."""
    moderator, defender, attacker = session.players
    for player in moderator, attacker:
        await _fill_charge(player)
    assert attacker.screen
    assert moderator.screen
    attack = routes.ATTACK(session.game_id, session.players.index(defender))
    await attacker.client.click_unchecked(attacker.screen, attack)
    await crawler.click_route(
        await crawler.click_custom_id(moderator.screen, attack), routes.CANCEL_ATTACK
    )
    question_id = next(iter(load_bundled_questions())).id
    with crawler.use_client(attacker.client):
        await crawler.click_custom_id(
            attacker.screen, routes.REPORT_IN_DUEL(session.game_id, _FIRST_DUEL_ID, question_id)
        )


async def _fill_charge(player: SimulatedPlayer) -> None:
    """Answer correctly until the panel of `player` offers an attack."""
    accuracy, player.accuracy = player.accuracy, 1
    await player.open_panel()
    for _ in range(_MAX_CHARGE_ANSWERS):
        if routes.TARGETS.name in screen_parser.group_components_by_route(player.screen):
            break
        await player.answer_question()
    player.accuracy = accuracy


async def time_daily_quiz(
    crawler: UiCrawler, _session: TriviaSession, _config: BenchmarkConfig
) -> None:
    """Play the daily quiz, and use the controls of its result."""
    screen = await crawler.time_command("daily")
    for index in range(QUESTION_COUNT):
        screen = await crawler.click_route(
            screen, daily_routes.NEXT if index else daily_routes.START
        )
        screen = await crawler.click_route(screen, daily_routes.ANSWER)
    await crawler.crawl_screen(screen)
    assert screen
    await crawler.click_custom_id(screen, daily_routes.OPEN())


async def time_tournament(
    crawler: UiCrawler, session: TriviaSession, config: BenchmarkConfig
) -> None:
    """Create, start and end a night of `config.entrants` players."""
    assert session.channel.guild
    await crawler.click_route(
        await crawler.time_command("tournament create"), tournament_routes.CREATE
    )
    card = await crawler.wait_for_post(tournament_routes.JOIN)
    entrants = [
        session.discord.add_user(f"Entrant {index}", session.channel.guild)
        for index in range(config.entrants - 2)
    ]
    join = screen_parser.group_components_by_route(card)[tournament_routes.JOIN.name][0]
    for entrant in session.users[1], *entrants:
        with crawler.use_client(entrant):
            await crawler.click_custom_id(card, join["custom_id"])
    await crawler.crawl_screen(card)
    for command in "tournament manage", "tournament list":
        await crawler.crawl_screen(await crawler.time_command(command))
    game_id = int(join["custom_id"].split(":")[1])
    await crawler.click_custom_id(card, tournament_routes.LEAVE(game_id))
    await crawler.click_custom_id(card, join["custom_id"])
    await crawler.click_custom_id(card, tournament_routes.START(game_id, True, True))
    standings = await crawler.wait_for_post(tournament_routes.FIND_TABLE)
    await crawler.wait_until_idle()
    await crawler.crawl_screen(standings)
    await crawler.click_custom_id(standings, tournament_routes.STANDINGS_PAGE(game_id, 0))
    await crawler.crawl_screen(
        await crawler.click_custom_id(standings, tournament_routes.STANDINGS(game_id))
    )
    await crawler.click_custom_id(card, tournament_routes.END(game_id, True, True))
    await crawler.wait_until_idle()
