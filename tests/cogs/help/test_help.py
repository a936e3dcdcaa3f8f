import re

from simcord.backend.serializers import guild_create_payload

from cogs.help import routes
from cogs.help.topics import collect_topics
from tests.cogs.tournament.driver import announce_night
from tests.harness.trivia_driver import open_lobby


async def test_every_help_page_is_reachable_and_names_existing_commands(server):
    ada = server.add_member("Ada")
    screen = await ada.run_slash_command("help")
    assert screen.ephemeral
    page_texts = [screen.text]
    topics = collect_topics(server.bot.game_service.adapters)
    assert {"trivia", "countdown", "hosting"} <= topics.keys()
    for topic in topics:
        await ada.click_button(routes.PAGE(topic, 0))
        page_texts.append(screen.text)
        while "▶" in screen.labels:
            page_texts.append((await ada.click_button("▶")).text)
        await ada.click_button("All topics")
    assert len(set(page_texts)) == 1 + sum(len(topic.pages) for topic in topics.values())
    assert max(map(len, page_texts)) < 450
    mentioned = set(re.findall(r"`/([a-z ]+)`", "".join(page_texts)))
    existing = {command.qualified_name for command in server.bot.tree.walk_commands()}
    assert mentioned <= existing


async def test_lobby_links_to_trivia_help(server):
    driver = await open_lobby(server)
    help_page = await server.add_member("Ada").click_button(routes.HELP("trivia"), on=driver.board)
    assert help_page.ephemeral
    assert "Answer to charge" in help_page.text
    assert "Join" in driver.board.labels


async def test_member_can_practice_until_guild_disables_it(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    for user in (ada, bo):
        await user.run_slash_command("help")
        await user.click_button(routes.PAGE("trivia", 0))
    assert "has begun" in (await ada.click_button("Practise now")).text

    await server.moderator.run_slash_command("settings")
    await server.moderator.click_button("Hosts")
    await server.moderator.submit_modal({"Who may practise alone": "hosts"})
    assert "Ask a moderator" in (await bo.click_button("Practise now")).text
    await bo.run_slash_command("help")
    assert "Practise now" not in (await bo.click_button(routes.PAGE("trivia", 0))).labels


async def test_countdown_practice_starts_from_help(server):
    ada = server.add_member("Ada")
    await ada.run_slash_command("help")
    await ada.click_button(routes.PAGE("countdown", 0))
    await ada.click_button("Practise now")
    assert await server.run_coroutine(
        server.bot.game_repository.list_active_games(kind="countdown", user_id=ada.id)
    )


async def test_help_in_dm_has_no_practice_button(server):
    ada = server.add_member("Ada")
    await ada.run_slash_command("help", channel=ada.dm)
    assert "Practise now" not in (await ada.click_button(routes.PAGE("countdown", 0))).labels


async def test_daily_topic_opens_quiz_only_in_guild(server):
    ada = server.add_member("Ada")
    await ada.run_slash_command("help")
    await ada.click_button(routes.PAGE("daily", 0))
    assert "Start the quiz" in (await ada.click_button("Play today's quiz")).labels
    dm_help = await ada.run_slash_command("help", channel=ada.dm)
    assert (await ada.click_button(routes.PAGE("daily", 0), on=dm_help)).labels == ["All topics"]


async def test_tournament_topic_lists_nights_and_quotes_public_buttons(server):
    await announce_night(server)
    ines = server.add_member("Inés", locale="es-ES")
    await ines.run_slash_command("help")
    assert "**Join** (Unirme)" in (await ines.click_button(routes.PAGE("tournament", 0))).text
    assert "Abrir torneo" in (await ines.click_button("Buscar uno")).labels


async def test_guild_settings_link_to_hosting_topic(server):
    await server.moderator.run_slash_command("settings")
    assert "Start a game" in (await server.moderator.click_button("How to host")).text


async def add_bot(server):
    """Emit a guild join, which differs from an outage's end by omitting `unavailable`."""
    backend = server.simulator.backend
    payload = dict(guild_create_payload(backend, backend.get_guild(server.guild.id)))
    del payload["unavailable"]
    backend.emit("GUILD_CREATE", payload)
    await server.advance_time(1)


async def test_welcome_is_posted_once_in_writable_channel(server):
    lounge = server.add_channel("lounge")
    await server.deny_permissions(send_messages=True)
    await add_bot(server)
    await server.restart_bot()

    (welcome,) = server.moderator.list_messages()
    assert welcome.channel_id == lounge.id
    assert "`/trivia start`" in welcome.text
    assert (
        await server.add_member("Ada").click_button(routes.HELP("countdown"), on=welcome)
    ).ephemeral


async def test_welcome_prefers_system_channel(server):
    system_channel = server.add_channel("door")
    server.simulator.backend.edit_guild(server.guild.id, {"system_channel_id": system_channel.id})
    await add_bot(server)
    assert [message.channel_id for message in server.moderator.list_messages()] == [
        system_channel.id
    ]


async def test_welcome_is_skipped_without_writable_channel(server):
    await server.deny_permissions(view_channel=True)
    request_count = len(server.requests)
    await add_bot(server)
    assert len(server.requests) == request_count
