"""What a restart does with many trivia games, and with games paused for lack of access."""

from bot.repositories.games import GameRepository
from tests.harness.trivia_driver import open_lobby, start_game_paused_for_permissions


async def restart_with_guild_events(server):
    """Restart the bot and dispatch each guild's `guild_available`, which SimCord omits."""

    async def dispatch_events():
        for guild in server.bot.guilds:
            server.bot.dispatch("guild_available", guild)

    await server.restart_bot()
    await server.run_coroutine(dispatch_events())


async def test_restart_with_many_guilds_loads_two_games_at_a_time(server, monkeypatch):
    for index in range(8):
        guild = server.add_guild(f"Guild {index}")
        await open_lobby(guild, guild.add_member(f"Player {index}"))
    load_game, loading_ids, loaded_ids, peak_count = GameRepository.load_game, set(), set(), 0

    async def count_concurrent_loads(repository, game_id):
        nonlocal peak_count
        loading_ids.add(game_id)
        peak_count = max(peak_count, len(loading_ids))
        await server.bot.clock.sleep(0.5)
        stored = await load_game(repository, game_id)
        loading_ids.remove(game_id)
        loaded_ids.add(game_id)
        return stored

    monkeypatch.setattr(GameRepository, "load_game", count_concurrent_loads)
    await restart_with_guild_events(server)
    await server.advance_time(5)

    assert len(loaded_ids) == 8
    assert peak_count == 2


async def test_game_paused_for_permissions_resumes_if_they_return_during_downtime(server):
    driver, _ada, _bo = await start_game_paused_for_permissions(server)
    assert "Send Messages" in driver.board.text

    await server.simulator.close_bot()
    server.clear_failures()
    await server.deny_permissions()
    await restart_with_guild_events(server)
    await server.advance_time(5)

    assert "Send Messages" not in driver.board.text
