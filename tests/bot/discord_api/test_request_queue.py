from bot.discord_api.rate_limiter import Priority
from bot.discord_api.request_queue import RequestQueue, current_guild_id
from tests.bot.discord_api.test_rate_limiter import InstantClock


async def send_requests(queue, guild_id, count):
    with current_guild_id.set(guild_id):
        for index in range(count):
            with await queue.admit_request(Priority.NOTIFICATION, (guild_id, index)):
                pass


async def test_guild_at_its_limit_leaves_a_third_of_the_rate_to_others():
    queue = RequestQueue(clock := InstantClock(), 48)
    await send_requests(queue, 1, 33)
    assert clock.now() == 1001
    await send_requests(queue, 1, 31)
    await send_requests(queue, 2, 16)
    assert clock.now() == 1001
    await send_requests(queue, 2, 1)
    assert clock.now() == 1002
