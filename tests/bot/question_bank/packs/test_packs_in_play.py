import re

from tests.bot.question_bank.factories import (
    collect_texts,
    generate_quiz_csv,
    import_pack,
    sample_questions,
)


async def test_pack_question_is_played_reported_and_marked_used(server):
    host = server.moderator
    pack = await import_pack(server, "Pub quiz", generate_quiz_csv(30))
    await host.run_slash_command("trivia start")
    await host.click_button("Join")
    await host.select_option("Easy computer")
    assert "30 questions" in (await host.select_option("Pub quiz")).text
    await host.click_button("Begin")

    panel = host.find_message("What is quiz item")
    [question_text] = re.findall(r"What is quiz item \d+\?", panel.text)
    await host.click_button("Right", on=panel)
    await host.click_button("Report last")
    assert question_text in (await host.run_slash_command("questions reports")).text

    await host.run_slash_command("trivia stop")
    await server.advance_time(5)
    *unused, used = (await sample_questions(server, packs=(pack.id,))).selected
    assert (used.original.text, len(collect_texts(unused))) == (question_text, 29)
