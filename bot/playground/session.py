"""A playground session: the bot, a simulated guild and a web page to play in."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import simcord

from bot.client import SingularityBot
from bot.config.settings import Settings
from bot.core.errors import OperatorError
from bot.i18n.translation import _, use_language
from bot.playground.clock import SimulatedClock
from bot.playground.guild import create_guild
from bot.playground.navigation import ChannelNavigator
from bot.playground.simcord_patches import LivePreview, SimCordEnvironment

SYNC_INTERVAL_SECONDS = 0.1
DISCORD_LOCALES = {"en": "en-US", "es": "es-ES"}


class Playground:
    """A running playground, whose virtual time follows the wall clock."""

    def __init__(self, environment: SimCordEnvironment, preview: LivePreview) -> None:
        self.environment = environment
        self._preview = preview

    @property
    def url(self) -> str:
        """The URL of the playground's page."""
        return self._preview.url

    async def run_until_stopped(self, stop_event: asyncio.Event) -> None:
        """Keep virtual time in sync with the wall clock until `stop_event` is set."""
        while not stop_event.is_set():
            await self.advance_to(time.time())
            await asyncio.sleep(SYNC_INTERVAL_SECONDS)

    async def advance_to(self, now: float) -> None:
        """Advance virtual time to `now`, and refresh the page if the bot sent a request."""
        backend = self.environment.backend
        async with self._preview.simcord_lock:
            await self.environment.advance_time(max(0, now - self.environment.now().timestamp()))
            if backend.http_requests:
                self._preview.refresh_pages()
            # SimCord records these for test assertions; here they would grow without bound.
            backend.http_requests.clear()
            backend.transcript.clear()


@asynccontextmanager
async def open_playground(
    *, port: int = 0, language: str = "en", question_files: Sequence[Path] = ()
) -> AsyncIterator[Playground]:
    """Start a playground on loopback and yield it. Its games are deleted on exit."""
    async with AsyncExitStack() as stack:
        directory = Path(stack.enter_context(TemporaryDirectory(prefix="singularity-")))
        settings = _build_isolated_settings(directory / "playground.db", question_files)
        environment = SimCordEnvironment(lambda env: SingularityBot(settings, SimulatedClock(env)))
        environment.set_date(datetime.now(UTC))
        environment.backend.bot_user.name = "Singularity"
        await environment.start()
        stack.push_async_callback(environment.shutdown)
        stack.push_async_callback(environment.close_bot)

        locale = DISCORD_LOCALES.get(language, language)
        with use_language(language):
            navigator = _populate_guild(environment, locale)
        await environment.settle()
        preview = LivePreview(environment, navigator, locale=locale, port=port)
        try:
            await stack.enter_async_context(preview)
        except simcord.SetupError as error:
            cause = f"port {port} cannot be used" if error.__cause__ else error
            raise OperatorError(f"The playground cannot open: {cause}.") from None
        yield Playground(environment, preview)


def _build_isolated_settings(database_path: Path, question_files: Sequence[Path]) -> Settings:
    """Return default settings that ignore the operator's environment and `.env`."""
    return Settings.model_construct(
        database_url=f"sqlite+aiosqlite:///{database_path}",
        question_files=tuple(question_files),
        opentdb_sync=False,
    )


def _populate_guild(environment: SimCordEnvironment, locale: str) -> ChannelNavigator:
    """Create a guild with a moderator player and a channel, and return its navigator."""
    guild, moderator_role = create_guild(environment, "Playground", locale)
    player = guild.add_member(environment.create_user(_("Player")), roles=[moderator_role])
    environment.locales[player.id] = locale
    assert isinstance(environment.bot, SingularityBot)
    return ChannelNavigator(
        environment,
        guild.create_text_channel("games"),
        player,
        environment.bot.game_service.adapters,
    )
