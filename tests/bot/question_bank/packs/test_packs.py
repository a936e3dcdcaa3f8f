import io

import pytest
from openpyxl import load_workbook
from sqlalchemy import func, select

from bot.database.tables.questions import pack_questions, uploads
from bot.i18n.translation import use_language
from bot.question_bank.packs import editor
from bot.question_bank.packs.uploads import DRAFT_TTL_SECONDS
from cogs.questions import commands
from cogs.questions.attribution import format_question_attribution
from engine.trivia.model.compact_question import CompactQuestion
from questions.bundled import load_bundled_questions
from tests.bot.question_bank.factories import (
    build_question_csv,
    collect_texts,
    generate_quiz_csv,
    generate_quiz_rows,
    get_availability,
    import_pack,
    sample_questions,
)


async def list_packs(server):
    return await server.run_coroutine(
        server.bot.question_service.list_playable_packs(server.guild.id)
    )


async def count_stored_rows(server):
    async def count_rows():
        async with server.bot.database.open_connection() as connection:
            tables = uploads, pack_questions
            return [
                await connection.scalar(select(func.count()).select_from(table)) for table in tables
            ]

    return await server.run_coroutine(count_rows())


async def test_pack_is_saved_only_on_confirmation_even_after_restart(server):
    rows = [*generate_quiz_rows(30), ["No answer here", "", "X", "Y", "Z"]]
    preview = await server.moderator.run_slash_command(
        "questions import", file=("Pub_quiz.csv", build_question_csv(rows))
    )
    assert preview.ephemeral
    for expected in (
        "Pub quiz",
        "30 questions",
        "✅\xa0Right 0",
        "Row 32: The right answer is missing",
    ):
        assert expected in preview.text
    assert await list_packs(server) == []

    await server.restart_bot()
    stale = preview.copy()
    assert "Saved Pub quiz" in (await server.moderator.click_button("Save pack")).text
    for label in "Save pack", "Cancel":
        assert "Saved Pub quiz" in (await server.moderator.click_button(label, on=stale)).text
    [pack] = await list_packs(server)
    assert (pack.name, pack.question_count) == ("Pub quiz", 30)

    sampled = await sample_questions(server, packs=(pack.id,))
    assert collect_texts(sampled.selected) == {row[0] for row in rows[:30]}
    assert len(sampled.fallback) >= 570
    assert (await sample_questions(server, packs=(pack.id,), alone=True)).fallback == ()


async def test_canceled_and_expired_previews_leave_no_rows(server):
    host = server.moderator
    stale = (
        await host.run_slash_command("questions import", file=("a.csv", generate_quiz_csv(3)))
    ).copy()
    assert "Nothing was saved" in (await host.click_button("Cancel")).text
    assert await count_stored_rows(server) == [0, 0]
    assert "expired" in (await host.click_button("Save pack", on=stale)).text

    preview = await host.run_slash_command("questions import", file=("a.csv", generate_quiz_csv(3)))
    await server.advance_time(DRAFT_TTL_SECONDS)
    assert await count_stored_rows(server) == [0, 0]
    assert "expired" in (await host.click_button("Save pack", on=preview)).text


async def test_preview_attaches_long_issue_list_and_escapes_markup(server):
    rows = [["*" * 480 + " @everyone?", *(mark * 150 for mark in "_~|`")]]
    rows += [[f"Q{n}", "A", "B", "C", "D", "_" * 90, "_" * 90] for n in range(3)]
    rows += [[f"Broken {n}", "", "X"] for n in range(40)]
    data = build_question_csv(rows, ["Difficulty", "Language"])
    preview = await server.moderator.run_slash_command(
        "questions import", file=("a.csv", data), name="<@1> **"
    )
    assert r"\<\@1\> \*\*" in preview.text
    assert "Left out (40)" in preview.text
    report = preview.files["problems.txt"].decode()
    assert all(f"Row {row}: " in report for row in range(3, 46))


async def test_unusable_file_shows_cause_and_offers_template(server):
    host = server.moderator
    rejection = await host.run_slash_command(
        "questions import", file=("a.csv", b"one,two\nthree,four\n")
    )
    assert "No header row was found" in rejection.text
    assert await count_stored_rows(server) == [0, 0]

    [(filename, template)] = (await host.click_button("Get a template")).files.items()
    assert (await host.run_slash_command("questions template")).files == {filename: template}
    preview = await host.run_slash_command("questions import", file=(filename, template))
    assert "2 questions" in preview.text
    assert "Spanish (1)" in preview.text


