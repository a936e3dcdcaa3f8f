"""Language selection, and that every screen is translated and fits its limits."""

import gettext
import re
from copy import deepcopy
from string import ascii_letters

import pytest
from PIL.ImageDraw import ImageDraw

from benchmarks.fixtures.all_screens import build_screen_renderers
from benchmarks.fixtures.largest_game import create_largest_game
from bot.charts.canvas import Canvas
from bot.charts.fonts import load_font
from bot.core.time_zones import find_zone
from bot.i18n import catalog_updater
from bot.i18n.catalog_updater import TRANSLATED_LANGUAGES, extract_template
from bot.i18n.translation import _, translate_word_list, use_language
from bot.interactions.command_translator import get_option_names
from bot.ui import components, markdown, modals
from cogs.countdown import routes
from cogs.countdown.screens.common.charts import render_recap_chart, render_standings_chart
from cogs.countdown.text.glossary import format_domain_rates
from cogs.settings.routes import SELECT_USER_LANGUAGE
from engine.countdown.model.default_names import ENGLISH_VOCABULARY, PROJECT_NAMES
from engine.countdown.model.enums import Domain, Ending
from engine.countdown.model.tuning import BalanceConfig
from tests.cogs import game_tours, ui_crawler
from tests.cogs.countdown.driver import create_countdown, join_game, open_dashboard
from tests.cogs.countdown.test_sizes import assert_fits, build_largest_context
from tests.harness.trivia_driver import play_game, start_trivia_game

LOCALES = {"es": "es-419"}
FULL_WIDTH_TABLE = {ord(letter): ord(letter) + 0xFEE0 for letter in ascii_letters}
UNTRANSLATED_PATTERN = (
    r"`[^`]+`|<[^>]+>|\[[^]]+\]\(\S+\)|\.(com|org|mil|edu|gov|net|x)\b|\b[A-DP]\b|UTC"
    r"|Singularity( Countdown)?|Countdown|English|Español|Türkçe|inglés|español|turco"
    rf"|\b(Ada|Bo|Cy|Mod|Iron|Salt|Loom|It weaves|{'|'.join(PROJECT_NAMES)})\b"
)


class PseudoTranslations(gettext.NullTranslations):
    """Replaces ASCII letters with full-width ones, so that untranslated text stands out."""

    def __init__(self):
        super().__init__()
        self._extracted = {
            form
            for message in extract_template()
            for form in catalog_updater.get_plural_forms(message.id)
        }

    def gettext(self, message):
        if message not in self._extracted:
            return message
        parts = re.split(r"(\{.*?\}|`.*?`)", message)
        parts[::2] = [part.translate(FULL_WIDTH_TABLE) for part in parts[::2]]
        return "".join(parts)

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)

    def pgettext(self, _context, message):
        return self.gettext(message)


@pytest.fixture
def chart_texts(monkeypatch):
    """Maps each text drawn on a chart to whether it fit its maximum width."""
    fits_by_text, original_method = {}, Canvas.draw_text

    def record_text(canvas, position, string, size=26, **options):
        fits_by_text[string] = load_font(size).getlength(string) <= options.get("max_width", 900)
        original_method(canvas, position, string, size, **options)

    monkeypatch.setattr(Canvas, "draw_text", record_text)
    return fits_by_text


@pytest.fixture
def truncated_texts(monkeypatch):
    truncated = set()

    def record_truncation(string, max_length):
        if len(string) > max_length:
            truncated.add(string)
        return markdown.truncate_text(string, max_length)

    monkeypatch.setattr(components, "truncate_text", record_truncation)
    monkeypatch.setattr(modals, "truncate_text", record_truncation)
    return truncated


def add_users_with_language(server, language):
    """Set the guild's and the moderator's locale, and add three users with that locale."""
    locale = LOCALES.get(language, language)
    server.set_locale(locale)
    server.simulator.locales[server.moderator.id] = locale
    return [server.add_member(name, locale=locale) for name in ("Ada", "Bo", "Cy")]


async def crawl_all_screens(server, language):
    ada, bo, cy = add_users_with_language(server, language)
    await ui_crawler.crawl_menus(server, server.moderator)
    questions = await game_tours.play_trivia(server, ada, bo, cy)
    driver = await game_tours.play_countdown(server, ada, bo)
    assert (await driver.get_public_state()).ending is Ending.VICTORY
    assert ada.list_messages(ada.dm)
    return questions


