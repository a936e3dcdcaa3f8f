from bot.question_bank import reports
from tests.bot.question_bank.factories import (
    generate_quiz_csv,
    get_availability,
    import_pack,
    sample_questions,
)

ART_FILTER = {"categories": ("Art",), "alone": True}


async def report_question(server, question, user_id):
    await server.run_coroutine(
        server.bot.question_service.report_question(server.guild.id, question, user_id)
    )


async def test_host_reviews_reports_and_retires_question_for_guild(server):
    host = server.moderator
    assert "no open reports" in (await host.run_slash_command("questions reports")).text
    all_questions = (await sample_questions(server, **ART_FILTER)).selected
    valid_question, faulty_question = [
        question for question in all_questions if question.original.options[0].isalpha()
    ][:2]
    for question, user_id in (
        (valid_question, 1),
        (faulty_question, 1),
        (faulty_question, 2),
        (faulty_question, 2),
    ):
        await report_question(server, question, user_id)

    screen = await host.run_slash_command("questions reports")
    assert "2 players reported" in screen.text
    assert f"✅ {faulty_question.original.options[0]}" in screen.text
    stale = screen.copy()
    assert f"✅ {valid_question.original.options[0]}" in (await host.click_button("▶")).text
    await host.click_button("◀")
    assert "1 player reported" in (await host.click_button("Retire")).text
    assert "already been dealt with" in (await host.click_button("Keep it", on=stale)).text
    assert "no open reports" in (await host.click_button("Keep it")).text

    await server.restart_bot()
    await report_question(server, faulty_question, 3)
    assert "no open reports" in (await host.run_slash_command("questions reports")).text
    sampled = (await sample_questions(server, **ART_FILTER)).selected
    assert (faulty_question in sampled, valid_question in sampled) == (False, True)
    assert (await get_availability(server, **ART_FILTER)).question_count == len(all_questions) - 1
    assert (
        faulty_question
        in (await sample_questions(server.add_guild("Elsewhere"), **ART_FILTER)).selected
    )

    assert (
        f"✅ {faulty_question.original.options[0]}" in (await host.click_button("See retired")).text
    )
    assert "no retired questions" in (await host.click_button("Bring back")).text
    assert faulty_question in (await sample_questions(server, **ART_FILTER)).selected


async def test_pack_question_can_be_retired_only_by_host(server):
    filter_options = {"packs": ((await import_pack(server, "Quiz", generate_quiz_csv(5))).id,)}
    question = (await sample_questions(server, **filter_options)).selected[0]
    await report_question(server, question, 1)
    ada = server.add_member("Ada")
    forged = await ada.send_raw_interaction(
        f"questions.retire:0:{question.id}", on=await ada.run_slash_command("terms")
    )
    assert "Ask a moderator" in forged.text

    await server.moderator.run_slash_command("questions reports")
    await server.moderator.click_button("Retire")
    assert (await get_availability(server, **filter_options)).question_count == 4
    assert question not in (await sample_questions(server, **filter_options)).selected


async def test_open_reports_per_player_are_capped(server, monkeypatch):
    monkeypatch.setattr(reports, "MAX_OPEN_REPORTS", 2)
    for question in (await sample_questions(server, **ART_FILTER)).selected[:4]:
        await report_question(server, question, 1)
    screen = await server.moderator.run_slash_command("questions reports")
    assert "Page 1 of 2" in [button.label for button in screen.buttons]


async def test_terms_credit_every_source_with_license(server):
    terms = await server.add_member("Ada").run_slash_command("terms")
    for expected in (
        "model-written",
        "https://opentdb.com",
        "OpenTriviaQA",
        "https://creativecommons.org/licenses/by-sa/4.0/",
    ):
        assert expected in terms.text
