"""A game in a guild that has hit the shared limit on interaction-token edits."""

import pytest

from bot.discord_api.webhook_budget import Origin, SharedRateLimitError
from cogs.trivia import routes
from tests.harness.trivia_driver import (
    list_route_buttons,
    start_four_player_game,
    start_trivia_game,
)


async def start_rationing(server):
    async def raise_rate_limit():
        raise SharedRateLimitError(0)

    with pytest.raises(SharedRateLimitError):
        await server.bot.rest_client.webhook_budget.call(
            Origin(server.guild.id, server.channel.id), raise_rate_limit
        )


@pytest.mark.parametrize("has_threads", [True, False])
async def test_panel_when_rationed_links_to_an_arena_in_another_channel(server, has_threads):
    if not has_threads:
        await server.deny_permissions(create_public_threads=True)
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    match = await start_trivia_game(server, ada, bo)
    await start_rationing(server)
    await match.attack_player(ada, bo)
    await server.advance_time(3)
    panel = await match.open_panel(bo)
    assert "Ready" in panel.labels
    assert bool(list_route_buttons(panel, routes.ENTER)) is not has_threads


async def test_game_when_rationed_ends_without_follow_ups(server):
    await start_rationing(server)
    match, ada, *_others = await start_four_player_game(server)
    await match.play_to_end(ada)
    assert match.state.is_over
    assert not [
        call for call in server.requests if call.method == "POST" and "/webhooks/" in call.path
    ]
