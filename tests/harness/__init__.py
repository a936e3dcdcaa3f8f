"""Runs the real bot, on a real database, against SimCord's in-memory Discord.

The `server` fixture is a running bot in a guild with one channel and a moderator. The bot has the
permissions that its invite link requests, and those of @everyone.

    async def test_join_adds_member_to_lobby(server):
        ada = server.add_member("Ada", locale="de")
        lobby = await server.moderator.run_slash_command("trivia start")
        await ada.click_button("Join")
        await server.advance_time(5)
        assert "Ada" in lobby.text

Each action of a `SimulatedUser` returns the response: a new or edited `Message`, or a `Modal`. A
channel is `server.channel` (the default), one of `server.threads`, or `user.dm`.

    await ada.run_slash_command("duel attack", target="2", channel=thread)
    await ada.request_autocomplete("duel attack", "target", "Bo")  # {name: value}
    await ada.click_button("Play")  # by label, custom ID or Button, on the newest message
    await ada.click_button("Play", on=board)  # on this message, or a stale `board.copy()`
    await ada.select_option("Hard", "Easy")  # by label or value; also users, roles and channels
    await ada.submit_modal({"Name": "Ada Labs"})  # other fields keep their default values
    await ada.send_raw_interaction("any:id", on=board)  # a component that does not exist
    ada.list_messages(channel), ada.find_message("text"), ada.find_message_with_button("Ready")

A `Message` reflects the bot's edits: `text`, `labels`, `buttons`, `selects`, `files`,
`pinged_user_ids`, `ephemeral`, `deleted`. A `Modal` has `title`, `text`, `fields` and `get_field`.

Time is virtual, so rate-limited edits appear only after `advance_time`. Seeds are fixed.

    await server.advance_time(days=30), server.now
    await server.advance_until(lambda: ada.find_message_with_button("Ready"))
    await server.restart_bot()
    server.inject_failure("POST", "/channels/*/threads", status=403, code=50013, times=None)
    server.clear_failures()
    await server.deny_permissions(create_public_threads=True), server.delete_resource(message)
    server.add_member("Bo", moderator=True, roles=[role]), server.add_channel("other")
    server.add_guild("Elsewhere", locale="tr"), server.remove_bot()
    server.bot, server.requests, await server.run_coroutine(coroutine)

For other settings, mark the test with `@pytest.mark.settings(question_files=[path])`, or pass them
to `restart_bot`. The `settings` and `database_url` fixtures provide the same settings and an empty
database without a bot. TEST_DATABASE_URL replaces the SQLite file.

The `dpytest_guild` fixture is a guild in dpytest, for code that takes discord.py's own objects.
dpytest has no shards, interactions or components, so its client is a plain one.

A test fails if an interaction gets no response, if a payload exceeds one of Discord's limits, or
if anything is logged at ERROR outside `with server.expect_error("part of the message"):`. With
TEST_DISCORD_OPENAPI set, it also fails if a request body violates Discord's OpenAPI schema.
"""
