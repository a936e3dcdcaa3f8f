"""Playing the daily quiz: questions, timers, results, sharing and the shared features."""

import json
from unittest.mock import AsyncMock

import discord
import pytest
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from bot.ui.markdown import escape_markdown
from cogs.daily import routes
from engine.trivia.model.compact_question import CompactQuestion, QuestionBatch
from engine.trivia.model.question import Difficulty, QuestionFilter
from questions.bundled import load_bundled_questions
from questions.factory import with_picture
from tests.cogs.daily.driver import (
    answer_question,
    compute_seconds_until,
    finish_attempt,
    load_attempt,
    play_quiz,
    set_time_zone,
    start_attempt,
)
from tests.harness.database_helpers import dump_tables, find_tables_containing

SECONDS = "\N{NO-BREAK SPACE}s"


async def list_questions(server, screen):
    return (await load_attempt(server, screen)).state.quiz.questions


async def test_quiz_is_shared_by_guild_and_rises_in_difficulty(server, ada):
    ines = server.add_member("Inés", locale="es-ES")
    questions = await list_questions(server, await start_attempt(ada))
    await server.restart_bot()
    screen = await start_attempt(ines)
    assert await list_questions(server, screen) == questions
    assert "".join(question.difficulty[0] for question in questions) == "eemmh"
    assert all(question.languages >= {"en", "es", "tr"} for question in questions)
    assert screen.ephemeral
    assert escape_markdown(questions[0].get_translation("es").text) in screen.text


async def test_quiz_repeats_no_question_on_later_days(server, ada):
    question_ids = set()
    for _day in range(6):
        questions = await list_questions(server, await start_attempt(ada))
        question_ids.update(question.id for question in questions)
        await server.advance_time(days=1)
    assert len(question_ids) == 30


async def test_open_quiz_is_withheld_from_other_games_until_midnight(server, ada):
    quiz_ids = {question.id for question in await list_questions(server, await start_attempt(ada))}

    async def select_all_ids():
        batch = await server.run_coroutine(
            server.bot.question_service.select_questions(
                server.guild.id, QuestionFilter(), dict.fromkeys(Difficulty, 10**5), ["en"], 0
            )
        )
        return {question.id for question in batch.selected}

    assert not quiz_ids & await select_all_ids()
    await server.advance_time(days=1)
    assert quiz_ids <= await select_all_ids()


async def test_answer_shows_correct_option_and_explanation_only_afterwards(server, ada):
    screen = await start_attempt(ada)
    for question in await list_questions(server, screen):
        text = question.get_translation("en")
        assert "💡" not in screen.text
        await answer_question(server, ada, screen, is_correct=False)
        assert f"You said: {escape_markdown(text.options[1])}" in screen.text
        assert f"The answer: **{escape_markdown(text.options[0])}**" in screen.text
        assert (f"💡 {escape_markdown(text.explanation)}" in screen.text) == bool(text.explanation)
        await ada.click_button(screen.buttons[0], on=screen)
    assert "❌❌❌❌❌ **0/5**" in screen.text
    await ada.click_button("Answers")
    assert "Question 2 of 5" in (await ada.click_button("▶")).text
    assert "Reported" in (await ada.click_button("Report")).text


async def test_ranking_orders_by_correct_answers_then_time(server, ada):
    bo, cy, di = (server.add_member(name) for name in ("Bo", "Cy", "Di"))
    await play_quiz(server, ada, correct_count=4, seconds=1)
    await play_quiz(server, bo, seconds=4)
    await play_quiz(server, cy, seconds=2)
    result = await play_quiz(server, di, seconds=4)
    assert "You are number **2** of 4." in result.text
    ranking = await ada.click_button("Leaderboard", on=await ada.run_slash_command("daily"))
    assert ranking.text.splitlines()[2:] == [
        f"🥇 Cy · **5/5** · 10.0{SECONDS}",
        f"🥈 Bo · **5/5** · 20.0{SECONDS}",
        f"🥈 Di · **5/5** · 20.0{SECONDS}",
        f"`4` Ada · **4/5** · 4.0{SECONDS} 👈",
        "You are number **4** of 4.",
    ]


