"""Every screen of the daily quiz and of seasons is translated, and fits its limits."""

import re

import pytest
from babel.dates import get_month_names

from bot.i18n import translation
from cogs.daily import routes as daily_routes
from cogs.seasons import routes
from tests.cogs import ui_crawler
from tests.cogs.daily.driver import finish_attempt, load_attempt, start_attempt
from tests.cogs.seasons.driver import insert_night
from tests.cogs.test_languages import (
    UNTRANSLATED_PATTERN,
    PseudoTranslations,
    add_users_with_language,
    truncated_texts,  # noqa: F401
)


async def crawl_quiz_and_season(server, language):
    """Show each screen in `language`, and return the quiz's questions."""
    host, users = server.moderator, add_users_with_language(server, language)
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, language=language)
    )
    await host.click_button(
        daily_routes.OPEN_POST_MODAL(), on=await host.run_slash_command("daily")
    )
    await host.submit_modal({"channel": [server.channel]})
    screen = await start_attempt(host)
    questions = (await load_attempt(server, screen)).state.quiz.questions
    await finish_attempt(server, host, screen, correct_count=3)
    await insert_night(server, users)
    await host.click_button(routes.OPEN_MODAL(1), on=await host.run_slash_command("season"))
    await host.submit_modal({"length": "0"})
    await host.click_button(routes.OPEN_MODAL(1, True))
    await host.submit_modal({"length": "8"})
    await server.advance_time(1)
    await ui_crawler.crawl_commands(host, "season")
    await ui_crawler.crawl_commands(host, "daily")
    await server.advance_time(days=2)
    return questions


async def test_no_text_bypasses_translation(server, monkeypatch):
    pseudo = PseudoTranslations()
    monkeypatch.setattr(translation, "_load_translations", lambda _language: pseudo)
    texts = [
        question.get_translation("es") for question in await crawl_quiz_and_season(server, "es")
    ]
    allowed_strings = {
        *(string for text in texts for string in (text.text, text.explanation, *text.options)),
        *get_month_names("abbreviated", locale="es").values(),
    }
    alternatives = "|".join(map(re.escape, sorted(filter(None, allowed_strings), key=len)[::-1]))
    allowed_pattern = re.compile(rf"(?<!\w)({alternatives})(?!\w)|{UNTRANSLATED_PATTERN}")
    displayed = {string.replace("\\", "") for string in ui_crawler.collect_sent_texts(server)}
    assert len(displayed) > 120
    assert [
        string for string in displayed if re.search("[A-Za-z]{2}", allowed_pattern.sub("", string))
    ] == []


@pytest.mark.parametrize("language", ["es", "tr"])
async def test_translated_screens_are_not_truncated(server, language, truncated_texts):  # noqa: F811
    await crawl_quiz_and_season(server, language)
    assert truncated_texts == set()
