from bot.monitoring.metrics import Metrics
from bot.repositories.games import Participant
from tests.integration.sample_game import DISTANT_FUTURE_SECONDS, BallotCog, BallotState, Hurry


async def test_overdue_turns_and_messages_are_counted_until_processed(server):
    bot = server.bot
    metrics = Metrics(bot)
    metrics.register_listeners()
    get_sample = metrics.registry.get_sample_value

    def get_overdue_counts():
        return (
            get_sample("singularity_overdue_turns", {"kind": "ballot"}),
            get_sample("singularity_undelivered_messages", {"kind": "errand"}),
        )

    state = BallotState(
        seed=0, seconds=DISTANT_FUTURE_SECONDS, ends=server.now + DISTANT_FUTURE_SECONDS
    )
    location = {"guild_id": server.guild.id, "channel_id": server.channel.id, "language": "en"}
    game = await server.run_coroutine(
        bot.game_service.create_game(
            BallotCog(bot).adapter, state, creator=Participant(1, "Ann", "en"), **location
        )
    )
    await server.run_coroutine(bot.on_shard_disconnect(0))
    server.inject_failure("POST", "/channels/*/messages", status=503, times=None)
    await server.run_coroutine(bot.game_service.apply_command(game, Hurry()))
    await server.advance_time(10)
    assert get_overdue_counts() == (1, 1)

    server.clear_failures()
    await server.run_coroutine(bot.on_shard_connect(0))
    await server.advance_until(lambda: get_overdue_counts() == (0, 0))
    assert game.state.turn == 2
