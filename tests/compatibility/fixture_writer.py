"""Writes a release's fixture, with rows in every table and a game of each kind in mid-play.

Pytest collects this file only when it is named:

    FIXTURE_NAME=release_0_3 .venv/bin/python -m pytest tests/compatibility/fixture_writer.py
"""

import gzip
import json
import os

from bot.backup.operations import create_backup
from bot.database.tables import load_metadata
from cogs.countdown import routes as countdown_routes
from engine.countdown.mechanics.vetting import create_proposal
from engine.countdown.model.enums import MaterialDesign
from questions.bundled import load_bundled_questions
from tests.bot.question_bank.factories import build_question_csv, import_pack
from tests.cogs.countdown import driver as countdown
from tests.cogs.countdown.test_messages import send_message
from tests.cogs.daily import driver as daily
from tests.cogs.privacy.test_erasure import erase_user_data
from tests.cogs.seasons.driver import create_season
from tests.cogs.seasons.test_champion_role import Roles
from tests.cogs.tournament.driver import start_night
from tests.compatibility.released import DATA_DIRECTORY, restore_fixture
from tests.harness.database_helpers import dump_tables, execute_write
from tests.harness.trivia_driver import open_lobby, start_trivia_game
from tests.questions.files.picture_builders import build_flag_workbook

PACK_SIZE = 30


async def test_write_fixture(server):
    name = os.environ["FIXTURE_NAME"]
    await keep_only_downloaded_questions(server)
    await server.advance_time(60)  # The first guild's IDs are taken wherever the fixture is loaded.
    server = server.add_guild("Old server")
    await daily.set_time_zone(server, "Etc/UTC")
    people, screens = await play_countdown(server)
    people += [server.add_member(person_name) for person_name in ("Di", "Eve", "Fay")]
    channels = {"trivia": server.add_channel("trivia")}
    await play_finished_games(server, people, channels["trivia"])
    screens |= await start_live_games(server, people, channels["trivia"])

    assert set(load_metadata().tables) - set(await dump_tables(server)) == set()
    snapshot = build_discord_snapshot(server, people, channels, screens)
    await create_backup(server.settings.database_url, DATA_DIRECTORY / f"{name}.jsonl.gz")
    with gzip.open(DATA_DIRECTORY / f"{name}_discord.json.gz", "xt", encoding="utf-8") as file:
        json.dump(snapshot, file)


async def keep_only_downloaded_questions(server):
    """Restart the bot on the Open Trivia Database tables of the first release's fixture."""
    await server.simulator.close_bot()
    await restore_fixture(server.settings.database_url, "all_tables")
    for table in reversed(load_metadata().sorted_tables):
        if not table.name.startswith("opentdb_"):
            await execute_write(server, table.delete())
    await server.restart_bot()


async def play_countdown(server):
    """Play to turn 2, with a message, an absence and an open offer; return people and screens."""
    game = await countdown.create_game_with_materials(server, (".com", ".org", ".com"))
    ada, bo, cy = game.players
    dashboard = await countdown.navigate_to(ada, "Reminders and reports")
    await ada.click_button(f"countdown.dms:{game.id}:reminders:1:dms", on=dashboard)
    await ada.send_raw_interaction(countdown_routes.SUBSCRIBE(server.guild.id, True), on=dashboard)
    await game.advance_turn()
    await server.advance_time(daily.compute_seconds_until(server, 1))

    await game.modify_state(
        lambda state: create_proposal(state.get_project_context(1), MaterialDesign("Gel", "", 1))
    )
    await send_message(ada, "Meet me at Zanzibar", "Bo Labs")
    await countdown.navigate_to(cy, "Away until…", "Back for turn 4")
    await countdown.add_order(ada, "Utilize", "Loom", "Wit")
    editor = await countdown.navigate_to(ada, "Deals", "Gift", "Bo Labs", "Give…", "Iron")
    editor = await ada.submit_modal({"Amount": "5"})
    await countdown.navigate_to(ada, "Promises…", "A truce for 3 turns", "Back", on=editor)
    await ada.click_button("Send offer", on=editor)
    pact = await countdown.navigate_to(bo, "Deals", "Pact", "Ada Labs", "A truce for 2 turns")
    return [ada, bo, cy], {"deals": await countdown.navigate_to(bo, "Deals"), "pact": pact}