async def test_timeout_redraws_screen_and_rejects_late_answer(server, ada):
    screen = await start_attempt(ada)
    stale_screen = screen.copy()
    await server.advance_time(33)
    assert "Your time ran out." in screen.text
    await answer_question(server, ada, stale_screen)
    await server.advance_time(hours=1)
    await ada.click_button("Next question")
    assert (
        f"⏱️✅✅✅✅ **4/5** · 4.0{SECONDS}"
        in (await finish_attempt(server, ada, screen, seconds=1)).text
    )


async def test_reopening_keeps_timer_and_gives_no_second_try(server, ada):
    introduction = await ada.run_slash_command("daily")
    first = await start_attempt(ada)
    stale_screen = first.copy()
    await server.advance_time(20)
    second = await ada.click_button(routes.START(), on=introduction)
    assert second.text == first.text
    await answer_question(server, ada, second, is_correct=False)
    assert "You said" in (await answer_question(server, ada, stale_screen)).text
    await ada.click_button("Next question", on=second)
    await finish_attempt(server, ada, second)
    await server.restart_bot()
    assert "❌✅✅✅✅" in (await ada.send_raw_interaction(routes.START(), on=first)).text
    assert len((await dump_tables(server))["daily_attempts"]) == 1


async def test_controls_of_other_member_or_open_question_reveal_nothing(server, ada):
    screen = await start_attempt(ada)
    game_id = (await load_attempt(server, screen)).id
    for custom_id in (routes.REVIEW(game_id, 0), routes.SHARE(game_id), routes.REPORT(game_id, 0)):
        assert "out of date" in (await ada.send_raw_interaction(custom_id, on=screen)).text
    for custom_id in (routes.NEXT(game_id, 1), routes.ANSWER(game_id, 0, 4)):
        assert "Question 1 of 5" in (await ada.send_raw_interaction(custom_id, on=screen)).text
    await finish_attempt(server, ada, screen)
    bo = server.add_member("Bo")
    response = await bo.send_raw_interaction(
        routes.REVIEW(game_id, 0), on=await bo.run_slash_command("daily")
    )
    assert "no longer exists" in response.text


async def test_share_posts_result_without_questions_in_guild_language(server, ada):
    ines = server.add_member("**Inés**", locale="es-ES")
    result = await play_quiz(server, ines, correct_count=3, seconds=2)
    post = await ines.click_button("Compartir", on=result)
    assert not post.ephemeral
    title, *lines = post.text.splitlines()
    assert title.startswith(r"**\*\*Inés\*\*** · 📅 Daily quiz")
    assert lines == [f"✅✅✅❌❌ **3/5** · 6.0{SECONDS}", "🔥 Streak: **1 day**"]
    introduction = await ada.click_button("Play today's quiz", on=post)
    assert introduction.ephemeral
    assert "1 person has played." in introduction.text


async def test_share_is_refused_without_write_permission_or_too_often(server, ada):
    result = await play_quiz(server, ada)
    responses = [await ada.click_button("Share", on=result) for _ in range(6)]
    assert [response.ephemeral for response in responses] == [False] * 5 + [True]
    denied = discord.Permissions(send_messages=True).value
    server.simulator.backend.set_overwrite(
        server.channel.id, Overwrite(ada.id, OverwriteType.MEMBER, deny=denied)
    )
    assert "cannot write" in (await ada.click_button("Share", on=result)).text


async def test_share_is_refused_outside_allowed_channels(server, ada):
    result, games_channel = await play_quiz(server, ada), server.add_channel("games")
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, channels=(games_channel.id,))
    )
    reply = await ada.click_button("Share", on=result)
    assert f"results are posted in <#{games_channel.id}>" in reply.text


async def test_streak_grows_daily_and_ends_after_missed_day(server, ada):
    for streak in ("1 day", "2 days", "3 days"):
        assert f"Streak: **{streak}**" in (await play_quiz(server, ada, correct_count=4)).text
        await server.advance_time(days=1)
    await ada.run_slash_command("leaderboard")
    await ada.click_button("Daily quiz")
    assert "🥇 Ada · **4/5**" in (await ada.select_option("Yesterday")).text
    assert "🥇 Ada · 🔥 **3**" in (await ada.select_option("Streaks")).text
    await server.advance_time(days=1)
    assert "Streak" not in (await ada.run_slash_command("daily")).text
    await play_quiz(server, ada)
    profile = await ada.run_slash_command("profile")
    for expected in ("Streak: **1 day**", "Longest streak: 3 days", "(17 of 20)", "**1** of 4"):
        assert expected in profile.text


