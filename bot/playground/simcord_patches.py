"""Every use of SimCord's private Python API. With `page_edits`, why its version is pinned."""

import asyncio
import inspect
from collections import deque
from collections.abc import Callable, Coroutine, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar, cast

import discord
import simcord
from simcord._settlement import _active_callbacks, _next_virtual_timer, _run_due_virtual_callbacks
from simcord.actors import _component_interaction
from simcord.backend.models import Message
from simcord.components import walk_components
from simcord.enums import ComponentType
from simcord.preview import Preview
from simcord.preview._action_plans import _find_scoped_component
from simcord.preview._pages import _Page
from simcord.preview._server import PreviewServer

from bot.playground.navigation import Actor, ChannelNavigator
from bot.playground.page_edits import PAGE_EDITS

Payload = dict[str, Any]

RESPONSE_TIMEOUT_SECONDS = 3
TASK_TIMEOUT_SECONDS = 60
IO_LIBRARIES = {"aiohttp", "aiosqlite", "asyncpg", "sqlalchemy"}
MAX_SNAPSHOTS = 64
STATIC_DIRECTORY = Path(__file__).parent / "static"


class SimCordEnvironment(simcord.Env):
    """SimCord with locales, stale clicks, a clean shutdown and purely virtual time."""

    def __init__(self, build_bot: Callable[[SimCordEnvironment], discord.Client]) -> None:
        bot = build_bot(self)
        shard_count = (
            1 if isinstance(bot, discord.AutoShardedClient) and not bot.shard_count else None
        )
        super().__init__(bot, shard_count=shard_count, settle_timeout=120)
        self.locales: dict[int, str] = {}
        """Discord locales by user ID."""
        self.backend.subscribers.append(self._add_locales)

    def set_date(self, timestamp: datetime) -> None:
        """Set the simulated clock to `timestamp`."""
        self.backend.clock._epoch += timestamp - self.now()

    async def send_component_interaction(
        self, actor: Actor, message: Message, data: Payload
    ) -> simcord.InteractionResult:
        """Send a component interaction, even if `message` no longer has that component."""
        return await _component_interaction(actor, message, data)

    async def close_bot(self) -> None:
        """Call the bot's `close` method, which SimCord never does."""
        await self.run_to_completion(self.bot.close())

    async def run_to_completion[T](self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Run `coroutine` as a bot task, advancing virtual time, and return its result."""
        with self._bot_scope():
            task = asyncio.create_task(coroutine)
        await self.settle()
        await self.advance_until(task.done, TASK_TIMEOUT_SECONDS)
        return task.result()

    async def advance_until(self, condition: Callable[[], object], max_seconds: float) -> None:
        """Advance virtual time, timer by timer, until `condition` holds.

        Returns without an error if no timer is due within `max_seconds` of the start.
        """
        deadline = self._virtual_time + max_seconds
        while not condition():
            timer = _next_virtual_timer(self._settlement_state())
            if timer is None or timer > deadline:
                return
            await self.advance_time(max(timer - self._virtual_time, 1e-6))

    def _schedule_timer(self, *_timer: Any) -> None:
        """Do nothing: SimCord would fire timers by the wall clock, which is not deterministic."""

    async def _settle_internal(self, *, dispatch: str | None = None, **_options: Any) -> None:
        """Run due timers and wait for I/O until the bot is idle, or raise `TimeoutError`."""
        # SimCord's own idle check treats a task that is waiting on a lock or a queue as busy.
        loop = asyncio.get_running_loop()
        deadline = loop.time() + self.settle_timeout
        while True:
            _run_due_virtual_callbacks(self._settlement_state(), deadline)
            await asyncio.sleep(0)
            if loop.time() > deadline:
                raise TimeoutError(f"The bot never became idle: {list(self._work.tasks)}")
            timers = _active_callbacks(self._settlement_state())
            if any(timer.when is None or timer.when <= self._virtual_time for timer in timers):
                continue
            if not (pending_io := self._list_pending_io()):
                break
            await asyncio.wait(pending_io, timeout=1, return_when=asyncio.FIRST_COMPLETED)
        if dispatch == "INTERACTION_CREATE":
            # The response may be waiting on a timer, and virtual time advances only explicitly.
            interaction = next(reversed(self.backend.interactions.values()))
            await self.advance_until(lambda: interaction.responded, RESPONSE_TIMEOUT_SECONDS)

    def _list_pending_io(self) -> list[asyncio.Future[Any]]:
        """Return the futures for thread and socket operations, which take real time."""
        return [*self._work.executors] + [
            cast(Any, task)._fut_waiter or task
            for task in self._work.tasks
            if task not in self._work.external_waits and _awaits_io(task.get_coro())
        ]

    def _add_locales(self, event: str, payload: Mapping[str, Any]) -> None:
        """Add the user and guild locales to an `INTERACTION_CREATE` payload in place."""
        if event == "INTERACTION_CREATE":
            interaction = cast(Payload, payload)
            user = interaction.get("member", interaction)["user"]
            interaction["locale"] = self.locales.get(int(user["id"]), "en-US")
            if "guild_id" in interaction:
                guild = self.backend.get_guild(int(payload["guild_id"]))
                interaction["guild_locale"] = guild.preferred_locale


def _awaits_io(awaitable: Any) -> bool:
    """Return whether the await chain enters `IO_LIBRARIES` or ends in an opaque awaitable."""
    while inspect.iscoroutine(awaitable) and awaitable.cr_frame:
        if awaitable.cr_frame.f_globals["__name__"].partition(".")[0] in IO_LIBRARIES:
            return True
        awaitable = awaitable.cr_await
    # These wrappers hide their awaitable. Transactions use the first type, aiosqlite the second.
    return type(awaitable).__name__.startswith(("async_generator", "coroutine_wrapper"))


class LivePreview(Preview):
    """A SimCord preview that refreshes continuously and can switch channels."""

    env: SimCordEnvironment

    def __init__(
        self,
        environment: SimCordEnvironment,
        navigator: ChannelNavigator,
        *,
        locale: str,
        port: int,
    ) -> None:
        super().__init__(
            environment,
            navigator.current_channel,
            (navigator.actor,),
            layout="channel",
            display="responsive",
            width=960,
            height=720,
            locale=locale,
            timezone="UTC",
            presentation_time=None,
            assets=None,
            port=port,
        )
        self.simcord_lock = asyncio.Lock()
        """Serializes access to SimCord, which does not support concurrent operations."""
        self._navigator = navigator
        self._server = _PatchedPreviewServer(self, port)
        self._recent_snapshots: deque[Payload] = deque(maxlen=MAX_SNAPSHOTS)
        self._clicked_component: Payload | None = None

    def refresh_pages(self) -> None:
        """Publish the current state of the navigator's channel to every open page."""
        self.channel, self.viewers = self._navigator.current_channel, (self._navigator.actor,)
        self._advance_presentation_time()
        for page in tuple(self._pages.values()):
            if page.channel_id != self.channel.id:
                page.channel_id, page.viewer = self.channel.id, self.viewers[0]
                page.modal = page.modal_handle = page.window_end_id = None
                page.generation += 1
                self._scroll_to_end(page)
            if page is not self._python:
                self._publish(page, reason="refresh")

    def _scroll_to_end(self, page: _Page) -> None:
        """Reset the page's target to the initial target message of its channel."""
        page.target_id = self._initial_target(page.viewer, page.channel_id)

    def _open_page(self, viewer_id: Any = None, target_id: Any = None) -> _Page:
        """Open a browser page, scrolled to the newest message."""
        self._scroll_to_end(cast(_Page, self._python))
        return super()._open_page(viewer_id, target_id)

    def _page_payload(self, page: _Page) -> Payload:
        """Return SimCord's page data plus the navigation, and remember the page's snapshot."""
        if not self._recent_snapshots or self._recent_snapshots[-1] is not page.snapshot:
            self._recent_snapshots.append(page.snapshot)
        return super()._page_payload(page) | {
            "playground": self._navigator.build_navigation_payload()
        }

    async def _action(self, context_id: str | None, body: Mapping[str, Any]) -> Payload:
        async with self.simcord_lock:
            if not isinstance(body, Mapping):
                return await super()._action(context_id, body)
            if body.get("kind") == "open_channel":
                self._navigator.switch_channel(str(body.get("channel_id")))
                self.refresh_pages()
                return {}
            # SimCord rejects a click on an outdated revision, and identifies buttons by position.
            page = self._get_page(context_id)
            self._clicked_component = self._find_displayed_component(page, body)
            if self._clicked_component or body.get("kind") not in ("click", "select"):
                body = {**body, "published_revision": page.revision}
            return await super()._action(context_id, body)

    def _find_displayed_component(self, page: _Page, body: Mapping[str, Any]) -> Payload | None:
        """Return the clicked component from the snapshot that the page was displaying."""
        components = (
            component
            for snapshot in self._recent_snapshots
            if snapshot["context"]["id"] == page.id
            and snapshot["publishedRevision"] == body.get("published_revision")
            for message in snapshot["messages"].values()
            for component in walk_components(message["components"])
            if "custom_id" in component and component["control_key"] == body.get("control_key")
        )
        return next(components, None)

    def _prepare_action(self, page: _Page, kind: str, body: Mapping[str, Any]) -> Any:
        """Prepare a click or selection on the component that the page showed, even if outdated."""
        component = self._clicked_component
        if not component or kind not in ("click", "select"):
            return super()._prepare_action(page, kind, body)
        message = self._target_message(page, int(component["control_key"].split(":")[1]))
        if component["type"] not in (ComponentType.BUTTON, ComponentType.STRING_SELECT):
            # Only SimCord can send user, role or channel selections, and only from a current
            # select.
            current_component = _find_scoped_component(
                message, component["control_key"], types=(component["type"],)
            )
            if current_component["custom_id"] != component["custom_id"]:
                raise simcord.SetupError("the menu has been replaced")
            return super()._prepare_action(page, kind, body)
        data = {"custom_id": component["custom_id"], "component_type": component["type"]}
        if kind == "select":
            data["values"] = body.get("values")
        return lambda action, cursor: self._run_interaction_action(
            page, action, cursor, self.env.send_component_interaction(page.viewer, message, data)
        )

    def _finish_action(self, page: _Page, action: Any, *args: Any, **options: Any) -> Payload:
        """Return SimCord's receipt, and scroll to the end if the action produced a message."""
        receipt = super()._finish_action(page, action, *args, **options)
        if any(outcome["kind"] in ("response", "followup") for outcome in receipt["outcomes"]):
            self._scroll_to_end(page)
        return receipt


class _PatchedPreviewServer(PreviewServer):
    _STATIC_FILES: ClassVar[dict[str, str]] = PreviewServer._STATIC_FILES | {
        f"/{file.name}": str(file) for file in STATIC_DIRECTORY.iterdir()
    }
    _STATIC_CONTENT_TYPES: ClassVar[dict[str, str]] = PreviewServer._STATIC_CONTENT_TYPES | {
        str(STATIC_DIRECTORY / "playground.css"): "text/css"
    }

    async def _static(self, request: Any) -> Any:
        """Serve one of SimCord's static files with `PAGE_EDITS` applied."""
        response = await super()._static(request)
        for old, new in PAGE_EDITS.get(request.path, []):
            response.text = response.text.replace(old, new)
        return response
