"""The optional champion role, and the roles that are refused."""

import discord
import pytest
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from tests.cogs.seasons.driver import create_season, end_season, insert_night, list_table_posts
from tests.cogs.tournament.driver import add_members, start_night
from tests.harness.database_helpers import dump_tables


class Roles:
    """A guild's roles, from the lowest: champion, host, bot."""

    def __init__(self, server):
        self._server, self._backend = server, server.simulator.backend
        self.champion, self.host_role = server.add_role("Champion"), server.add_role("Staff")
        self.bot_role = server.guild.roles[self._backend.bot_user.name]
        self.host = server.add_member("Host", moderator=True, roles=[self.host_role])

    async def edit_role(self, role, position=None, **permissions):
        changes = {"position": position} if position else {}
        if permissions:
            changes["permissions"] = discord.Permissions(**permissions).value
        self._backend.edit_role(self._server.guild.id, role.id, changes)
        await self._server.wait_until_idle()

    async def choose_champion_role(self):
        await self.host.run_slash_command("season")
        await self.host.click_button("Champion role")
        return await self.host.select_option(self.champion)

    def list_holders(self, *users):
        guild_id = self._server.guild.id
        return [
            user
            for user in users
            if self.champion.id in self._backend.get_member(guild_id, user.id).role_ids
        ]


@pytest.fixture
async def roles(server):
    roles = Roles(server)
    await roles.edit_role(roles.champion, 20)
    await roles.edit_role(roles.host_role, 30, manage_roles=True)
    await roles.edit_role(roles.bot_role, 40, manage_roles=True, attach_files=True)
    await create_season(server, roles.host)
    return roles


async def test_role_moves_to_each_seasons_champion(server, roles):
    ada, bo = add_members(server, 2)
    assert "The season's champion gets" in (await roles.choose_champion_role()).text
    await insert_night(server, [ada, bo])
    await end_season(server)
    assert roles.list_holders(ada, bo) == [ada]

    assert "The season's champion gets" in (await create_season(server, roles.host)).text
    await insert_night(server, [bo, ada])
    server.inject_failure("PUT", "/guilds/*/members/*/roles/*", status=503)
    await end_season(server)
    assert roles.list_holders(ada, bo) == [bo]
    assert [row.user_id for row in (await dump_tables(server))["champion_role_holders"]] == [bo.id]
    assert "champion gets" not in (await create_season(server, server.moderator)).text


async def test_nightly_role_moves_after_each_night(server, roles):
    ada, bo = add_members(server, 2)
    await roles.choose_champion_role()
    await roles.host.click_button("Each night")
    for ranking in ([ada, bo], [bo, ada]):
        await (await start_night(server, ada, bo, rounds=1)).play_round(ranking)
        await server.advance_time(10)
        assert roles.list_holders(ada, bo) == ranking[:1]


async def test_winner_who_left_does_not_stop_season_end(server, roles):
    await roles.choose_champion_role()
    await insert_night(server, add_members(server, 2))
    server.inject_failure("PUT", "/guilds/*/members/*/roles/*", status=404, code=10007)
    await end_season(server)
    assert len(list_table_posts(server)) == 1
    assert not server.bot.outbox.pending_jobs


async def test_role_with_moderator_permission_is_refused(server, roles):
    for permission in ("administrator", "manage_messages", "kick_members", "moderate_members"):
        await roles.edit_role(roles.champion, **{permission: True})
        assert "must have none" in (await roles.choose_champion_role()).text
    await roles.edit_role(roles.champion, send_messages=True)
    allowed = discord.Permissions(manage_messages=True).value
    server.simulator.backend.set_overwrite(
        server.add_channel("staff").id, Overwrite(roles.champion.id, OverwriteType.ROLE, allowed)
    )
    await server.wait_until_idle()
    assert "must have none" in (await roles.choose_champion_role()).text
    assert (await dump_tables(server))["seasons"][0].role_id is None


@pytest.mark.parametrize(
    ("role_name", "changes", "expected"),
    [
        ("host_role", {"manage_roles": False}, "could give yourself"),
        ("host_role", {"position": 10}, "could give yourself"),
        ("bot_role", {"manage_roles": False}, "I need **Manage Roles**"),
        ("bot_role", {"position": 10}, "Drag my role above"),
    ],
)
async def test_role_that_host_or_bot_cannot_grant_is_refused(
    server, roles, role_name, changes, expected
):
    await roles.edit_role(getattr(roles, role_name), **changes)
    assert expected in (await roles.choose_champion_role()).text
    assert (await dump_tables(server))["seasons"][0].role_id is None


async def test_host_role_is_refused(server, roles):
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, host_role=roles.champion.id)
    )
    assert "must have none" in (await roles.choose_champion_role()).text


async def test_role_that_gained_permissions_is_not_granted(server, roles):
    ada, bo = add_members(server, 2)
    await roles.choose_champion_role()
    await insert_night(server, [ada, bo])
    await roles.edit_role(roles.champion, ban_members=True)
    await end_season(server)
    assert roles.list_holders(ada, bo) == []
    assert ada.find_message("I did not move the champion role.")
