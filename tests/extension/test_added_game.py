"""A game that consists of two packages gets every shared feature through its adapter."""

import json
from dataclasses import replace

import pytest

from bot.games.adapter import GameAdapter
from bot.games.presentation import LeaderboardOption, LeaderboardPage, ProfileSection
from bot.ui.components import build_button
from cogs.help import routes as help_routes
from cogs.help.screens import render_welcome_screen
from cogs.help.topics import collect_topics
from cogs.profiles import routes
from tests.harness.database_helpers import dump_tables, find_tables_containing

LONG_SLOGAN = "Onward to the zeppelin"
SHORT_SLOGAN = "Quokka"
STALE_TEXT = "out of date"


@pytest.fixture
async def players(server):
    """The winner and the loser of one finished game."""
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    await ada.run_slash_command("slogan", text=LONG_SLOGAN)
    await bo.run_slash_command("slogan", text=SHORT_SLOGAN)
    await server.advance_time(1)
    return ada, bo


@pytest.fixture
def streak_adapter(server):
    """A fourth game: unrated, with a profile section and leaderboards from its own data."""
    slogans = server.bot.game_service.adapters["slogans"]

    class StreakAdapter(type(slogans)):
        rules = replace(slogans.rules, name="streaks")
        title = "Streaks"
        help_topic = replace(slogans.help_topic, heading="Streaks", button_label="Learn Streaks")
        records_results = is_rated = False
        has_own_leaderboards = True

        async def load_profile_section(self, viewer, user_id, history):
            return ProfileSection(["Streak: 7"], [build_button("Share", "streaks.share")])

        async def list_leaderboards(self, viewer):
            return [LeaderboardOption("today", "Today"), LeaderboardOption("season:1", "Spring")]

        async def load_leaderboard_page(self, viewer, key, page):
            return LeaderboardPage([f"{key} page {page}"] if page < 2 else [], has_more=page == 0)

    server.bot.game_service.register_adapter(adapter := StreakAdapter())
    return adapter


async def test_help_lists_added_game_last_without_practice_button(server):
    ada = server.add_member("Ada")
    contents = await ada.run_slash_command("help")
    assert contents.labels[:2] == ["Singularity", "Countdown"]
    assert contents.labels[-2:] == ["Slogans", "How to host"]
    page = await ada.click_button("Slogans")
    assert "The longest slogan wins." in page.text
    assert page.labels == ["All topics"]
    await ada.click_button("All topics")
    first_page_text = (await ada.click_button("How to host")).text
    assert "`/slogan` starts a game" in first_page_text + (await ada.click_button("▶")).text


async def test_welcome_names_added_game_and_its_command(server):
    text = str(render_welcome_screen(server.bot.game_service.adapters).components)
    assert "Write a longer slogan than your rival." in text
    assert "`/trivia start`, `/countdown create`, " in text
    assert ", or `/slogan`" in text


async def test_help_pages_with_four_games_stay_short(server, streak_adapter):
    ada = server.add_member("Ada")
    screen = await ada.run_slash_command("help")
    assert {"Singularity", "Countdown", "Slogans", "Streaks"} <= set(screen.labels)
    texts = [screen.text]
    texts.append((await ada.click_button("How to host")).text)
    while "▶" in screen.labels:
        texts.append((await ada.click_button("▶")).text)
    assert len(texts) == 1 + len(collect_topics(server.bot.game_service.adapters)["hosting"].pages)
    assert max(map(len, texts)) < 450


async def test_finished_game_is_rated_and_shown_in_profile(players):
    ada, _bo = players
    profile = await ada.run_slash_command("profile")
    assert "Slogans rating: **" in profile.text
    assert f"Letters written: {len(LONG_SLOGAN)}" in profile.text
    assert f"{len(LONG_SLOGAN)} letters · **+" in profile.text
    leaderboard = await ada.run_slash_command("leaderboard")
    assert "Slogans leaderboard" in leaderboard.text
    assert "🥇 Ada" in leaderboard.text
    assert "🥈 Bo" in leaderboard.text


async def test_counters_accumulate_across_games(server, players):
    for player in players:
        await player.run_slash_command("slogan", text="Hi")
    await server.advance_time(1)
    profile = await players[0].run_slash_command("profile")
    assert f"Letters written: {len(LONG_SLOGAN) + 2}" in profile.text


