import pytest

from engine.game import RuleViolationError
from tests.bot.question_bank.factories import (
    build_question_csv,
    generate_quiz_csv,
    get_availability,
    import_pack,
    sample_questions,
)


async def load_saved_options(server):
    await server.moderator.click_button("Save pack")
    editor = server.bot.question_service.editor
    [pack] = await server.run_coroutine(editor.list_packs(server.guild.id))
    batch = await sample_questions(server, packs=(pack.id,))
    return {question.original.options for question in batch.selected}


async def test_selected_encoding_replaces_draft(server):
    host = server.moderator
    data = "Question,Answer,Wrong\nWhich city?,Łódź,Riga\n".encode("cp1250")
    preview = (await host.run_slash_command("questions import", file=("a.csv", data))).copy()
    assert "I guessed the encoding" in preview.text
    corrected = await host.select_option("cp1250")
    assert "✅\xa0Łódź" in corrected.text
    assert "guessed" not in corrected.text
    assert await load_saved_options(server) == {("Łódź", "Riga")}
    assert "expired" in (await host.click_button("Save pack", on=preview)).text


async def test_ambiguous_key_is_not_saved_until_convention_is_selected(server):
    data = b'[{"question": "Which?", "options": ["x", "y", "z"], "answer": 1}]'
    preview = await server.moderator.run_slash_command("questions import", file=("a.json", data))
    assert "How should I read this file?" in preview.text
    await server.moderator.select_option("from-0")
    assert await load_saved_options(server) == {("y", "x", "z")}


async def test_unknown_headings_are_resolved_in_columns_modal(server):
    host = server.moderator
    data = "Kysymys;Eka;Toka;Oikea\nMikä?;kuu;maa;maa\n".encode()
    await host.run_slash_command("questions import", file=("a.csv", data))
    await host.click_button("Choose columns")
    preview = await host.submit_modal({"question": ["0"], "answer": ["3"], "options": ["1", "2"]})
    assert "1 question" in preview.text
    assert await load_saved_options(server) == {("maa", "kuu")}


async def test_read_option_after_restart_asks_for_file_again(server):
    await server.moderator.run_slash_command(
        "questions import", file=("a.csv", generate_quiz_csv(2))
    )
    await server.restart_bot()
    assert "send the file again" in (await server.moderator.click_button("Choose columns")).text


async def test_language_option_and_replace_keep_stated_and_pack_languages(server):
    rows = [["Bir?", "a", "b", "", "", ""], ["İki?", "a", "b"], ["One?", "a", "b", "", "", "en"]]
    data = build_question_csv(rows, ["Language"])
    pack = await import_pack(server, "Quiz", data, language="tr")
    for _ in range(2):
        availability = await get_availability(server, ["en", "tr"], packs=(pack.id,))
        assert availability.counts_by_language == {"en": 1, "tr": 2}
        await server.moderator.run_slash_command(
            "questions replace", pack="Quiz", file=("a.csv", data)
        )
        await server.moderator.click_button("Replace pack")


@pytest.mark.parametrize(("guild_id", "user_id", "reason"), [(1, 8, "busy"), (2, 7, "user_busy")])
async def test_guild_or_user_holds_one_worker_at_most(server, guild_id, user_id, reason):
    editor = server.bot.question_service.editor

    async def download_file():
        return generate_quiz_csv(1)

    async def download_while_others_import():
        with pytest.raises(RuleViolationError) as violation:
            await editor.preview_import(guild_id, "b", "b.csv", download_file, None, user_id)
        assert violation.value.reason == reason
        assert (await editor.preview_import(3, "c", "c.csv", download_file, None, 9)).draft_id
        return await download_file()

    preview = editor.preview_import(1, "a", "a.csv", download_while_others_import, None, 7)
    assert (await server.run_coroutine(preview)).draft_id
