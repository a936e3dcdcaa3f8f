import pytest

from bot.repositories.settings import GuildSettings, UserSettings
from cogs.settings import routes
from tests.harness.trivia_driver import open_lobby, start_trivia_game


async def submit_guild_settings(server, section, answers):
    await server.moderator.run_slash_command("settings")
    await server.moderator.click_button(section)
    return await server.moderator.submit_modal(answers)


async def get_guild_settings(server):
    return await server.run_coroutine(server.bot.guild_settings.get_settings(server.guild.id))


async def get_user_settings(server, user):
    return await server.run_coroutine(server.bot.user_settings.get_settings(user.id))


async def test_submitting_unchanged_modals_keeps_defaults(server):
    for section in ("Hosts", "Channels", "Language", "Trivia"):
        assert (await submit_guild_settings(server, section, {})).ephemeral
    assert await get_guild_settings(server) == GuildSettings()


async def test_hosting_can_be_granted_to_role_or_everyone(server):
    role = server.add_role("Hosts")
    ada, bo = server.add_member("Ada", roles=[role]), server.add_member("Bo")
    refusal = await ada.run_slash_command("trivia start")
    assert "Ask a moderator" in refusal.text
    assert "`/help`" in refusal.text

    screen = await submit_guild_settings(server, "Hosts", {"Host role": [role]})
    assert f"Moderators and <@&{role.id}>" in screen.text
    assert "Join" in (await ada.run_slash_command("trivia start")).labels
    other = server.add_channel("other")
    assert "Ask a moderator" in (await bo.run_slash_command("trivia start", channel=other)).text

    open_games_label = "Games that everyone may start"
    screen = await submit_guild_settings(server, "Hosts", {open_games_label: ["Countdown"]})
    assert "Everyone may start: Countdown" in screen.text
    assert "Ask a moderator" in (await bo.run_slash_command("trivia start", channel=other)).text
    assert "Ask a" not in (await bo.run_slash_command("countdown create", length="week")).text

    await submit_guild_settings(server, "Hosts", {open_games_label: ["Singularity"]})
    assert "Join" in (await bo.run_slash_command("trivia start", channel=other)).labels
    assert "Ask a" in (await bo.run_slash_command("countdown create", length="week")).text


async def test_channel_list_and_game_limit_are_enforced(server):
    first, second = server.add_channel("first"), server.add_channel("second")
    await submit_guild_settings(
        server, "Channels", {"Channels": [first, second], "Games at once": "1"}
    )
    await server.restart_bot()
    run_command = server.moderator.run_slash_command
    assert f"start in <#{first.id}>" in (await run_command("trivia start")).text
    assert "Join" in (await run_command("trivia start", channel=first)).labels
    assert "allows 1 game at once" in (await run_command("trivia start", channel=second)).text

    await server.delete_resource(first)
    await server.delete_resource(second)
    assert "have been deleted" in (await run_command("settings")).text
    modal = await server.moderator.click_button("Channels")
    assert not modal.get_field("Channels").component.get("default_values")


@pytest.mark.parametrize("value", ["0", "501", "-1", "2.5", "²"])
async def test_invalid_game_limit_is_rejected(server, value):
    assert (
        "from 1 to 500"
        in (await submit_guild_settings(server, "Channels", {"Games at once": value})).text
    )
    assert await get_guild_settings(server) == GuildSettings()


async def test_settings_apply_to_new_games_only(server):
    running = await open_lobby(server)
    await submit_guild_settings(
        server, "Trivia", {"Categories": ["History", "Art"], "timer": "45 seconds"}
    )
    await submit_guild_settings(server, "Language", {"Language": "Türkçe"})
    new = await open_lobby(server, channel=server.add_channel("other"))

    assert set(new.state.selection.categories) == {"History", "Art"}
    assert (new.state.tuning.duel_time, new.game.language) == (45, "tr")
    assert (running.state.tuning.duel_time, running.game.language) == (20, "en")


async def test_time_zone_can_be_typed_or_selected(server):
    screen = await submit_guild_settings(server, "Language", {"Time zone": "new york"})
    assert "America/New York (now " in screen.text
    screen = await submit_guild_settings(
        server, "Language", {"Time zone": "@everyone", "Language": "Español"}
    )
    assert "\\@everyone" in screen.text
    assert (await get_guild_settings(server)).time_zone == "America/New_York"
    await server.moderator.select_option("Europe/Madrid")
    assert await get_guild_settings(server) == GuildSettings(
        language="es", time_zone="Europe/Madrid"
    )