async def test_no_text_bypasses_translation(server, monkeypatch, chart_texts):
    pseudo, english = PseudoTranslations(), gettext.NullTranslations()
    monkeypatch.setattr(
        "bot.i18n.translation._load_translations",
        lambda language: pseudo if language == "es" else english,
    )
    questions = await crawl_all_screens(server, "es")
    translations = [question.wordings["es"] for question in questions if "es" in question.wordings]
    question_strings = {
        string
        for translation in translations
        for string in filter(
            None, (translation.text, translation.explanation, *translation.options)
        )
    }
    question_pattern = "|".join(map(re.escape, sorted(question_strings, key=len, reverse=True)))
    allowed_pattern = re.compile(rf"(?<!\w)({question_pattern})(?!\w)|{UNTRANSLATED_PATTERN}")

    displayed = {
        string.replace("\\", "")
        for string in (*ui_crawler.collect_sent_texts(server), *chart_texts)
    }
    assert len(displayed) > 500
    assert [
        string for string in displayed if re.search("[A-Za-z]{2}", allowed_pattern.sub("", string))
    ] == []


@pytest.mark.parametrize("language", TRANSLATED_LANGUAGES)
async def test_translated_screens_and_charts_are_not_truncated(
    server, language, truncated_texts, chart_texts
):
    """The harness checks Discord's limits on everything that is sent."""
    await crawl_all_screens(server, language)
    assert truncated_texts == set()
    assert [string for string, fits in chart_texts.items() if not fits] == []


@pytest.mark.parametrize("language", TRANSLATED_LANGUAGES)
def test_translated_largest_countdown_screens_fit_limits(language):
    render_context = build_largest_context(create_largest_game())
    with use_language(language):
        for name, render in build_screen_renderers(render_context.view).items():
            assert_fits(render(render_context), name)


async def test_ephemeral_uses_user_language_and_public_uses_guild_language(server, chart_texts):
    server.set_locale("es-ES")
    ada, ayse = server.add_member("Ada"), server.add_member("Ayşe", locale="tr")
    hans = server.add_member("Hans", locale="de")
    driver = await start_trivia_game(server, ada, ayse, hans)
    assert "Pulsa **Jugar**" in driver.board.text
    assert "to attack" in driver.panels[ada].text
    assert "para atacar" in driver.panels[hans].text
    with use_language("tr"):
        assert _("Reach {need} charge to attack.").format(need=5) in driver.panels[ayse].text

    assert "Singularidad alcanzada" in (await driver.play_to_end(ada)).text
    assert "Quién controló a quién" in chart_texts


async def test_language_setting_overrides_discord_locale(server):
    ada = server.add_member("Ada", locale="tr")
    settings = await ada.select_option(
        "Español", on=await ada.run_slash_command("settings"), menu=SELECT_USER_LANGUAGE()
    )
    assert "Tus ajustes" in settings.text
    assert "Juegos sobre la Singularidad" in (await ada.run_slash_command("help")).text


async def test_dms_use_user_language_and_digests_use_guild_language(server, chart_texts):
    ada, ines = server.add_member("Ada"), server.add_member("Inés", locale="es-ES")
    driver = await game_tours.start_countdown(server, ada, ines)
    for user in (ada, ines):
        await game_tours.enable_dms(driver, user)
    await driver.advance_turn()
    assert ada.find_message("report on turn 1", ada.dm)
    assert ines.find_message("informe del turno 1", ines.dm)
    assert ines.find_message("Countdown 1: turn 1", server.channel)
    assert "El camino a la Singularidad" not in chart_texts
    await ines.send_raw_interaction(
        routes.SHOW_TAB(driver.id, routes.Tab.STANDINGS), on=await open_dashboard(ines)
    )
    assert "El camino a la Singularidad" in chart_texts


async def test_practice_attributes_use_player_language(server):
    ines = server.add_member("Inés", locale="es-ES")
    await ines.send_raw_interaction(
        routes.START_PRACTICE(), on=await ines.run_slash_command("help")
    )
    await server.restart_bot()
    await open_dashboard(ines)
    with use_language("es"):
        spanish = translate_word_list(ENGLISH_VOCABULARY.attributes)
        ratings_label = _("Ratings and stocks")
    ratings_screen = await ines.select_option(ratings_label)
    assert sum(name in ratings_screen.text for name in spanish) == 9