async def test_unrated_game_records_history_but_no_rating(server):
    server.bot.game_service.adapters["slogans"].is_rated = False
    ada = server.add_member("Ada")
    for player in (ada, server.add_member("Bo")):
        await player.run_slash_command("slogan", text=SHORT_SLOGAN)
    await server.advance_time(1)
    profile = await ada.run_slash_command("profile")
    assert f"{len(SHORT_SLOGAN)} letters · <t:" in profile.text
    assert "rating" not in profile.text
    assert "Leaderboard" not in profile.labels
    assert (await dump_tables(server)).keys() & {"player_histories", "ratings"} == {
        "player_histories"
    }
    assert "Slogans" not in (await ada.run_slash_command("leaderboard")).labels


async def test_export_contains_only_own_text(players):
    ada, _bo = players
    await ada.run_slash_command("privacy")
    (content,) = (await ada.click_button("Send me my data")).files.values()
    seats = json.loads(content)["seats"]
    assert [(seat["kind"], seat["written"]) for seat in seats] == [
        ("slogans", []),
        ("slogans", [LONG_SLOGAN]),
    ]
    assert SHORT_SLOGAN.encode() not in content


async def test_erasure_removes_only_own_text_and_id(server, players):
    ada, bo = players
    assert await find_tables_containing(server, LONG_SLOGAN)
    await ada.run_slash_command("privacy")
    await ada.click_button("Delete my data")
    await ada.click_button("Delete for good")
    await server.advance_time(5)
    assert not await find_tables_containing(server, LONG_SLOGAN, ada.id)
    assert await find_tables_containing(server, SHORT_SLOGAN)
    assert await find_tables_containing(server, bo.id)


async def test_game_is_deleted_after_its_own_retention_period(server, players):
    assert "Slogans after 3 days" in (await players[0].run_slash_command("privacy")).text
    await server.advance_time(days=2.9)
    assert await find_tables_containing(server, SHORT_SLOGAN)
    await server.advance_time(days=1.1)
    assert not await find_tables_containing(server, SHORT_SLOGAN)


async def test_own_profile_section_is_shown_without_recorded_result(server, streak_adapter):
    ada = server.add_member("Ada")
    profile = await ada.run_slash_command("profile")
    assert profile.text == f"## <@{ada.id}>\nStreak: 7"
    assert {"Leaderboard", "Share", "Singularity", "Countdown", "Slogans"} <= set(profile.labels)


async def test_own_leaderboards_can_be_selected_and_paged(server, streak_adapter):
    ada = server.add_member("Ada")
    await ada.run_slash_command("leaderboard")
    screen = await ada.click_button("Streaks")
    assert "today page 0" in screen.text
    assert "This month" not in screen.labels
    assert "season:1 page 0" in (await ada.select_option("Spring")).text
    assert "season:1 page 1" in (await ada.click_button("▶")).text
    assert "▶" not in screen.labels
    for page in (-1, 2, 2**62):
        await ada.send_raw_interaction(routes.GAME_LEADERBOARD("streaks", page, "today"), on=screen)
        assert "today page 0" in screen.text


async def test_rated_game_offers_own_leaderboards_beside_ratings(server, streak_adapter):
    streak_adapter.is_rated = True
    ada = server.add_member("Ada")
    await ada.run_slash_command("leaderboard")
    assert "Nobody is here yet." in (await ada.click_button("Streaks")).text
    assert "today page 0" in (await ada.select_option("Today")).text
    assert "Nobody is here yet." in (await ada.click_button("All time")).text


async def test_custom_id_with_unknown_game_or_key_is_rejected(server, streak_adapter):
    ada = server.add_member("Ada")
    screen = await ada.run_slash_command("leaderboard")
    for custom_id in (
        help_routes.HELP("chess"),
        routes.PROFILE(ada.id, "chess"),
        routes.LEADERBOARD("chess", False, 0),
        routes.GAME_LEADERBOARD("streaks", 0, "season:2"),
    ):
        assert STALE_TEXT in (await ada.send_raw_interaction(custom_id, on=screen.copy())).text


async def test_second_adapter_for_one_game_is_rejected(server):
    game_service = server.bot.game_service
    with pytest.raises(ValueError, match="already registered for 'slogans'"):
        game_service.register_adapter(type(game_service.adapters["slogans"])())


def test_adapter_cannot_omit_privacy_hooks():
    hooks = {"retention_days", "export_player_data", "build_erasure_command"}
    assert hooks <= GameAdapter.__abstractmethods__
