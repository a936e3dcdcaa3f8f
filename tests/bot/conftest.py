"""Fixtures that run the real runtime with the counter game instead of the real cogs."""

import asyncio
from types import SimpleNamespace

import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route

from benchmarks.fake_discord import FakeDiscordServer, Limits
from bot import client
from bot.core.clock import Clock
from bot.database.connection import Database, DatabaseUnavailableError
from bot.discord_api.rest_client import override_endpoints
from bot.interactions import router
from bot.interactions.command_tree import RoutedCommandTree
from tests.bot.counter_game import Add, CounterCog


@pytest.fixture
def counter_cog_only(monkeypatch):
    """Load `CounterCog` and no other cog."""
    register = RoutedCommandTree.sync_if_changed

    async def register_with_counter_cog(tree, database):
        await tree.client.add_cog(CounterCog(tree.client))
        await register(tree, database)

    monkeypatch.setattr(client, "_list_extension_names", list)
    monkeypatch.setattr(RoutedCommandTree, "sync_if_changed", register_with_counter_cog)


class RuntimeFixture:
    """Drives the counter game, and injects database and API failures."""

    def __init__(self, server, patch):
        self.server = server
        self.is_database_down = False
        self._patch = patch

        def add_outage(write):
            def write_unless_down(*arguments):
                if self.is_database_down:
                    raise DatabaseUnavailableError("simulated outage")
                return write(*arguments)

            return write_unless_down

        for name in ("begin_transaction", "commit_statements"):
            patch.setattr(Database, name, add_outage(getattr(Database, name)))

    @property
    def cog(self):
        return self.server.bot.get_cog(CounterCog.__name__)

    async def create_game(self, **options):
        """Create a counter game in the guild's channel."""
        server = self.server
        return await server.run_coroutine(
            self.cog.create_game(server.guild.id, server.channel.id, **options)
        )

    async def get_game(self, game):
        """Get `game` again through the game service."""
        return await self.server.run_coroutine(
            self.server.bot.game_service.get_game(self.cog.adapter, game.id)
        )

    async def add_amount(self, game, amount=1):
        """Apply an `Add` command to `game`."""
        return await self.server.run_coroutine(
            self.server.bot.game_service.apply_command(game, Add(amount=amount))
        )

    async def post_board(self, game, **options):
        """Post the board of `game` and return its message."""

        async def schedule_board_update():
            self.server.bot.message_updater.schedule_update(self.cog.get_board(game, **options))

        await self.server.run_coroutine(schedule_board_update())
        await self.server.advance_time(1)
        return self.server.moderator.find_message("Total")

    async def execute_write(self, statement):
        """Execute `statement` in a write transaction."""

        async def execute_statement():
            async with self.server.bot.database.begin_transaction() as connection:
                await connection.execute(statement)

        await self.server.run_coroutine(execute_statement())

    def count_requests(self, method, path_part):
        """Count the bot's requests with `method` and `path_part`."""
        return sum(
            request.method == method and path_part in request.path
            for request in self.server.requests
        )

    def intercept_next_call(self, method_name, *, delay=0, error=None, after_effect=False):
        """Delay the next call of `RestClient.<method_name>`, or make it raise `error`.

        With `after_effect`, the request is sent before the error is raised.
        """
        api, clock = self.server.bot.rest_client, self.server.bot.clock
        original = getattr(api, method_name)

        async def intercepted_call(*arguments, **options):
            self._patch.setattr(api, method_name, original)
            if delay:
                await clock.sleep(delay)
            result = await original(*arguments, **options) if after_effect or not error else None
            if error:
                raise error
            return result

        self._patch.setattr(api, method_name, intercepted_call)


@pytest.fixture
def runtime(counter_cog_only, server, monkeypatch):
    """A `RuntimeFixture`. List it before `server`, so that the cogs are replaced first."""
    return RuntimeFixture(server, monkeypatch)


@pytest.fixture
async def connected_bot(counter_cog_only, settings, monkeypatch):
    """The bot in this process, connected to the fake server, with a channel and a user."""
    # otherwise a slow machine changes the response types
    monkeypatch.setattr(router, "AUTO_DEFER_SECONDS", 60)
    monkeypatch.setattr(Route, "BASE", Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    async with FakeDiscordServer(Limits(response_timeout_seconds=60)) as discord:
        channel = discord.add_channel(discord.add_guild())
        ann = discord.add_user("Ann", channel.guild)
        override_endpoints(discord.api_url, discord.gateway_url)
        async with client.SingularityBot(settings, Clock()) as bot:
            await bot.login(discord.token)
            connection = asyncio.create_task(bot.connect())
            await discord.wait_until(lambda: bot.shard_tracker.is_connected(channel.guild.id), 60)
            cog = bot.get_cog(CounterCog.__name__)
            yield SimpleNamespace(discord=discord, bot=bot, channel=channel, ann=ann, cog=cog)
            connection.cancel()