def list_registered_commands(server):
    def walk_nodes(parent):
        for node in parent:
            yield node
            yield from walk_nodes(node.get("options") or [])

    payloads = [request.json for request in server.requests if request.method == "PUT"]
    return list(walk_nodes(payloads[-1]))


@pytest.mark.parametrize("language", TRANSLATED_LANGUAGES)
async def test_command_descriptions_are_localized_but_names_are_not(server, language):
    """The harness checks the length and format of every name and description."""
    locale = LOCALES.get(language, language)
    for node in list_registered_commands(server):
        assert node["description_localizations"][locale]
        if node["type"] > 2:
            assert node["name"] in get_option_names(server.bot.game_service.adapters)
            assert re.fullmatch(r"[-\w]+", node.get("name_localizations", {}).get(locale, "same"))
        else:
            assert not node.get("name_localizations")
    length = next(node for node in list_registered_commands(server) if node["name"] == "length")
    assert length["name_localizations"]["es-ES"] == "duración"
    assert all(choice["name_localizations"][locale] for choice in length["choices"])


async def test_every_command_mentioned_in_text_exists(server):
    commands = {command.qualified_name for command in server.bot.tree.walk_commands()}
    sentences = " ".join(str(message.id) for message in extract_template())
    assert set(re.findall("`/([^`]+)`", sentences)) - commands == set()


@pytest.mark.parametrize(("name", "query"), [("İpek", "ipek"), ("Işıl", "IŞIL"), ("ışık", "IŞIK")])
async def test_target_lookup_handles_turkish_casing(server, name, query):
    ada = server.add_member("Ada")
    driver = await start_trivia_game(server, ada, server.add_member(name), server.add_member("Bo"))
    await driver.fill_bar(ada)
    assert list((await ada.request_autocomplete("duel attack", "target", query)).values()) == [
        "seat:1"
    ]
    await ada.run_slash_command("duel attack", target=query)
    assert driver.find_duel(ada)


@pytest.mark.parametrize("query", ["İstanbul", "İSTANBUL", "ıstanbul", "istanbul"])
def test_time_zone_lookup_handles_turkish_casing(query):
    assert find_zone(query) == "Europe/Istanbul"


@pytest.mark.parametrize(
    ("language", "expected_suffix"), [("en", "18%"), ("es", "18 %"), ("tr", "%18")]
)
def test_negative_percentage_uses_language_format(language, expected_suffix):
    with use_language(language):
        [rate] = format_domain_rates(Domain.MIL, BalanceConfig())
    assert rate.replace("\N{NO-BREAK SPACE}", " ").endswith(f"−\N{WORD JOINER}{expected_suffix}")


async def test_charts_of_both_games_draw_names_in_fallback_fonts(server, monkeypatch):
    font_names_by_text, draw_text = {}, ImageDraw.text

    def record_font(draw, position, text, **options):
        font_names_by_text[text] = options["font"].getname()[0]
        draw_text(draw, position, text, **options)

    monkeypatch.setattr(ImageDraw, "text", record_font)
    sakura, fox = server.add_member("さくら"), server.add_member("🦊")
    await play_game(server, sakura, fox)
    assert "CJK" in font_names_by_text["さくら"]
    assert "Emoji" in font_names_by_text["🦊"]

    public_state = deepcopy(build_largest_context(create_largest_game()).public_state)
    for project in public_state.projects.values():
        project.name = "김민준"
    for render_chart in (render_standings_chart, render_recap_chart):
        font_names_by_text.clear()
        render_chart(public_state)
        assert "CJK" in font_names_by_text["김민준"]


@pytest.mark.parametrize(("person_count", "expected"), [(1, ": turno 1"), (2, ": turn 1")])
async def test_hosted_countdown_speaks_language_of_its_only_person(server, person_count, expected):
    driver = await create_countdown(server)
    for name in ("Inés", "Ana")[:person_count]:
        await join_game(driver, server.add_member(name, locale="es-ES"))
    while (await driver.get_public_state()).turn < 2:
        await driver.advance_turn()
    assert driver.list_public_messages(expected)
