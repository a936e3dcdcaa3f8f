from io import BytesIO

from openpyxl import load_workbook

from cogs.questions.report_notices import NOTICE_DELAY_SECONDS
from tests.bot.question_bank.factories import (
    build_question_csv,
    generate_quiz_csv,
    generate_quiz_rows,
    get_availability,
    import_pack,
    sample_questions,
)

TYPO, FIXED = "Which plannet is red?", "Which planet is red?"
HEADINGS = ["Language", "Translates"]


def build_translated_csv(text=TYPO, wrong="Venus", translation="¿Qué planeta es rojo?"):
    rows = [
        [text, "Mars", wrong, "Saturn", "Earth", "en"],
        [translation, "Marte", "Venus", "Saturno", "Tierra", "es", TYPO],
    ]
    return build_question_csv(rows, HEADINGS)


async def preview_replacement(server, data, pack="Quiz"):
    return await server.moderator.run_slash_command(
        "questions replace", pack=pack, file=("quiz", data)
    )


async def replace_pack(server, data):
    await preview_replacement(server, data)
    return await server.moderator.click_button("Replace pack")


async def report_first_question(server, pack, name="Ada", locale="en-US"):
    question = (await sample_questions(server, packs=(pack.id,))).selected[0]
    player = server.add_member(name, locale=locale)
    await player.send_raw_interaction(
        f"questions.report:{question.id}", on=await player.run_slash_command("terms")
    )
    return question, player


async def retire_first_question(server, pack, **options):
    await report_first_question(server, pack, **options)
    await server.moderator.run_slash_command("questions reports")
    await server.moderator.click_button("Retire")


async def test_typo_fix_keeps_translations_in_an_export_and_in_the_own_file(server):
    pack = await import_pack(server, "Quiz", build_translated_csv())
    [export] = (
        await server.moderator.run_slash_command("questions export", pack="Quiz")
    ).files.values()
    workbook = load_workbook(BytesIO(export))
    workbook.active["A2"] = "Which planet looks red?"
    workbook.save(edited := BytesIO())
    for data, text in (
        (build_translated_csv(FIXED), FIXED),
        (edited.getvalue(), "Which planet looks red?"),
    ):
        await replace_pack(server, data)
        [question] = (await sample_questions(server, packs=(pack.id,), alone=True)).selected
        assert (question.original.text, question.get_translation("es").options[0]) == (
            text,
            "Marte",
        )
    preview = await preview_replacement(server, generate_quiz_csv(2))
    assert "1 translation fewer" in preview.text


async def test_replacement_keeps_the_pack_language(server):
    pack = await import_pack(server, "Quiz", generate_quiz_csv(2), language="tr")
    await replace_pack(server, generate_quiz_csv(3))
    availability = await get_availability(server, ["tr"], packs=(pack.id,))
    assert availability.counts_by_language == {"tr": 3}


async def test_old_preview_neither_overwrites_nor_revives_a_pack(server):
    host = server.moderator
    await import_pack(server, "Quiz", generate_quiz_csv(2))
    first = await preview_replacement(server, generate_quiz_csv(3))
    second = await preview_replacement(server, generate_quiz_csv(4))
    await host.click_button("Replace pack", on=first)
    assert "nothing was saved" in (await host.click_button("Replace pack", on=second)).text
    assert "3 questions" in (await host.run_slash_command("questions list")).text

    third = await preview_replacement(server, generate_quiz_csv(5))
    await host.run_slash_command("questions delete", pack="Quiz")
    await host.click_button("Delete pack")
    await server.restart_bot()
    assert "nothing was saved" in (await host.click_button("Replace pack", on=third)).text
    assert "no packs yet" in (await host.run_slash_command("questions list")).text


async def test_only_a_corrected_question_returns_from_retirement(server):
    pack = await import_pack(server, "Quiz", build_translated_csv())
    for index, changes in enumerate(
        [{"translation": "¿Cuál es rojo?"}, {"wrong": "Pluto"}, {"text": FIXED}]
    ):
        await retire_first_question(server, pack, name=f"Player {index}", locale="es-ES")
        if not index:
            assert "still retired" in (await replace_pack(server, build_translated_csv())).text
            assert (await get_availability(server, packs=(pack.id,))).question_count == 0
        assert "back in play" in (await replace_pack(server, build_translated_csv(**changes))).text
        assert (await get_availability(server, packs=(pack.id,))).question_count == 1
    await server.moderator.run_slash_command("questions reports")
    assert "no retired" in (await server.moderator.click_button("See retired")).text


async def test_report_shows_current_text_and_translation_and_goes_with_its_pack(server):
    host = server.moderator
    pack = await import_pack(server, "Quiz", build_translated_csv())
    question, player = await report_first_question(server, pack, locale="es-ES")
    await replace_pack(server, build_translated_csv(FIXED, "Pluto"))
    text = (await host.run_slash_command("questions reports")).text
    for expected in ("Reported in Spanish", "¿Qué planeta es rojo?", FIXED, "Pluto"):
        assert expected in text

    await host.run_slash_command("questions delete", pack="Quiz")
    await host.click_button("Delete pack")
    await player.send_raw_interaction(
        f"questions.report:{question.id}", on=await player.run_slash_command("terms")
    )
    assert "no open reports" in (await host.run_slash_command("questions reports")).text
    await server.advance_time(NOTICE_DELAY_SECONDS + 1)
    assert not host.find_message("Hosts:")


