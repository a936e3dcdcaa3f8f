"""Refused uploads, and the fields that Discord deprecates or rejects."""

import pytest

from tests.cogs.countdown.driver import navigate_to, open_dashboard, start_game
from tests.harness.trivia_driver import start_trivia_game


@pytest.mark.parametrize("status", [400, 403])
async def test_digest_upload_refused_is_posted_without_image(server, status):
    hosted = await start_game(server)
    ada = hosted.players[0]
    await hosted.advance_turn()
    assert ada.list_messages(server.channel)[-1].files
    message_count = len(ada.list_messages(server.channel))
    server.inject_failure(
        "POST", f"/channels/{server.channel.id}/messages", status=status, code=400001
    )
    await hosted.advance_turn()
    new_messages = ada.list_messages(server.channel)[message_count:]
    (digest,) = [message for message in new_messages if ": turn 2" in message.text]
    assert digest.buttons
    assert not digest.files


async def test_interaction_response_upload_refused_is_shown_without_image(server):
    hosted = await start_game(server)
    await hosted.advance_turn()
    ada = hosted.players[0]
    with_image = await navigate_to(ada, "The race")
    assert with_image.files
    dashboard = await open_dashboard(ada)
    server.inject_failure("POST", "/interactions/*/callback", status=403, code=400001)
    without_image = await navigate_to(ada, "The race", on=dashboard)
    assert without_image.labels == with_image.labels
    assert not without_image.files


async def test_trivia_results_attach_files_revoked_are_posted_without_image(server):
    ada = server.add_member("Ada")
    match = await start_trivia_game(server, ada, server.add_member("Bo"))
    server.inject_failure("POST", f"/channels/{server.channel.id}/messages", status=403, code=50013)
    results = await match.play_to_end(ada)
    assert "🥇" in results.text
    assert not results.files


async def test_download_upload_refused_reports_missing_file(server):
    privacy = await server.moderator.run_slash_command("privacy")
    server.inject_failure("POST", "/interactions/*/callback", status=403, code=400001)
    response = await server.moderator.click_button("Send me my data", on=privacy)
    assert "The file is missing" in response.text
    assert not response.files


async def test_command_registration_sends_contexts_instead_of_dm_permission(server):
    (commands,) = [request.json for request in server.requests if request.method == "PUT"]
    assert not any("dm_permission" in command for command in commands)
    contexts = {command["name"]: command["contexts"] for command in commands}
    dm_commands = {"help", "privacy", "settings", "terms"}
    assert contexts == {name: [0, 1] if name in dm_commands else [0] for name in contexts}


async def test_selects_without_selection_omit_default_values(server):
    for section in ("Hosts", "Channels"):
        await server.moderator.click_button(
            section, on=await server.moderator.run_slash_command("settings")
        )
    assert "default_values" not in repr([request.json for request in server.requests])
