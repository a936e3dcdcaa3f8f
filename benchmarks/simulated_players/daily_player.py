"""A member who plays the daily quiz."""

import asyncio
import random
from contextlib import suppress

from benchmarks.fake_discord import Channel, InvalidUserActionError, UserClient
from benchmarks.simulated_players import screen_parser
from cogs.daily import routes

_PLAY_ROUTES = (routes.START, routes.ANSWER, routes.NEXT, routes.RESULT)


async def play_daily_quiz(
    client: UserClient, channel: Channel, rng: random.Random, answer_seconds: float
) -> None:
    """Answer at random until the result is shown. After an unanswered click, run `/daily` again.

    Clicks are `answer_seconds` apart, on average.
    """
    screen = None
    while routes.SHARE.name not in (components := screen_parser.group_components_by_route(screen)):
        buttons = [button for route in _PLAY_ROUTES for button in components.get(route.name, ())]
        with suppress(InvalidUserActionError):
            if screen and buttons:
                response = await client.click_unchecked(screen, rng.choice(buttons)["custom_id"])
            else:
                response = await client.run_slash_command(channel, "daily")
            screen = response.message if response.has_message else None
        await asyncio.sleep(rng.uniform(0, 2 * answer_seconds))
