"""No-shows, shared arenas and questions, and tables whose threads or games fail."""

import json

from sqlalchemy import update

from bot.database.tables.games import games
from bot.database.tables.ratings import ratings
from cogs.tournament.question_supply import RoundQuestionSupply
from engine.tournament.model.commands import ReportTable
from engine.tournament.model.state import EndReason, Phase
from engine.trivia.model.compact_question import QuestionBatch
from engine.trivia.model.question import Difficulty
from tests.cogs.privacy.test_erasure import erase_user_data, export_user_data
from tests.cogs.tournament.driver import (
    add_members,
    announce_night,
    list_question_ids,
    load_result_rows,
    start_night,
)
from tests.harness.database_helpers import (
    execute_write,
    find_tables_containing,
    insert_rated_player,
)


async def test_latecomer_replaces_no_show_who_then_gets_no_points(server):
    ada, bo, no_show, latecomer = add_members(server, 4)
    night = await start_night(server, ada, bo, no_show, rounds=1)
    (table,) = night.list_tables()
    for user in (ada, bo):
        await table.open_panel(user)
    assert "Starts when everyone is here" in table.panels[ada].text
    assert "Take a seat" not in table.board.labels
    assert "may come free" in (await night.join_night(latecomer)).text
    await server.advance_time(45)
    assert "Reach 5 charge" in table.panels[ada].text
    link = await night.join_night(latecomer)
    assert link.buttons[0].url.endswith(f"/{table.board.id}")
    assert "Press **Join** on the [standings]" in (await table.open_panel(no_show)).text
    await night.answer_in_order([latecomer, ada, bo])
    await night.wait_for_time_limit()
    rows = await load_result_rows(server)
    assert [row.user_id for row in rows] == [latecomer.id, ada.id, bo.id]


async def test_latecomer_cannot_take_seat_in_final(server):
    ada, bo, cy, latecomer = add_members(server, 4)
    night = await start_night(server, ada, bo, cy)
    await night.play_round([ada, bo, cy])
    await night.wait_for_round(2)
    await cy.click_button("Leave", on=night.standings)
    assert "no seat is free" in (await night.join_night(latecomer)).text
    assert "The final" in (await ada.click_button("My table", on=night.standings)).text
    assert (
        f"**3.** {cy.name} · 6 pts"
        in (await ada.click_button("Full standings", on=night.standings)).text
    )


async def test_champion_with_fewer_points_is_first_with_crown_and_explanation(server):
    players = add_members(server, 9)
    night = await start_night(server, *players)

    async def report_table(index, seats):
        finishers = tuple((seat, 0) for seat in seats)
        report = ReportTable(
            round_number=night.state.round_number, table_index=index, finishers=finishers
        )
        await server.run_coroutine(server.bot.game_service.apply_command(night.night, report))
        game_id = night.state.tables[index].game_id
        await server.run_coroutine(server.bot.game_service.delete_games([game_id]))

    for index, table in enumerate(night.state.tables):
        await report_table(index, table.seats)
    await night.wait_for_round(2)
    final_seats = night.state.tables[0].seats
    await report_table(0, [final_seats[-1], *final_seats[:-1]])
    champion = players[final_seats[-1]]
    status = await champion.click_button("My table", on=night.standings)
    assert "Your table has finished" in status.text
    await report_table(1, night.state.tables[1].seats)
    results = await server.advance_until(lambda: champion.find_message("Tournament results"))
    _heading, first, second, *_others, note = results.text.splitlines()
    assert first == f"**1.** {champion.name} · 16 pts (6+10) 👑"
    assert second.endswith("18 pts (10+8)")
    assert "The final's winner is champion" in note


async def test_first_round_separates_highest_rated_players(server):
    players = add_members(server, 24)
    for index, user in enumerate(players):
        await insert_rated_player(server, user.id, user.name, 1000)
        await execute_write(
            server, update(ratings).where(ratings.c.user_id == user.id).values(mu=10 + index)
        )
    night = await start_night(server, *players)
    assert [sum(map(players.index, table.users)) for table in night.list_tables()] == [92] * 3


