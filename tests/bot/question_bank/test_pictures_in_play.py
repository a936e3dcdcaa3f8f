import re

import pytest
from simcord.components import walk_components

from bot.backup.operations import create_backup, restore_backup
from bot.repositories.deletion import DataDeleter
from engine.trivia.model.state import DuelPhase
from questions.files import parse_questions
from tests.bot.question_bank.factories import build_question_csv, generate_quiz_rows, import_pack
from tests.harness.database_helpers import dump_tables
from tests.harness.trivia_driver import open_lobby
from tests.questions.files.picture_builders import build_flag_workbook, get_center_color

FLAG_COUNT = 12


async def start_pack_game(server, data, names=("Ada", "Bo")):
    await import_pack(server, "Flags", data)
    users = [server.add_member(name) for name in names]
    driver = await open_lobby(server, *users)
    await server.moderator.select_option("Flags", on=driver.board)
    await server.moderator.click_button("Use only these questions", on=driver.board)
    await driver.start_game()
    return driver, *users


def list_image_urls(message):
    return [
        item["media"]["url"]
        for component in walk_components(message.stored.components)
        for item in component.get("items", ())
    ]


def assert_shows_picture(message, driver, presented):
    """Check that the only image of `message` is the flag of the `presented` question."""
    answer = driver.state.pool.get_question(presented[0]).original.options[0]
    [(name, data)] = message.files.items()
    assert f"Country {get_center_color(data)[0]}" == answer
    assert re.fullmatch(r"[0-9a-f]{32}\.png", name)
    assert len(list_image_urls(message)) == 1


def get_presented(driver, user):
    return driver.state.get_seat(driver.get_seat_number(user)).presented


async def count_pictures_after_cleanup(server):
    await server.advance_time(1)
    for _ in range(2):
        await server.run_coroutine(DataDeleter(server.bot.database).delete_unreferenced_data())
    return len((await dump_tables(server)).get("question_pictures", ()))


async def test_picture_and_explanation_show_wherever_the_question_does(server):
    driver, ada, bo, cy = await start_pack_game(
        server, build_flag_workbook(FLAG_COUNT), ("Ada", "Bo", "Cy")
    )
    assert_shows_picture(driver.panels[ada], driver, missed := get_presented(driver, ada))
    assert "Red level" not in driver.panels[ada].text
    explanation = driver.state.pool.get_question(missed[0]).original.explanation
    panel = await driver.answer_question(ada, correct=False)
    assert explanation in panel.text
    assert_shows_picture(panel, driver, get_presented(driver, ada))
    await ada.click_button("Report last", on=panel)
    assert_shows_picture(
        await server.moderator.run_slash_command("questions reports"), driver, missed
    )

    await driver.play_duel(ada, cy)
    await driver.attack_player(ada, bo)
    await driver.ready_players(ada, bo)
    presented, arena = driver.find_duel(ada).presented, driver.get_arena_message(ada)
    for message in (arena, driver.duel_panels[ada], await driver.suggest_answer(cy)):
        assert_shows_picture(message, driver, presented)
        assert "Red level" not in message.text
    await driver.commit_answer(ada)
    reveal = await driver.commit_answer(bo, correct=False)
    assert driver.find_duel(ada).phase is DuelPhase.REVEAL
    assert_shows_picture(reveal, driver, presented)
    assert driver.state.pool.get_question(presented[0]).original.explanation in reveal.text
    assert "Reported" in (await bo.click_button("Report", on=reveal)).text

    results = await driver.play_to_end(ada)
    review = await ada.click_button("My missed questions", on=results)
    assert_shows_picture(review, driver, missed)
    assert explanation in review.text
    assert "Reported" in (await ada.click_button("Report", on=review)).text
    review = await ada.click_button("All my questions", on=review)
    assert (len(review.files), review.labels.count("Report")) == (2, 2)
    assert "You played" in (await ada.click_button("▶", on=review)).text