async def test_day_follows_guild_time_zone(server, ada):
    await set_time_zone(server, "Asia/Tokyo")
    await play_quiz(server, ada)
    await server.advance_time(compute_seconds_until(server, 0, "Asia/Tokyo") - 1)
    assert "Share" in (await ada.run_slash_command("daily")).labels
    await server.advance_time(1)
    assert "Streak: **2 days**" in (await play_quiz(server, ada)).text
    await set_time_zone(server, "America/Los_Angeles")
    assert "Share" in (await ada.run_slash_command("daily")).labels


async def test_attempt_across_midnight_counts_for_its_own_day(server, ada):
    await server.advance_time(compute_seconds_until(server, 0) - 5)
    await start_attempt(ada)
    await server.advance_time(10)
    result = await finish_attempt(server, ada, await ada.run_slash_command("daily"))
    assert "Play today's quiz" in result.labels
    assert "Streak: **2 days**" in (await play_quiz(server, ada)).text


async def test_abandoned_attempt_is_ranked_when_it_expires(server, ada):
    await answer_question(server, ada, await start_attempt(ada))
    await server.advance_time(hours=13)
    await ada.click_button("Leaderboard", on=await ada.run_slash_command("daily"))
    assert "🥇 Ada · **1/5**" in (await ada.select_option("Yesterday")).text


@pytest.mark.parametrize("command", ["trivia start", "countdown create"])
async def test_quiz_does_not_count_toward_game_limit(server, ada, command):
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, games_at_once=1)
    )
    await start_attempt(ada)
    assert "at once" not in (await server.moderator.run_slash_command(command)).text
    await server.moderator.run_slash_command("trivia start", channel=server.add_channel("other"))
    assert "allows 1 game at once" in (await server.moderator.run_slash_command(command)).text


async def test_export_contains_answers_and_streak_but_no_open_question(server, ada):
    screen = await start_attempt(ada)
    questions = await list_questions(server, screen)
    await answer_question(server, ada, screen)
    assert (await ada.run_slash_command("privacy")).text.count("Daily quiz after 3 days") == 1
    (content,) = (await ada.click_button("Send me my data")).files.values()
    data = json.loads(content)
    assert data["daily_players"][0]["streak"] == 1
    (seat,) = data["seats"]
    assert seat["answers"] == [
        {"question": questions[0].id, "pick": 0, "right": True, "seconds": 0}
    ]


async def test_erasure_removes_member_and_keeps_guild_quiz(server, ada):
    bo = server.add_member("Bo")
    questions = await list_questions(server, await start_attempt(ada))
    await ada.run_slash_command("privacy")
    await ada.click_button("Delete my data")
    await ada.click_button("Delete for good")
    await server.advance_time(60)
    assert not await find_tables_containing(server, ada.id, '"Ada"')
    assert await list_questions(server, await start_attempt(bo)) == questions


async def test_retention_deletes_attempts_and_keeps_totals(server, ada):
    await play_quiz(server, ada)
    await server.advance_time(days=4.1)
    assert await find_tables_containing(server, ada.id) == {"daily_players"}
    assert [row.deadline for row in (await dump_tables(server))["games"]] == [None]


@pytest.mark.parametrize("picture", ["https://example.com/owl.png", "owl.png"])
async def test_picture_question_is_never_shown_or_timed_without_picture(
    server, ada, monkeypatch, picture
):
    questions = [with_picture(question, picture) for question in list(load_bundled_questions())[:5]]
    batch = QuestionBatch(selected=tuple(map(CompactQuestion.from_question, questions)))
    monkeypatch.setattr(
        server.bot.question_service, "select_questions", AsyncMock(return_value=batch)
    )
    monkeypatch.setattr(server.bot.rest_client, "load_image", AsyncMock(return_value=b"PNG"))
    if picture == "owl.png":
        introduction = await ada.run_slash_command("daily")
        server.inject_failure("POST", "/interactions/*/callback", status=403, code=50013)
        assert "Attach Files" in (await ada.click_button("Start the quiz")).text
        assert "Start the quiz" in introduction.labels
        await server.advance_time(60)
    screen = await ada.send_raw_interaction(routes.START(), on=await ada.run_slash_command("daily"))
    assert "Question 1 of 5" in screen.text
    assert "owl.png" in str(screen.stored.components)
    assert "✅" in (await answer_question(server, ada, screen)).text
    assert "owl.png" in str(screen.stored.components)