async def test_hosts_get_one_notice_that_only_they_can_open(server):
    pack = await import_pack(server, "Quiz", build_translated_csv())
    await report_first_question(server, pack)
    _, player = await report_first_question(server, pack, "Bo")
    await server.restart_bot()
    await server.advance_time(NOTICE_DELAY_SECONDS + 1)
    [notice] = [message for message in player.list_messages() if not message.ephemeral]
    assert notice.text == "🚩 Hosts: players reported 1 question."
    assert "Ask a moderator" in (await player.click_button("See reports", on=notice)).text
    assert TYPO in (await server.moderator.click_button("See reports", on=notice)).text


async def test_question_of_two_packs_counts_once_and_stays_retired_while_one_has_it(server):
    rows = generate_quiz_rows(6)
    packs = [
        await import_pack(server, name, build_question_csv(pack_rows))
        for name, pack_rows in (("Quiz", rows[:4]), ("Other", rows[2:]), ("Small", rows[2:4]))
    ]
    pack_ids = tuple(pack.id for pack in packs)
    assert (await get_availability(server, packs=pack_ids)).question_count == 6
    await retire_first_question(server, packs[2])
    assert (await get_availability(server, packs=pack_ids)).question_count == 5
    await server.moderator.run_slash_command("questions delete", pack="Small")
    await server.moderator.click_button("Delete pack")
    assert (await get_availability(server, packs=pack_ids)).question_count == 5


async def test_overlap_with_a_pack_of_two_languages_is_subtracted_by_language(server):
    rows = [[*row, "es" if index % 2 else "en"] for index, row in enumerate(generate_quiz_rows(7))]
    packs = [
        await import_pack(server, name, build_question_csv(pack_rows, ["Language"]))
        for name, pack_rows in (("Quiz", rows[:4]), ("Other", rows[1:]))
    ]
    summary = await get_availability(server, ("en", "es"), packs=tuple(pack.id for pack in packs))
    assert summary.counts_by_language == {"en": 4, "es": 3}


async def test_question_of_a_pack_and_the_bank_counts_once(server):
    bank = list(server.bot.question_service.bank.index)
    category = bank[0].category
    shared = next(item for item in bank if item.category == category and len(item.languages) > 1)
    unselected = next(item for item in bank if item.category != category)
    rows = [[item.original.text, *item.original.options] for item in (shared, unselected)]
    packs = [
        await import_pack(server, name, build_question_csv(rows + generate_quiz_rows(3)))
        for name in ("Quiz", "Copy")
    ]
    selection = {"categories": (category,), "packs": tuple(pack.id for pack in packs)}
    before = await get_availability(server, ("en", "es"), categories=(category,))
    after = await get_availability(server, ("en", "es"), **selection)
    assert after.question_count == before.question_count + 4
    # The pack's copy is dealt, and it has no translation.
    assert after.counts_by_language["es"] == before.counts_by_language["es"] - 1
    assert (await get_availability(server, packs=(packs[0].id,))).question_count == 5

    service = server.bot.question_service
    await server.run_coroutine(service.report_question(server.guild.id, shared, 1))
    await server.run_coroutine(service.reports.retire_question(server.guild.id, shared.id))
    assert (await get_availability(server, **selection)).question_count == after.question_count - 1


async def test_preview_says_when_a_pack_cannot_be_played_alone(server):
    for data, expected in (
        (build_question_csv([["Sky is blue.", "True"], ["Ice is hot.", "False"]]), "4 options"),
        (generate_quiz_csv(1), "at least 2 questions"),
        (generate_quiz_csv(2), None),
    ):
        preview = await server.moderator.run_slash_command("questions import", file=("a.csv", data))
        assert ("played alone" in preview.text) == bool(expected)
        assert not expected or expected in preview.text


async def test_edited_export_keeps_order_explanation_and_row_language(server):
    rows = [
        ["Which are trees?", "All of the above", "Oak", "Elm", "Ash", "en", "All three are."],
        ["¿Cuál es rojo?", "Marte", "Venus", "Saturno", "Tierra", "es"],
    ]
    pack = await import_pack(server, "Quiz", build_question_csv(rows, ["Language", "Explanation"]))
    [export] = (
        await server.moderator.run_slash_command("questions export", pack="Quiz")
    ).files.values()
    workbook = load_workbook(BytesIO(export))
    workbook.active["B2"], workbook.active["C2"] = "Oak", "All of the above"
    workbook.active.append(rows[1][:5])
    workbook.save(edited := BytesIO())
    preview = await server.moderator.run_slash_command(
        "questions replace", pack="Quiz", file=("quiz.xlsx", edited.getvalue()), language="tr"
    )
    assert "repeats row 3" in preview.text
    await server.moderator.click_button("Replace pack")
    questions = (await sample_questions(server, packs=(pack.id,), alone=True)).selected
    trees, planet = sorted(questions, key=lambda question: question.language)
    assert (trees.language, planet.language) == ("en", "es")
    assert trees.original.options[trees.order[-1]] == "All of the above"
    assert (trees.original.options[0], trees.original.explanation) == ("Oak", "All three are.")
