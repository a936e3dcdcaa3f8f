import io
import re
from io import BytesIO

from openpyxl import load_workbook
from PIL import Image
from simcord.components import walk_components

from bot.database.connection import DatabaseUnavailableError
from bot.games.player_stats import PlayerHistory, PlayerResult, PlayerStats, SuccessCount
from bot.ratings.result_writer import ResultWriter
from bot.ui.components import MAX_TEXT_LENGTH
from cogs.profiles import routes
from cogs.trivia.routes import REVIEW
from cogs.trivia.screens.review import build_review_entry, render_review_screen
from engine.countdown.model.commands import HandOver, RecordActivity
from engine.countdown.model.settings import NamedDescription
from engine.trivia.model.question import (
    MAX_OPTION_LENGTH,
    MAX_QUESTION_LENGTH,
    Difficulty,
    QuestionText,
)
from engine.trivia.simulation import generate_question
from tests.harness.database_helpers import create_countdown_game, dump_tables, insert_rated_player
from tests.harness.trivia_driver import play_game, start_trivia_game


async def play_rated_game(server, winner, loser):
    driver = await start_trivia_game(server, winner, loser)
    for correct in (False, True, True):
        await driver.answer_question(loser, correct)
    await driver.play_to_end(winner)
    return driver


def parse_rating(profile):
    return int(re.search(r"rating: \*\*(\d+)", profile.text)[1])