async def test_game_keeps_pictures_of_a_deleted_pack_until_it_is_deleted(server):
    host, workbook = server.moderator, build_flag_workbook(FLAG_COUNT)
    driver, ada, _bo = await start_pack_game(server, workbook)
    preview = await host.run_slash_command("questions import", file=("Copy.xlsx", workbook))
    assert "12 have a picture" in preview.text
    assert [get_center_color(data) for data in preview.files.values()] == [(0, 0, 0)]
    assert await count_pictures_after_cleanup(server) == FLAG_COUNT
    await host.click_button("Cancel", on=preview)
    [export] = (await host.run_slash_command("questions export", pack="Flags")).files.values()
    assert parse_questions(export, "").questions == parse_questions(workbook, "").questions

    await host.run_slash_command("questions delete", pack="Flags")
    await host.click_button("Delete pack")
    assert await count_pictures_after_cleanup(server) == FLAG_COUNT
    await server.restart_bot()
    assert_shows_picture(await driver.answer_question(ada), driver, get_presented(driver, ada))

    await host.run_slash_command("trivia stop")
    await server.advance_time(5)
    await server.run_coroutine(server.bot.game_service.delete_games([driver.id]))
    assert await count_pictures_after_cleanup(server) == 0


async def test_restored_backup_keeps_pictures(server, tmp_path):
    driver, ada, _bo = await start_pack_game(server, build_flag_workbook(FLAG_COUNT))
    await server.simulator.close_bot()
    await create_backup(server.settings.database_url, tmp_path / "backup.jsonl.gz")
    await restore_backup(server.settings.database_url, tmp_path / "backup.jsonl.gz", overwrite=True)
    await server.restart_bot()
    assert_shows_picture(await driver.answer_question(ada), driver, get_presented(driver, ada))


async def test_linked_picture_is_passed_to_discord(server):
    link = "https://example.org/flag.png"
    rows = [[*row, link] for row in generate_quiz_rows(6)]
    driver, ada, _bo = await start_pack_game(server, build_question_csv(rows, ["Image Link"]))
    assert (list_image_urls(driver.panels[ada]), driver.panels[ada].files) == ([link], {})


async def test_operator_file_keeps_its_pictures(server, tmp_path):
    (path := tmp_path / "flags.xlsx").write_bytes(build_flag_workbook(3))
    await server.restart_bot(question_files=(path,))
    assert await count_pictures_after_cleanup(server) == 3
    await server.restart_bot(question_files=())
    assert await count_pictures_after_cleanup(server) == 0


@pytest.mark.parametrize("code", [400001, 50013])
async def test_refused_upload_pauses_the_game_instead_of_dealing(server, code):
    driver, ada, _bo = await start_pack_game(server, build_flag_workbook(FLAG_COUNT))
    server.inject_failure("POST", "/interactions/*/callback", status=403, code=code)
    assert "Attach Files" in (await driver.answer_question(ada)).text
    await server.advance_time(1)
    assert driver.state.paused
    assert not [button for button in driver.panels[ada].labels if "Country" in button]
    assert_shows_picture(await driver.open_panel(ada), driver, get_presented(driver, ada))
    assert (driver.state.paused, driver.get_charge(ada)) == (None, 1)


async def test_refused_upload_in_a_duel_costs_no_question(server):
    driver, ada, bo = await start_pack_game(server, build_flag_workbook(FLAG_COUNT))
    await driver.attack_player(ada, bo)
    await driver.ready_players(ada, bo)
    await driver.commit_answer(ada)
    await driver.commit_answer(bo)
    await server.advance_time(1)
    server.inject_failure("PATCH", "/webhooks/*", status=403, code=400001, times=None)
    await server.advance_time(120)
    assert driver.state.paused
    assert driver.find_duel(ada).rounds_played == 1


async def test_refused_upload_in_a_preview_shows_a_notice(server):
    server.inject_failure("PATCH", "/webhooks/*", status=403, code=400001)
    preview = await server.moderator.run_slash_command(
        "questions import", file=("Flags.xlsx", build_flag_workbook(2))
    )
    assert "cannot show the picture" in preview.text
    assert "Save pack" in preview.labels
