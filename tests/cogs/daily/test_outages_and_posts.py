"""The daily quiz over restarts and outages, and its daily post."""

from datetime import UTC, datetime

import pytest

from cogs.daily import routes
from tests.cogs.daily.driver import (
    answer_question,
    compute_seconds_until,
    finish_attempt,
    load_attempt,
    play_quiz,
    set_time_zone,
    start_attempt,
)


async def interrupt_bot(server, cause, seconds):
    if cause == "restart":
        await server.restart_bot(downtime_seconds=seconds)
    else:
        await server.run_coroutine(server.bot.on_shard_disconnect(0))
        await server.advance_time(seconds)
        await server.run_coroutine(server.bot.on_shard_resumed(0))
    await server.advance_time(0.1)


async def schedule_post(server, hour_label, channel=None):
    await server.moderator.run_slash_command("daily")
    await server.moderator.click_button("Daily post")
    return await server.moderator.submit_modal(
        {"Channel": [channel or server.channel], "Hour": hour_label}
    )


def list_posts(server):
    return [message for message in server.moderator.list_messages() if not message.ephemeral]


@pytest.mark.parametrize("cause", ["restart", "gateway"])
@pytest.mark.parametrize("outage_seconds", [40, 2 * 86_400])
async def test_outage_during_question_costs_no_answer_or_time(server, ada, cause, outage_seconds):
    screen = await start_attempt(ada)
    await server.advance_time(29)
    await interrupt_bot(server, cause, outage_seconds)
    await server.advance_time(minutes=20)
    assert "no time limit" in (await ada.run_slash_command("daily")).text
    await answer_question(server, ada, screen)
    await ada.click_button("Next question", on=screen)
    await finish_attempt(server, ada, screen, seconds=3)
    assert "✅✅✅✅✅ **5/5** · 15.0" in screen.text


async def test_undelivered_question_does_not_time_out(server, ada):
    screen = await start_attempt(ada)
    attempt = await load_attempt(server, screen)
    await answer_question(server, ada, screen)
    await server.advance_time(minutes=20)
    server.inject_failure("POST", "/interactions/*/callback", status=404, code=10062)
    await ada.click_button("Next question")
    await server.advance_time(60)
    assert len(attempt.state.answers) == 1
    assert "no time limit" in (await ada.run_slash_command("daily")).text


@pytest.mark.parametrize("cause", ["restart", "gateway"])
@pytest.mark.parametrize(
    ("outage_seconds", "missed_days", "expected_streak"),
    [(20, 1, "1 day"), (600, 1, "2 days"), (600, 2, "1 day"), (3 * 86_400, 0, "2 days")],
)
async def test_outage_excuses_only_its_own_days(
    server, ada, cause, outage_seconds, missed_days, expected_streak
):
    await play_quiz(server, ada)
    await server.advance_time(days=1)
    await interrupt_bot(server, cause, outage_seconds)
    await server.advance_time(days=missed_days)
    assert f"Streak: **{expected_streak}**" in (await play_quiz(server, ada)).text


async def test_post_keeps_local_hour_across_daylight_saving(server):
    start = datetime(datetime.fromtimestamp(server.now, UTC).year + 1, 3, 7, 20, tzinfo=UTC)
    await server.restart_bot(downtime_seconds=start.timestamp() - server.now)
    await set_time_zone(server, "America/New_York")
    await schedule_post(server, "09:00")
    utc_hours = set()
    for post_count in range(9):
        await server.advance_time(compute_seconds_until(server, 9, "America/New_York") - 1)
        assert len(list_posts(server)) == post_count
        await server.advance_time(2)
        assert len(list_posts(server)) == post_count + 1
        utc_hours.add(datetime.fromtimestamp(server.now, UTC).hour)
    assert utc_hours == {13, 14}


async def test_post_names_yesterdays_winners_once_despite_restarts(server, ada):
    channel = server.add_channel("quiz")
    assert (
        f"I post the quiz in <#{channel.id}>"
        in (await schedule_post(server, "09:00", channel)).text
    )
    for correct_count, name in enumerate(("Bo", "Cy", "Di", "Eve"), 1):
        await play_quiz(server, server.add_member(name), correct_count=correct_count)
    await server.restart_bot(downtime_seconds=23 * 3600)
    await server.advance_time(1)
    await server.restart_bot()
    await schedule_post(server, "15:00", channel)
    await server.advance_time(hours=6)
    (post,) = list_posts(server)
    assert post.channel_id == channel.id
    assert "of 4 players" in post.text
    assert [line.split(" · ")[0] for line in post.text.splitlines()[-3:]] == [
        "🥇 Eve",
        "🥈 Di",
        "🥉 Cy",
    ]
    assert "Start the quiz" in (await ada.click_button("Play today's quiz", on=post)).labels
    await schedule_post(server, "Do not post")
    await server.advance_time(days=2)
    assert len(list_posts(server)) == 1


async def test_post_setup_needs_moderator_and_writable_channel(server, ada):
    screen = await ada.run_slash_command("daily")
    assert "Daily post" not in screen.labels
    for route in (routes.OPEN_POST_MODAL, routes.SUBMIT_POST_MODAL):
        assert "Only someone with" in (await ada.send_raw_interaction(route(), on=screen)).text
    channel = server.add_channel("quiz")
    await server.deny_permissions(channel, send_messages=True)
    assert "**Send Messages**" in (await schedule_post(server, "09:00", channel)).text