async def test_game_result_appears_in_profiles_and_both_leaderboards(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    await play_rated_game(server, ada, bo)

    own_profile, other_profile = (
        await ada.run_slash_command("profile"),
        await ada.run_slash_command("profile", player=bo),
    )
    assert own_profile.ephemeral
    assert parse_rating(own_profile) > 1000 > parse_rating(other_profile)
    assert "Answers: **100%** of 7" in own_profile.text
    assert "Duels won: **1** of 1" in own_profile.text
    assert "Answers: **40%** of 5" in other_profile.text
    assert "Number 2 here" in other_profile.text
    assert f"**+{parse_rating(own_profile) - 1000}**" in own_profile.text
    assert Image.open(io.BytesIO(own_profile.files["rating.png"])).format == "PNG"
    assert "My missed questions" in own_profile.labels
    assert "My missed questions" not in other_profile.labels

    board = await bo.run_slash_command("leaderboard")
    assert f"🥇 Ada · **{parse_rating(own_profile)}** · 1 game\n🥈 Bo" in board.text
    assert "You are number **2**" in board.text
    assert "🥇 Ada" in (await bo.click_button("This month")).text
    assert "Nobody is here" in (await bo.click_button("Countdown")).text
    other_guild = server.add_guild("Elsewhere")
    assert (
        "has not finished" in (await other_guild.add_member(ada).run_slash_command("profile")).text
    )


async def test_monthly_leaderboard_resets_and_keeps_past_months(server):
    ada, bo, cy = map(server.add_member, ("Ada", "Bo", "Cy"))
    await play_rated_game(server, ada, bo)
    await server.advance_time(days=32)
    await ada.run_slash_command("leaderboard")
    assert "Nobody is here" in (await ada.click_button("This month")).text

    await play_rated_game(server, bo, cy)
    await ada.run_slash_command("leaderboard")
    month = await ada.click_button("This month")
    assert re.search(r"🥇 Bo · \S+ · 1 game\n🥈 Cy", month.text)
    assert re.search(r"Bo · \S+ · 2 games", (await ada.click_button("All time")).text)
    (past_month,) = month.selects[0].options
    assert re.search(r"🥇 Ada · \S+ · 1 game 👈\n🥈 Bo", (await ada.select_option(past_month)).text)


async def test_result_is_recorded_once_despite_failure_and_restarts(server, monkeypatch):
    ada, bo, original_method = (
        server.add_member("Ada"),
        server.add_member("Bo"),
        ResultWriter.write_result,
    )

    async def fail_before_commit(*arguments):
        await original_method(*arguments)
        raise DatabaseUnavailableError

    with monkeypatch.context() as patch:
        patch.setattr(ResultWriter, "write_result", fail_before_commit)
        await play_rated_game(server, ada, bo)
        assert "has not finished" in (await ada.run_slash_command("profile")).text
    for _restart in range(2):
        await server.restart_bot()
        profile = await ada.run_slash_command("profile")
        assert "1 rated game" in profile.text
        assert "Games: 1 " in profile.text


async def test_win_against_computer_is_recorded_but_unrated(server):
    ada = server.add_member("Ada")
    await play_game(server, ada, computers=["easy"])
    profile = await ada.run_slash_command("profile")
    assert "No Singularity rating yet" in profile.text
    assert "Computer duels won" in profile.text
    assert "ratings" not in await dump_tables(server)


async def test_profile_shows_suggestion_accuracy(server):
    ada, bo, cy = map(server.add_member, ("Ada", "Bo", "Cy"))
    driver = await start_trivia_game(server, ada, bo, cy)
    await driver.play_duel(ada, bo)
    await driver.attack_player(ada, cy)
    await driver.ready_players(ada, cy)
    for correct in (True, False):
        await driver.suggest_answer(bo, correct)
        await driver.play_round(ada)
    await driver.play_to_end(ada)
    assert "Suggestions: **50%** of 2" in (await bo.run_slash_command("profile")).text


async def test_countdown_rating_excludes_autoplayed_seat(server):
    ada, bo, cy = map(server.add_member, ("Ada", "Bo", "Cy"))
    projects = {ada: "Alpha", bo: "Beta", cy: "Gamma"}
    game = await create_countdown_game(
        server,
        server.moderator,
        projects,
        ratio=(0, 1),
        turn_seconds=120,
        attribute_count=1,
        doomsday=NamedDescription(name="Doom"),
    )
    await server.run_coroutine(server.bot.game_service.apply_command(game, HandOver(seat=3)))

    def mark_players_active(transaction):
        transaction.state.board.doomsday.seconds = 57 + transaction.state.board.turn
        for seat in (1, 2):
            transaction.apply_command(RecordActivity(seat=seat))

    while not game.state.is_over:
        await server.run_coroutine(
            server.bot.game_service.run_transaction(game, mark_players_active)
        )
        await server.advance_time(120)
    await server.advance_time(1)

    profile = await ada.run_slash_command("profile")
    assert "Countdown rating" in profile.text
    assert "**.com** · won 0 of 1" in profile.text
    assert "not rated" in (await cy.run_slash_command("profile")).text
    assert (await ada.run_slash_command("leaderboard")).text.count("🥇") == 2


async def test_leaderboard_paginates_ties_and_finds_own_rank(server):
    ada = server.add_member("Ada")
    for number in range(24):
        await insert_rated_player(server, number + 1, f"*{number:*>31}", 2000 - number // 4)
    await insert_rated_player(server, ada.id, "Ada", 900)

    board = await ada.run_slash_command("leaderboard")
    assert "You are number **25**, with **900**" in board.text
    assert board.text.count("🥇") == 4
    await ada.click_button("▶")
    assert re.findall(r"`(\d+)`", board.text) == ["9"] * 2 + ["13"] * 4 + ["17"] * 4
    await ada.click_button("Find me")
    assert "`25` Ada · **900** · 3 games 👈" in board.text
    assert "▶" not in board.labels
    for page in (-1, 99, 2**63 - 1):
        response = await ada.send_raw_interaction(
            routes.LEADERBOARD("trivia", False, page), on=board
        )
        assert "🥇" in response.text


async def test_large_history_fits_and_paginates_categories(server):
    ada, history = server.add_member("Ada"), PlayerHistory()
    statistics = PlayerStats(
        games=SuccessCount(1, 1),
        answers=SuccessCount(10**6, 10**7),
        categories={f"{number:_>200}": SuccessCount(number, 200) for number in range(150)},
    )
    for game in range(1, 60):
        history = history.with_game(
            game, server.now, PlayerResult(stats=statistics), (1000, 1000 - 30 * game)
        )
    await insert_rated_player(server, ada.id, "_" * 32, -770, history)
    await ada.run_slash_command("profile")
    categories = await ada.click_button("Categories")
    assert "Page 1 of 7" in [button.label for button in categories.buttons]
    await ada.click_button("▶")
    assert "rating.png" in (await ada.click_button("Back")).files


async def test_review_shows_own_missed_questions_ephemerally(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await start_trivia_game(server, ada, bo)
    missed = []
    for _question in range(5):
        missed.append(
            driver.state.pool.get_question(driver.state.get_seat(1).presented[0]).original
        )
        await server.advance_time(3)
        await driver.answer_question(bo, correct=False)
    early = await bo.send_raw_interaction(REVIEW(driver.id), on=driver.board)
    assert "once the game is over" in early.text
    finale = await driver.play_to_end(ada)

    review = await bo.click_button("My missed questions", on=finale)
    assert review.ephemeral
    assert "You missed 7 questions" in review.text
    for question_text in missed:
        correct, wrong, *_others = question_text.options
        assert (
            f"**{question_text.text}**\n✅ {correct}\n❌ You said: {wrong}"
            in review.text.replace("\\", "")
        )
    assert (await bo.click_button("▶")).text.count("✅") == 2
    assert "missed nothing" in (await ada.click_button("My missed questions", on=finale)).text
    assert (
        "did not play"
        in (await server.moderator.click_button("My missed questions", on=finale)).text
    )


def test_review_pages_fit_maximum_length_questions():
    question_text = QuestionText(
        text="*" * MAX_QUESTION_LENGTH, options=("_" * MAX_OPTION_LENGTH,) * 4
    )
    question = generate_question("long", Difficulty.HARD).model_copy(
        update={"wordings": {"en": question_text}, "category": "~" * 200}
    )
    missed = [build_review_entry(question, 1, "en")] * 7
    page_texts = []
    for page in range(4):
        parts = walk_components(render_review_screen(1, missed, page).components)
        page_texts.append("".join(part.get("content", "") for part in parts))
    assert max(map(len, page_texts)) <= MAX_TEXT_LENGTH
    assert "".join(page_texts).count("✅") == 7


async def test_rating_leaderboard_can_be_shared_by_anyone_and_exported_by_host(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    await play_rated_game(server, ada, bo)
    assert "Export" not in (await bo.run_slash_command("leaderboard")).labels
    post = await bo.click_button("Share")
    assert not post.ephemeral
    assert re.search(r"🥇 Ada · \S+ · 1 game\n🥈 Bo · \S+ · 1 game$", post.text)
    await server.moderator.run_slash_command("leaderboard")
    await server.moderator.click_button("This month")
    (content,) = (await server.moderator.click_button("Export")).files.values()
    _headings, *rows = load_workbook(BytesIO(content)).active.values
    assert [row[:3] for row in rows] == [(1, "Ada", str(ada.id)), (2, "Bo", str(bo.id))]