async def play_finished_games(server, people, channel):
    """Finish a trivia game, a season's night and a daily quiz, and erase the last of `people`."""
    ada, bo, _cy, di, eve, fay = people
    game = await start_trivia_game(server, ada, bo, fay, channel=channel)
    await game.fill_bar(bo)
    await game.play_to_end(ada)
    await erase_user_data(people.pop())

    roles = Roles(server)
    await roles.edit_role(roles.champion, 20)
    await roles.edit_role(roles.host_role, 30, manage_roles=True)
    await roles.edit_role(roles.bot_role, 40, manage_roles=True, attach_files=True)
    await create_season(server, roles.host, name="Winter")
    await roles.choose_champion_role()
    await roles.host.click_button("Each night")
    await (await start_night(server, di, eve, rounds=1)).play_round([di, eve])
    await server.advance_time(10)
    await daily.play_quiz(server, ada, correct_count=3, seconds=2)


async def start_live_games(server, people, channel):
    """Start a night, a picture pack's trivia game and a daily quiz; return their screens."""
    ada, bo, cy, di, eve = people
    night = await start_night(server, di, eve, rounds=1)
    await night.open_panels()
    await night.answer_in_order([eve, di])
    [table] = night.list_tables()

    await import_pack(server, "Flags", build_flag_workbook(PACK_SIZE))
    untranslated = next(q for q in load_bundled_questions() if "es" not in q.wordings)
    translation = ["¿Uno?", "Sí", "A", "B", "C", "es", untranslated.id]
    await import_pack(server, "es", build_question_csv([translation], ["Language", "Translates"]))
    game = await open_lobby(server, ada, bo, cy, channel=channel)
    await server.moderator.select_option("Flags", on=game.board)
    await server.moderator.click_button("Use only these questions", on=game.board)
    await game.start_game()
    for user in (ada, bo):
        await user.click_button("Report last", on=await game.answer_question(user, correct=False))
    reports = await server.moderator.run_slash_command("questions reports")
    await server.moderator.click_button("Retire", on=reports)
    await game.attack_player(bo, cy)
    await game.attack_player(ada, cy)

    quiz = await daily.answer_question(server, bo, await daily.start_attempt(bo))
    await server.advance_time(3)
    return {"night": night.card, "table": table.board, "board": game.board, "quiz": quiz}


def build_discord_snapshot(server, people, channels, screens):
    """Return what `start_on_fixture` recreates: the clock, IDs and the bot's messages."""
    backend = server.simulator.backend
    screen_names = {message.id: name for name, message in screens.items()}
    guild_channels = [
        channel for channel in backend.channels.values() if channel.guild_id == server.guild.id
    ]
    return {
        "now": server.now,
        "guild": server.guild.id,
        "channel": server.channel.id,
        "channels": {name: channel.id for name, channel in channels.items()},
        "threads": [
            {"name": channel.name, "id": channel.id, "parent": channel.parent_id}
            for channel in guild_channels
            if channel.thread_metadata
        ],
        "people": {user.name: user.id for user in people},
        "dms": {people[0].name: people[0].dm.id},
        "messages": [
            {
                "name": screen_names.get(message.id),
                "id": message.id,
                "channel": message.channel_id,
                "flags": message.flags,
                "components": message.components,
                "interaction": message.interaction_metadata,
            }
            for channel in guild_channels
            for message in backend.messages[channel.id].values()
            if message.id in screen_names or not message.is_ephemeral
        ],
    }