async def test_export_uses_text_cells_and_round_trips_through_replace(server):
    host = server.moderator
    rows = [["=1+1", "007", "+2", "@x", "-3"], *generate_quiz_rows(20)]
    pack = await import_pack(server, "Çay saati", build_question_csv(rows))
    before = (await sample_questions(server, packs=(pack.id,))).selected
    assert await host.request_autocomplete("questions export", "pack", "SAAT") == {
        pack.name: pack.name
    }

    [(filename, workbook)] = (
        await host.run_slash_command("questions export", pack="çay saati")
    ).files.items()
    assert filename == "cay-saati.xlsx"
    cells = list(load_workbook(io.BytesIO(workbook)).active.iter_rows(min_row=2, max_col=5))
    assert [[cell.value for cell in row] for row in cells] == rows
    assert {cell.data_type for cell in cells[0]} == {"s"}

    await host.run_slash_command("questions replace", pack=pack.name, file=(filename, workbook))
    await host.click_button("Replace pack")
    after = (await sample_questions(server, packs=(pack.id,))).selected
    assert {question.id: question for question in after} == {q.id: q for q in before}
    assert await count_stored_rows(server) == [1, 21]


async def test_replace_needs_confirmation_and_stale_delete_is_rejected(server):
    host = server.moderator
    pack = await import_pack(server, "Quiz", generate_quiz_csv(5, "old"))
    assert (
        "already a pack"
        in (await host.run_slash_command("questions import", file=("QUIZ.csv", b""))).text
    )
    stale_confirmation = await host.run_slash_command("questions delete", pack="Quiz")

    preview = await host.run_slash_command(
        "questions replace", pack="Quiz", file=("b.csv", generate_quiz_csv(7, "new"))
    )
    assert "holds now (5 questions)" in preview.text
    assert (await get_availability(server, packs=(pack.id,))).question_count == 5
    await host.click_button("Replace pack")
    assert "has changed" in (await host.click_button("Delete pack", on=stale_confirmation)).text
    assert (await get_availability(server, packs=(pack.id,))).question_count == 7

    assert "7 questions" in (await host.run_slash_command("questions list")).text
    await host.select_option("Quiz")
    await host.click_button("Delete")
    assert "no packs yet" in (await host.click_button("Delete pack")).text
    assert await count_stored_rows(server) == [0, 0]
    assert (await sample_questions(server, packs=(pack.id,))).selected == ()


async def test_pack_is_accessible_only_to_hosts_of_its_guild(server):
    pack = await import_pack(server, "Ours", generate_quiz_csv(5))
    member = server.add_member("Ada")
    for command, options in {
        "import": {"file": ("a.csv", generate_quiz_csv(1))},
        "replace": {"pack": "Ours", "file": ("a.csv", generate_quiz_csv(1))},
        "export": {"pack": "Ours"},
        "delete": {"pack": "Ours"},
        "list": {},
        "template": {},
        "reports": {},
    }.items():
        rejection = await member.run_slash_command(f"questions {command}", **options)
        assert "Ask a moderator" in rejection.text
    assert await member.request_autocomplete("questions export", "pack") == {}

    other_guild = server.add_guild("Elsewhere")
    other_list = await other_guild.moderator.run_slash_command("questions list")
    assert "no packs yet" in other_list.text
    for route in "export", "delete", "ask_delete":
        custom_id = f"questions.{route}:{pack.upload_id}"
        assert (
            "not here"
            in (await other_guild.moderator.send_raw_interaction(custom_id, on=other_list)).text
        )
        assert (
            "Ask a moderator" in (await member.send_raw_interaction(custom_id, on=rejection)).text
        )
    assert (await sample_questions(other_guild, packs=(pack.id,))).selected == ()
    assert await list_packs(server) == [pack]


@pytest.mark.parametrize(
    ("module", "limit_name", "value", "expected"),
    [
        (editor, "MAX_PACKS", 0, "can keep 0 packs"),
        (editor, "MAX_QUESTIONS", 4, "can hold 4 questions"),
        (commands, "MAX_FILE_BYTES", 10, "The file is larger than"),
    ],
)
async def test_import_over_limit_names_limit(
    server, monkeypatch, module, limit_name, value, expected
):
    monkeypatch.setattr(module, limit_name, value)
    rejection = await server.moderator.run_slash_command(
        "questions import", file=("a.csv", generate_quiz_csv(5))
    )
    assert expected in rejection.text
    assert await count_stored_rows(server) == [0, 0]


