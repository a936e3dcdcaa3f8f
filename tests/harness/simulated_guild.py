"""A simulated Discord guild that runs the real bot."""

import copy
from datetime import timedelta

import discord
from simcord import ChannelHandle
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from bot.client import SingularityBot
from bot.playground.clock import SimulatedClock
from bot.playground.guild import create_guild
from bot.playground.simcord_patches import SimCordEnvironment
from tests.harness.message_wrappers import Message
from tests.harness.simulated_user import SimulatedUser

# Added to each time jump, so that floating-point rounding cannot leave it short of a deadline.
ROUNDING_SECONDS = 1e-5


class SimulatedGuild:
    """A SimCord guild with the bot, one channel, a moderator and a simulated clock."""

    def __init__(self, settings, error_monitor):
        self.settings = settings
        self.simulator = SimCordEnvironment(self._build_bot)
        self.expect_error = error_monitor.expect_error
        self._error_monitor = error_monitor
        self._backend = self.simulator.backend

    async def start(self):
        """Start the bot, create the guild and wait until the bot is ready."""
        await self.simulator.start()
        self._create_guild("Test server", "en-US")
        await self._wait_until_ready()

    async def stop(self):
        """Close the bot and shut down the simulator."""
        try:
            await self.simulator.close_bot()
        finally:
            await self.simulator.shutdown()

    async def restart_bot(self, *, downtime_seconds=0, **settings):
        """Close the bot and start a new one on the same database after `downtime_seconds`."""
        await self.simulator.close_bot()
        await self.simulator.advance_time(downtime_seconds)
        self.settings = type(self.settings)(_env_file=None, **dict(self.settings) | settings)
        await self.simulator.restart_bot(self._build_bot(self.simulator))
        await self._wait_until_ready()

    @property
    def bot(self):
        return self.simulator.bot

    @property
    def now(self):
        return self.simulator.now().timestamp()

    @property
    def threads(self):
        return self.channel.threads

    @property
    def requests(self):
        """Every HTTP request that the bot has sent, each with `method`, `path` and `json`."""
        return self.simulator.http_requests

    def add_guild(self, name, *, locale="en-US"):
        """Add a guild with the same bot, and its own channel and moderator."""
        other = copy.copy(self)
        other._create_guild(name, locale)
        return other

    def add_member(self, name, *, locale="en-US", moderator=False, roles=()):
        """Add a member. `name` is a new user's name or a `SimulatedUser` of another guild."""
        if isinstance(name, SimulatedUser):
            user = name.member.user
        else:
            user = self.simulator.create_user(name)
            self.simulator.locales[user.id] = locale
        roles = [*roles, self._moderators] if moderator else roles
        return SimulatedUser(self, self.guild.add_member(user, roles=roles))

    def add_role(self, name):
        """Create a role in the guild."""
        return self.guild.create_role(name)

    def add_channel(self, name):
        """Create a text channel in the guild."""
        return self.guild.create_text_channel(name)

    def get_channel(self, channel_id):
        """Return the channel or thread with `channel_id`."""
        return ChannelHandle(self.simulator, self.guild, self._backend.get_channel(channel_id))

    def set_locale(self, locale):
        """Set the guild's preferred locale."""
        self._backend.edit_guild(self.guild.id, {"preferred_locale": locale})

    async def advance_time(self, seconds=0, **duration):
        """Advance the clock by `seconds`, `minutes=`, `hours=` and `days=`."""
        total_seconds = timedelta(seconds=seconds, **duration).total_seconds()
        await self.simulator.advance_time(total_seconds + ROUNDING_SECONDS)
        self.assert_no_errors()

    async def advance_until(self, condition, *, within=60):
        """Advance the clock timer by timer until `condition()` is truthy, and return its value.

        Fail after `within` simulated seconds.
        """
        await self.simulator.advance_until(condition, within)
        self.assert_no_errors()
        result = condition()
        assert result, f"condition not met within {within} s"
        return result

    async def run_coroutine(self, coroutine):
        """Run one of the bot's coroutines, such as a database read, and return its result."""
        result = await self.simulator.run_to_completion(coroutine)
        self.assert_no_errors()
        return result

    async def wait_until_idle(self):
        """Wait for the bot's pending work without advancing the clock."""
        await self.simulator.settle()
        self.assert_no_errors()

    def inject_failure(self, method, path, *, status=500, code=0, times=1):
        """Fail the next `times` requests that match `method` and `path` (`*` is a wildcard).

        With `times=None`, fail them until `clear_failures` is called.
        """
        self.simulator.inject_error(method, path, status=status, code=code, times=times)

    def clear_failures(self):
        """Remove all injected failures."""
        self._backend.faults.clear()

    async def deny_permissions(self, channel=None, **permissions):
        """Deny the bot exactly `permissions` in `channel`, replacing earlier denials."""
        denied = discord.Permissions(**permissions).value
        overwrite = Overwrite(self._backend.bot_user.id, OverwriteType.MEMBER, deny=denied)
        self._backend.set_overwrite((channel or self.channel).id, overwrite)
        await self.wait_until_idle()

    async def delete_resource(self, resource):
        """Delete a message, thread or channel."""
        if isinstance(resource, Message):
            self._backend.delete_message(resource.channel_id, resource.id)
        else:
            self._backend.delete_channel(resource.id)
        await self.wait_until_idle()

    async def remove_bot(self):
        """Remove the bot from the guild."""
        self._backend.remove_guild(self.guild.id)
        await self.wait_until_idle()

    async def assert_answered(self, request):
        """Await an interaction and return its result, asserting that the bot tried to respond."""
        failure_count = self._error_monitor.injected_response_failures
        result = await request
        self.assert_no_errors()
        interaction = next(reversed(self._backend.interactions.values()))
        response_failed = self._error_monitor.injected_response_failures > failure_count
        assert interaction.responded or response_failed, "the bot did not answer within 3 s"
        return result

    def assert_no_errors(self):
        """Fail if the bot has logged an unexpected error or sent an invalid request."""
        self._error_monitor.assert_no_errors(self.simulator)

    async def _wait_until_ready(self):
        await self.wait_until_idle()
        await self.advance_until(self.bot.is_ready, within=1)

    def _build_bot(self, simulator):
        return SingularityBot(self.settings, SimulatedClock(simulator))

    def _create_guild(self, name, locale):
        self.guild, self._moderators = create_guild(self.simulator, name, locale)
        self.channel = self.add_channel("games")
        self.moderator = self.add_member("Mod", moderator=True)
