"""Maximum-length names and questions full of markup. The harness checks Discord's limits."""

import json

import pytest
from simcord.preview._markdown import markdown_summary, markdown_tokens

from cogs.trivia import routes
from cogs.trivia.screens.question import build_answer_buttons, format_options, format_question
from engine.trivia.model.question import MAX_OPTION_LENGTH, MAX_QUESTION_LENGTH, Difficulty, Source
from engine.trivia.views.view_models import QuestionView
from tests.bot.question_bank.factories import build_question_csv, import_pack
from tests.harness.trivia_driver import list_route_buttons, open_lobby

MARKUP_SAMPLES = [
    "**bold** __under__ *it* _it_ ~~gone~~ ||hidden||",
    "`code` and ```a block```",
    "# Heading",
    "-# small",
    "> quoted",
    ">>> all quoted",
    "- item",
    "1. first",
    "[one](https://example.com) and [two](https://example.org)",
    "https://example.com/a_b_c or discord.gg/invite",
    "@everyone <@1> <@&2> <#3> </help:4> <t:5:R> <:face:6> :smile:",
    "C:\\Users\\",
    "2 * 3 *",
    "&amp; &#39; <b>tag</b>",
]


def render_markdown(markdown):
    """Return the plain text that SimCord's preview shows for `markdown`."""
    return markdown_summary(markdown_tokens(markdown), 10_000)


@pytest.mark.parametrize("sample", MARKUP_SAMPLES)
def test_question_and_options_render_literally(sample):
    question_view = QuestionView(
        "id", sample, (sample, "B"), sample, Difficulty.EASY, Source.PACK, "en", False
    )
    assert render_markdown(format_question(question_view)) == f"{sample} · Easy {sample}"
    assert render_markdown(format_options(question_view)) == f"A · {sample} B · B"
    assert build_answer_buttons(question_view, str)[0]["components"][0]["label"] == sample


async def test_screens_fit_with_eight_maximum_length_names_and_questions(server):
    rows = [
        [
            f"Q{number} ".ljust(MAX_QUESTION_LENGTH, "*"),
            *(f"o{option} ".ljust(MAX_OPTION_LENGTH, "_") for option in range(4)),
        ]
        for number in range(30)
    ]
    await import_pack(server, "Longest", build_question_csv(rows))
    users = [server.add_member(f"@everyone{number}".ljust(32, "|")) for number in range(8)]
    a, b, c, d, e, f, g, h = users
    driver = await open_lobby(server, *users)
    await server.moderator.select_option("Longest", on=driver.board)
    await server.moderator.click_button("Use only these questions")
    await driver.start_game()
    assert all(user.name in render_markdown(driver.board.text) for user in users)

    await driver.answer_question(a, correct=False)
    panel = await driver.answer_question(a, correct=False)
    assert [answer.label for answer in list_route_buttons(panel, routes.ANSWER)] == list("ABCD")
    assert "*" * 490 in render_markdown(panel.text)
    assert render_markdown(panel.text).count(rows[0][1]) == 2
    await server.advance_time(8)
    await driver.fill_bar(a)
    assert len(await a.request_autocomplete("duel attack", "target")) == 7
    for attacker, target in [(a, b), (c, d), (e, f), (g, h), (a, c), (e, g)]:
        await driver.play_duel(attacker, target)
    await server.advance_time(31)  # Only inactive players are pinged.
    await driver.attack_player(a, e)
    assert driver.get_arena_message(a).pinged_user_ids == {user.id for user in users[1:]}
    await driver.ready_players(a, e, b)
    await driver.suggest_answer(b)
    old = driver.duel_panels[a].copy()
    await driver.commit_answer(a)
    await driver.commit_answer(e, correct=False)
    assert "already closed" in (await a.click_button(old.buttons[0], on=old)).text
    finale = await driver.play_to_end(a)
    assert all(user.name in render_markdown(finale.text) for user in users)
    assert not finale.pinged_user_ids


async def test_opentdb_question_is_decoded_once_credited_and_keeps_last_option(server, tmp_path):
    results = [
        {
            "type": "multiple",
            "difficulty": "easy",
            "category": "Entertainment: Musicals &amp; Theatres",
            "question": f"What is &quot;&amp;pi;&quot; in caf&eacute; {number}?",
            "correct_answer": "All of the above",
            "incorrect_answers": ["R&amp;B", "Two", "Three"],
        }
        for number in range(30)
    ]
    path = tmp_path / "opentdb.jsonl"
    path.write_text("\n".join(map(json.dumps, results)))
    await server.restart_bot(question_files=[path])
    ada = server.add_member("Ada")
    driver = await open_lobby(server, ada, computers=["easy"])
    await server.moderator.select_option("Musicals & Theatres")
    await driver.start_game()
    for _question in range(5):
        panel = await driver.answer_question(ada)
        labels = [answer.label for answer in list_route_buttons(panel, routes.ANSWER)]
        assert "R&B" in labels
        assert labels[-1] == "All of the above"
        assert 'What is "&pi;" in café' in render_markdown(panel.text)
        assert "Open Trivia Database, CC BY-SA 4.0" in render_markdown(panel.text)