async def test_duels_of_two_tables_share_arena_threads(server):
    night = await start_night(server, *add_members(server, 10))
    await night.open_panels()
    thread_ids, arena_ids = {thread.id for thread in server.threads}, []
    for table in night.list_tables():
        await table.attack_player(*table.users[:2])
        await server.advance_time(1)
        arena_ids.append(table.get_arena_message(table.users[0]).channel_id)
    assert len(set(arena_ids)) == 2
    assert all("Arena" in server.get_channel(thread_id).name for thread_id in arena_ids)
    assert {thread.id for thread in server.threads} == thread_ids


async def test_restock_keeps_charge_questions_shared(server, monkeypatch):
    monkeypatch.setattr("cogs.tournament.question_supply.CHARGE_QUESTIONS_PER_BATCH", 30)
    night = await start_night(server, *add_members(server, 10))
    await night.open_panels()
    first, second = night.list_tables()
    initial_count = len(list_question_ids(first, "charge"))
    for table in (first, second):
        for _ in range(initial_count - 15):
            await table.answer_question(table.users[0])
    assert len(list_question_ids(first, "charge")) > initial_count
    assert list_question_ids(first, "charge") == list_question_ids(second, "charge")
    assert set(list_question_ids(first, "duel")).isdisjoint(list_question_ids(second, "duel"))


async def test_refused_threads_put_tables_in_channel(server):
    server.inject_failure("POST", "/channels/*/threads", status=400, code=160006, times=None)
    players = add_members(server, 9)
    night = await start_night(server, *players, rounds=1)
    assert [table.game.channel_id for table in night.list_tables()] == [server.channel.id] * 2
    await night.play_round(players)
    assert len(await load_result_rows(server)) == 9


async def test_stalled_thread_delays_start_by_timeout_only(server, monkeypatch):
    create_thread = server.bot.message_sender.create_thread

    async def create_thread_slowly(*arguments, **options):
        await server.bot.clock.sleep(219)
        return await create_thread(*arguments, **options)

    monkeypatch.setattr(server.bot.message_sender, "create_thread", create_thread_slowly)
    started_at, players = server.now, add_members(server, 2)
    night = await start_night(server, *players)
    assert server.now - started_at < 15
    assert night.state.tables[0].channel_id == server.channel.id
    await night.play_round(players)
    await night.wait_for_round(2)
    assert night.state.tables[0].channel_id == server.threads[0].id


async def test_deleted_thread_moves_table_to_channel_and_is_replaced(server):
    players = add_members(server, 2)
    night = await start_night(server, *players)
    await night.open_panels()
    await server.delete_resource(server.get_channel(night.state.tables[0].channel_id))
    await server.advance_time(5)
    (table,) = night.list_tables()
    assert table.board.channel_id == server.channel.id
    assert players[0].find_message("moved here").pinged_user_ids == {user.id for user in players}
    await night.play_round(players)
    await night.wait_for_round(2)
    assert night.state.tables[0].channel_id != server.channel.id


async def test_corrupt_table_does_not_block_round(server):
    players = add_members(server, 9)
    night = await start_night(server, *players, rounds=1)
    await night.open_panels()
    await night.answer_in_order(players)
    healthy, corrupt = night.list_tables()
    await execute_write(server, update(games).where(games.c.id == corrupt.id).values(state="{"))
    with server.expect_error("damaged"):
        await server.restart_bot()
        await night.load_night()
        await server.advance_until(lambda: night.state.phase is Phase.OVER, within=900)
    assert {row.user_id for row in await load_result_rows(server)} == {
        user.id for user in healthy.users
    }


async def test_results_are_in_profile_and_export_until_erasure(server):
    zen, bo = server.add_member("Zenobia"), server.add_member("Bo")
    night = await start_night(server, zen, bo, rounds=1)
    await night.play_round([zen, bo])
    await zen.run_slash_command("profile")
    profile = await zen.click_button("Tournaments")
    assert "Titles: **1** · Nights: **1** · Points: **10**" in profile.text
    export = json.loads((await export_user_data(zen))["singularity-data.json"])
    assert [row["points"] for row in export["tournament_results"]] == [10]
    (seat,) = [seat for seat in export["seats"] if seat["kind"] == "tournament"]
    assert seat["rounds"] == [{"round": 1, "rank": 1, "points": 10, "score": 1}]
    await erase_user_data(zen)
    await server.advance_time(5)
    assert await find_tables_containing(server, zen.id, zen.name) == set()
    assert zen.name not in night.card.text


