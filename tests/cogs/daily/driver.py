"""Plays the daily quiz through the real bot."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from cogs.daily import routes
from engine.daily.quiz import QUESTION_COUNT


async def load_attempt(server, screen):
    """Return the attempt that the first button of `screen` belongs to."""
    game_id = int(screen.buttons[0].custom_id.split(":")[1])
    return await server.run_coroutine(server.bot.game_service.cache.get_or_load(game_id))


async def start_attempt(user):
    """Start the user's attempt, and return the message that shows its first question."""
    return await user.click_button(routes.START(), on=await user.run_slash_command("daily"))


async def answer_question(server, user, screen, *, is_correct=True):
    """Answer the question on `screen`."""
    attempt = await load_attempt(server, screen)
    index = int(screen.buttons[0].custom_id.split(":")[2])
    option = attempt.state.compute_option_order(index).index(0 if is_correct else 1)
    return await user.click_button(routes.ANSWER(attempt.id, index, option), on=screen)


async def finish_attempt(server, user, screen, *, correct_count=QUESTION_COUNT, seconds=0):
    """Answer the open question and all later ones in `seconds` each, and return the result."""
    for index in range(len((await load_attempt(server, screen)).state.answers), QUESTION_COUNT):
        if seconds:
            await server.advance_time(seconds)
        await answer_question(server, user, screen, is_correct=index < correct_count)
        await user.click_button(screen.buttons[0], on=screen)
    return screen


async def play_quiz(server, user, **options):
    """Play today's quiz with the `options` of `finish_attempt`, and return the result."""
    return await finish_attempt(server, user, await start_attempt(user), **options)


def compute_seconds_until(server, hour, time_zone="UTC"):
    """Return the seconds until the next `hour` o'clock in `time_zone`."""
    now = datetime.fromtimestamp(server.now, ZoneInfo(time_zone))
    target = datetime.combine(now.date(), time(hour), now.tzinfo)
    return (target if target > now else target + timedelta(days=1)).timestamp() - server.now


async def set_time_zone(server, time_zone):
    """Set the guild's time zone."""
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, time_zone=time_zone)
    )