async def test_large_pack_is_exhausted_before_questions_repeat(server):
    pack = await import_pack(server, "Large", generate_quiz_csv(1900))
    used_ids = set()
    for game in range(3):
        sampled = await sample_questions(server, packs=(pack.id,), seed=game)
        ids = {question.id for question in sampled.selected}
        assert (len(ids), sampled.fallback, ids & used_ids) == (600, (), set())
        used_ids |= ids

        async def record_game(question_ids=ids):
            async with server.bot.database.begin_transaction() as connection:
                answers = [(key, None) for key in question_ids]
                await server.bot.question_service.record_answers(
                    connection, server.guild.id, answers
                )

        await server.run_coroutine(record_game())


async def test_small_pack_is_fully_sampled_with_large_mixed_pack(server):
    true_false = [[f"Claim {n}", "True", "False"] for n in range(400)]
    large = await import_pack(
        server, "Large", build_question_csv(generate_quiz_rows(1600) + true_false)
    )
    small = await import_pack(server, "Small", generate_quiz_csv(30, "small"))
    for seed in range(20):
        sampled = await sample_questions(server, packs=(large.id, small.id), seed=seed)
        assert sum("small" in text for text in collect_texts(sampled.selected)) == 30
        assert sampled.fallback == ()


async def test_large_packs_are_sampled_equally(server):
    sizes = {"first": 250, "second": 777, "third": 1500}
    pack_ids = [
        (await import_pack(server, name, generate_quiz_csv(n, name))).id
        for name, n in sizes.items()
    ]
    for seed in range(20):
        sampled = collect_texts(
            (await sample_questions(server, packs=tuple(pack_ids), seed=seed)).selected
        )
        assert [sum(name in text for text in sampled) for name in sizes] == [200, 200, 200]


async def test_import_language_option_sets_pack_language(server):
    server.set_locale("tr")
    preview = await server.moderator.run_slash_command(
        "questions import", file=("a.csv", generate_quiz_csv(3))
    )
    assert "If they are written in Turkish" in preview.text
    pack = await import_pack(server, "b", generate_quiz_csv(3), language="tr")
    assert (await get_availability(server, ["en", "tr"], packs=(pack.id,))).counts_by_language == {
        "en": 0,
        "tr": 3,
    }


async def test_pack_translations_of_bank_questions_apply_only_to_its_guild(server):
    by_id, by_text, short = [q for q in load_bundled_questions() if "es" not in q.wordings][:3]
    category = (by_id.category,)
    before = (await get_availability(server, ["es"], categories=category)).counts_by_language["es"]
    rows = [
        ["¿Uno?", "Sí", "A", "B", "C", "es", by_id.id],
        ["¿Dos?", "Sí", "A", "B", "C", "es", by_text.original.text.upper()],
        ["¿Tres?", "Sí", "A", "", "", "es", short.id],
        ["¿Cuatro?", "Sí", "A", "B", "C", "es", "Nobody asked this"],
    ]
    data = build_question_csv(rows, ["Language", "Translates"])
    preview = await server.moderator.run_slash_command("questions import", file=("es.csv", data))
    assert "2 translations" in preview.text
    assert "Row 4: A translation needs its original's 4 options" in preview.text
    assert "Row 5: The question that it translates is not in" in preview.text
    await server.moderator.click_button("Save pack")

    assert await list_packs(server) == []
    assert (await get_availability(server, ["es"], categories=category)).counts_by_language[
        "es"
    ] == before + 2
    sampled = (await sample_questions(server, ["es"], categories=category)).selected
    assert len(collect_texts(sampled)) == len(sampled)
    [question] = [compact.to_question() for compact in sampled if compact.id == by_id.id]
    assert (question.original, question.get_translation("es").text) == (by_id.original, "¿Uno?")
    with use_language("en"):
        assert format_question_attribution(question, "es") == "Model-written, translated"
        assert format_question_attribution(question, "en") == "Model-written"

    other_guild = server.add_guild("Elsewhere")
    assert (
        CompactQuestion.from_question(by_id)
        in (await sample_questions(other_guild, ["es"], categories=category)).selected
    )
    [workbook] = (
        await server.moderator.run_slash_command("questions export", pack="es")
    ).files.values()
    second_preview = await other_guild.moderator.run_slash_command(
        "questions import", file=("es.xlsx", workbook)
    )
    assert "2 translations" in second_preview.text