async def test_erasure_during_round_lets_night_finish_without_player(server):
    zen, *others = players = [server.add_member("Zenobia"), *add_members(server, 2)]
    night = await start_night(server, *players, rounds=1)
    await night.open_panels()
    await night.answer_in_order(players)
    await erase_user_data(zen)
    await server.advance_until(lambda: night.state.is_over, within=600)
    assert {row.user_id for row in await load_result_rows(server)} == {user.id for user in others}
    assert await find_tables_containing(server, zen.id, zen.name) == set()


async def test_exhausted_question_supply_still_opens_every_table(server, monkeypatch):
    # The first table's duel questions take all that is left of the bank.
    select_questions, bank = server.bot.question_service.select_questions, []

    async def select_from_small_bank(*arguments):
        if not bank:
            counts = dict.fromkeys(Difficulty, 90)
            bank.extend((await select_questions(*arguments[:2], counts, *arguments[3:5])).selected)
        available = [question for question in bank if question.id not in arguments[5]]
        return QuestionBatch(selected=tuple(available[: sum(arguments[2].values())]))

    monkeypatch.setattr(server.bot.question_service, "select_questions", select_from_small_bank)
    night = await start_night(server, *add_members(server, 17))
    first, *others = night.list_tables()
    for table in others:
        assert list_question_ids(table, "charge") == list_question_ids(first, "charge")
        assert set(list_question_ids(table, "duel")) & set(list_question_ids(first, "duel"))


async def select_no_questions(*_arguments):
    return QuestionBatch(selected=())


async def test_first_round_without_questions_calls_night_off_with_cause(server, monkeypatch):
    night = await announce_night(server, *add_members(server, 2))
    monkeypatch.setattr(server.bot.question_service, "select_questions", select_no_questions)
    with server.expect_error():
        await server.moderator.click_button("Start now", on=night.card)
        await server.advance_time(75)
    assert night.state.end_reason is EndReason.ABORTED
    for message in (night.card, night.standings):
        assert "Round 1 could not start: I have too few questions" in message.text
    assert not server.bot.outbox.pending_jobs


async def test_failing_table_ends_night_with_earlier_points_and_stops_others(server, monkeypatch):
    players = add_members(server, 9)
    night = await start_night(server, *players)
    await night.play_round(players)
    select_batch = RoundQuestionSupply.select_batch

    async def fail_after_first_table(supply, table, siblings):
        if siblings:
            raise ValueError("injected failure")
        return await select_batch(supply, table, siblings)

    monkeypatch.setattr(RoundQuestionSupply, "select_batch", fail_after_first_table)
    with server.expect_error("injected failure"):
        await server.advance_time(110)
    assert "Round 2 could not start: an error of mine" in night.standings.text
    rows = await load_result_rows(server)
    assert (len(rows), rows[0].points, rows[0].is_champion) == (9, 10, True)
    assert await server.run_coroutine(server.bot.game_repository.list_active_games()) == []


async def test_round_opens_after_temporary_lack_of_questions(server, monkeypatch):
    night = await announce_night(server, *add_members(server, 2))
    with monkeypatch.context() as patch, server.expect_error():
        patch.setattr(server.bot.question_service, "select_questions", select_no_questions)
        await server.moderator.click_button("Start now", on=night.card)
        await server.advance_time(40)
    await night.wait_for_round(1)
    assert night.state.abort_cause is None


async def test_results_of_128_longest_names_fit_message_limits(server):
    players = [server.add_member(f"{index:03}{'*' * 29}") for index in range(128)]
    night = await start_night(server, *players, rounds=4)
    for round_number in range(1, 5):
        await night.wait_for_round(round_number)
        for index, table in enumerate(night.state.tables):
            finishers = tuple((seat, 0) for seat in table.seats)
            report = ReportTable(round_number=round_number, table_index=index, finishers=finishers)
            await server.run_coroutine(server.bot.game_service.apply_command(night.night, report))
            await server.run_coroutine(server.bot.game_service.delete_games([table.game_id]))
    await server.advance_until(lambda: players[0].find_message("Champion: "))
    await server.advance_time(5)
    *list_messages, _podium = server.moderator.list_messages(server.channel)[-4:]
    assert sum(message.text.count(" pts (") for message in list_messages) == 128
