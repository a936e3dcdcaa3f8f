"""Tests of the harness, especially that it fails when it should."""

import pytest

from benchmarks.fake_discord import openapi
from tests.harness.message_wrappers import ScreenText
from tests.harness.network_guard import is_loopback_host
from tests.harness.sample_bot import ROUND_SECONDS, SampleBot


@pytest.fixture(autouse=True)
def _sample_bot(monkeypatch):
    monkeypatch.setattr("tests.harness.simulated_guild.SingularityBot", SampleBot)


async def test_ephemeral_reply_is_visible_only_to_its_user(server):
    ada = server.add_member("Ada")
    quiz = await server.moderator.run_slash_command("quiz")
    reply = await ada.click_button("Answer")
    assert (reply.text, reply.ephemeral) == ("Got answer:1 []", True)
    assert ada.list_messages() == [quiz, reply]
    assert server.moderator.list_messages() == [quiz]


async def test_message_reflects_edits_and_copy_keeps_old_buttons(server):
    mod = server.moderator
    quiz = await mod.run_slash_command("quiz")
    old = quiz.copy()
    await server.advance_time(ROUND_SECONDS - 1)
    assert "Round 1" in quiz.text
    await server.advance_time(1)
    assert "Round 2" in quiz.text
    await mod.click_button("Answer", on=old)
    await mod.click_button("Answer", on=quiz)
    assert server.bot.answers == ["answer:1", "answer:2"]


async def test_advance_until_stops_at_condition_or_times_out(server):
    mod, start = server.moderator, server.now
    quiz = await mod.run_slash_command("quiz")
    with pytest.raises(AssertionError, match="within 10 s"):
        await server.advance_until(lambda: mod.find_message("Round 2"), within=10)
    assert await server.advance_until(lambda: mod.find_message("Round 2")) == quiz
    assert server.now - start == pytest.approx(ROUND_SECONDS)


async def test_selects_and_modals_accept_labels(server):
    mod = server.moderator
    await mod.run_slash_command("quiz")
    assert (await mod.select_option("Blue")).text == "Got color ['B']"
    role = server.add_role("Hosts")
    assert (await mod.select_option(role)).text == f"Got role:1 ['{role.id}']"
    assert (await mod.click_button("Rename")).title == "Your name"
    assert (await mod.submit_modal({"Size": "Large"})).text == "Nobody ['l']"


async def test_interactions_work_in_threads_and_dms(server):
    mod = server.moderator
    await mod.run_slash_command("quiz")
    await mod.click_button("Arena")
    (arena,) = server.threads
    assert mod.find_message("Come", arena).pinged_user_ids == {mod.id}
    assert mod.list_messages(arena)[-1].files["teal.png"].startswith(b"\x89PNG")
    for channel in (arena, mod.dm):
        await mod.click_button("Answer", on=mod.find_message_with_button("Answer", channel))
    assert server.bot.answers == ["answer:7", "answer:8"]
    assert server.add_member("Ada").find_message("Round 8") is None


async def test_users_and_guilds_have_separate_locales(server):
    ada = server.add_guild("Elsewhere", locale="tr").add_member("Ada", locale="de")
    assert (await ada.run_slash_command("locales")).text == "de tr"
    assert (await server.add_member(ada).run_slash_command("locales")).text == "de en-US"


async def test_restart_routes_old_messages_to_new_bot(server):
    await server.moderator.run_slash_command("quiz")
    first, start = server.bot, server.now
    await server.restart_bot(downtime_seconds=600)
    await server.moderator.click_button("Answer")
    assert (first.answers, server.bot.answers) == ([], ["answer:1"])
    assert server.now - start == pytest.approx(600, abs=1)


async def test_injected_failure_reaches_bot(server):
    server.inject_failure("POST", "/interactions/*")
    assert (
        await server.moderator.run_slash_command("say", text="Hello")
    ).text == "I could not say it"


async def test_button_lookup_ignores_partial_words(server):
    await server.moderator.run_slash_command("quiz")
    assert server.moderator.find_message_with_button("A") is None


async def test_unanswered_interaction_fails_test(server):
    await server.moderator.run_slash_command("quiz")
    with pytest.raises(AssertionError, match="did not answer"):
        await server.moderator.click_button("Ignore")


async def test_logged_error_fails_test_unless_expected(server):
    with pytest.raises(AssertionError, match="Sample error"):
        await server.moderator.run_slash_command("fail")
    with server.expect_error("Sample error"):
        await server.moderator.run_slash_command("fail")
    with (
        pytest.raises(AssertionError, match="no error mentioned"),
        server.expect_error("Sample error"),
    ):
        await server.moderator.run_slash_command("quiz")


async def test_oversized_message_fails_test_even_if_bot_handles_error(server):
    with pytest.raises(AssertionError, match="2000 or fewer"):
        await server.moderator.run_slash_command("say", text="x" * 2001)
    openapi.violations.clear()  # The oversized body was intentional.


async def test_autocomplete_over_25_choices_fails_test(server):
    assert len(await server.moderator.request_autocomplete("say", "text", "25")) == 25
    with pytest.raises(AssertionError, match="choices has length 26"):
        await server.moderator.request_autocomplete("say", "text", "26")
    openapi.violations.clear()  # The 26th choice was intentional.


def test_is_loopback_host_accepts_only_loopback():
    assert all(map(is_loopback_host, ["127.0.0.1", "::1", "localhost", b"localhost"]))
    assert not any(
        map(is_loopback_host, ["example.invalid", "192.0.2.1", "localhost.example.invalid"])
    )


@pytest.mark.parametrize(
    ("fragment", "expected"),
    [("14 days", True), ("4 days", False), ("turn 1", False), ("turn 12", True), ("200 q", False)],
)
def test_screen_text_matches_whole_numbers_only(fragment, expected):
    assert (fragment in ScreenText("14 days, turn 12, 1,200 questions")) is expected
