"""The walkthrough's steps that import, replace, export and play packs."""

from benchmarks.fake_discord import Permission, Upload
from benchmarks.faults.fuzzer import SAMPLE_CSV_FILES
from benchmarks.question_files import generate_csv, generate_picture_zip
from benchmarks.simulated_players import TriviaSession, screen_parser
from benchmarks.speed.controls.guild_data import BenchmarkConfig
from benchmarks.speed.controls.ui_crawler import UiCrawler
from cogs.questions import routes
from cogs.trivia import routes as trivia_routes

_LARGEST_PACK, _PICTURE_PACK = "Largest", "Pictures"
_PICTURE_ANSWER_COUNT = 3
"""More guesses in quick succession would start a cooldown."""


async def time_pack_files(
    crawler: UiCrawler, session: TriviaSession, config: BenchmarkConfig
) -> None:
    """Import `config.packs` packs, and use every command and control that handles their files."""
    with crawler.label_timings("largest pack"):
        data = generate_csv(config.rows)
        await _import_pack(crawler, f"{_LARGEST_PACK}.csv", data)
        for route in routes.CANCEL_DRAFT, routes.SAVE_DRAFT:
            preview = await crawler.time_command(
                "questions replace", pack=_LARGEST_PACK, file=Upload("quiz.csv", data)
            )
            await crawler.click_route(preview, route)
            await crawler.wait_until_idle()
        await crawler.time_command("questions export", pack=_LARGEST_PACK)
    with crawler.label_timings("pictures"):
        await _import_pack(crawler, f"{_PICTURE_PACK}.zip", generate_picture_zip(config.pictures))
        await crawler.time_command("questions export", pack=_PICTURE_PACK)
        await _play_picture_pack(crawler, session)
    # One user's quota of file transfers would not cover the whole walkthrough.
    assert session.channel.guild
    host = session.discord.add_user(
        "Host", session.channel.guild, permissions=Permission.MANAGE_GUILD
    )
    with crawler.use_client(host):
        for index in range(config.packs - 2):
            # Each pack shares half of its questions with the next one.
            first_number = config.rows + index * config.small_pack_rows // 2
            data = generate_csv(config.small_pack_rows, first_number)
            await _import_pack(crawler, f"Quiz {index}.csv", data)
    ambiguous_file = Upload("quiz.csv", SAMPLE_CSV_FILES[-1])
    await crawler.crawl_screen(
        await crawler.time_command("questions replace", pack="Quiz 0", file=ambiguous_file),
        max_uses_per_route=1,
    )
    for command in "questions list", "questions reports", "questions template":
        await crawler.crawl_screen(await crawler.time_command(command))
    for command, pack in ("questions export", "Quiz 0"), ("questions delete", _LARGEST_PACK):
        await crawler.time_autocomplete(command, "pack", "", "quiz 1", "?")
        await crawler.crawl_screen(await crawler.time_command(command, pack=pack))


async def _import_pack(crawler: UiCrawler, filename: str, data: bytes) -> None:
    preview = await crawler.time_command("questions import", file=Upload(filename, data))
    await crawler.click_route(preview, routes.SAVE_DRAFT)


async def _play_picture_pack(crawler: UiCrawler, session: TriviaSession) -> None:
    """Begin a game of the picture pack alone, answer a few questions and stop it."""

    async def select_pack() -> None:
        lobby = session.board
        assert lobby
        (select,) = screen_parser.group_components_by_route(lobby)[trivia_routes.PACKS.name]
        values = [item["value"] for item in select["options"] if item["label"] == _PICTURE_PACK]
        await crawler.click_custom_id(lobby, select["custom_id"], values)
        await crawler.click_custom_id(lobby, trivia_routes.SET_EXCLUSIVE(session.game_id, True))
        await crawler.click_route(lobby, trivia_routes.BEGIN)

    await session.start_game(select_pack)
    panel = await crawler.click_route(session.board, trivia_routes.PLAY)
    for _ in range(_PICTURE_ANSWER_COUNT):
        panel = await crawler.click_route(panel, trivia_routes.ANSWER)
        if not (panel and panel.data["attachments"]):
            raise RuntimeError("The panel of a picture question has no attachment.")
    assert session.board
    await crawler.click_custom_id(session.board, trivia_routes.STOP(session.game_id))