async def test_permission_check_covers_current_and_selected_channel(server):
    other = server.add_channel("other")
    await server.deny_permissions(other, attach_files=True)
    screen = await server.moderator.run_slash_command("settings")
    assert f"every permission that I need in <#{server.channel.id}>" in screen.text
    await server.moderator.select_option(other, on=screen)
    assert f"cannot run games in <#{other.id}>. Give me: **Attach Files**." in screen.text
    await server.deny_permissions(create_public_threads=True)
    assert (
        "**Create Public Threads**" in (await server.moderator.run_slash_command("settings")).text
    )


async def test_guild_settings_require_moderator(server):
    ada = server.add_member("Ada")
    user_screen = await ada.run_slash_command("settings")
    assert "Server settings" not in user_screen.labels
    for custom_id, values in [
        (routes.SHOW_GUILD_SETTINGS(), None),
        (routes.OPEN_SECTION_MODAL("hosts"), None),
        (routes.SUBMIT_SECTION_MODAL("hosts"), None),
        (routes.SELECT_GUILD_ZONE(), ["Asia/Tokyo"]),
        (routes.CHECK_CHANNEL(), [str(server.channel.id)]),
    ]:
        assert (
            "Only someone with"
            in (await ada.send_raw_interaction(custom_id, on=user_screen, values=values)).text
        )
    assert await get_guild_settings(server) == GuildSettings()


async def test_user_can_set_dms_and_times_from_dm(server):
    ada = server.add_member("Ada")
    screen = await ada.run_slash_command("settings", channel=ada.dm)
    for label in ("Remind me", "Send reports", "Stop reports", "Set times"):
        await ada.click_button(label)
    await ada.submit_modal({"Time zone": "toky", "Quiet from": "00:00", "Quiet until": "07:00"})
    await ada.select_option("Asia/Tokyo")
    assert "00:00 to 07:00" in screen.text
    expected = UserSettings(
        reminders=True, time_zone="Asia/Tokyo", quiet_hours=(0, 7), discord_locale="en-US"
    )
    assert await get_user_settings(server, ada) == expected

    await ada.click_button("Set times")
    await ada.submit_modal()
    assert await get_user_settings(server, ada) == expected
    await ada.click_button("Set times")
    await ada.submit_modal({"Time zone": "", "Quiet from": "No quiet hours"})
    assert await get_user_settings(server, ada) == UserSettings(
        reminders=True, discord_locale="en-US"
    )


async def test_subscription_setting_matches_subscribe_command(server):
    ada = server.add_member("Ada")
    await ada.run_slash_command("countdown subscribe")
    screen = await ada.run_slash_command("settings")
    assert "**New games by DM:** on" in screen.text
    assert "**New games by DM:** off" in (await ada.click_button("Unsubscribe", on=screen)).text
    assert "**New games by DM:** on" in (await ada.click_button("Subscribe", on=screen)).text
    assert "New games" not in (await ada.run_slash_command("settings", channel=ada.dm)).text


async def test_closed_dms_are_explained_and_can_be_retried(server):
    ada = server.add_member("Ada")
    await server.run_coroutine(server.bot.user_settings.upsert_settings(ada.id, dms_closed=True))
    screen = await ada.run_slash_command("settings")
    assert "refused my last DM" in screen.text
    await ada.click_button("Try again")
    assert await get_user_settings(server, ada) == UserSettings(discord_locale="en-US")


async def test_forged_setting_values_are_rejected(server):
    ada = server.add_member("Ada")
    screen = await ada.run_slash_command("settings")
    for custom_id, values in [
        (routes.SELECT_USER_LANGUAGE(), ["xx"]),
        (routes.SELECT_USER_ZONE(), ["Nowhere"]),
        (routes.SET_DMS("dm_channel", 1), None),
    ]:
        assert (
            "out of date"
            in (await ada.send_raw_interaction(custom_id, on=screen, values=values)).text
        )
    assert await get_user_settings(server, ada) == UserSettings()


async def test_language_change_applies_when_panel_is_reopened(server):
    ada = server.add_member("Ada")
    driver = await start_trivia_game(server, ada, computers=["easy"])
    await ada.run_slash_command("settings")
    await ada.select_option("Español")
    await driver.open_panel(ada)
    assert driver.state.get_seat(0).language == "es"
