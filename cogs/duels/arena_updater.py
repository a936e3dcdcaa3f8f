"""Updates each duel's public arena and its participants' ephemeral panels."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.core.errors import UserFacingError
from bot.discord_api.errors import ApiErrorKind
from bot.discord_api.rate_limiter import Priority
from bot.games.live_message import LiveMessage
from bot.games.tick_scheduler import TickScheduler
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.messaging.updater import MessageUpdater
from bot.repositories.games import MessageLocation
from cogs.duels.formatting import is_in_duel
from cogs.duels.screens import list_human_seats, render_arena_screen, render_duel_panel
from cogs.duels.thread_pool import ArenaThreadPool
from cogs.trivia.adapter import TriviaAdapter
from cogs.trivia.auto_pause import AutoPauser
from cogs.trivia.game_type import ARENA_SLOT_PREFIX, TriviaGame, get_arena_slot
from cogs.trivia.live_messages.ephemeral_slots import (
    get_duel_panel_slot,
    get_spectator_slot,
    is_active_on_panel,
    list_duel_panel_slots,
    upsert_ephemeral_message,
)
from cogs.trivia.live_messages.panel_locator import PanelLocator
from cogs.trivia.threads import THREAD_CREATION_TIMEOUT_SECONDS
from engine.game import Event
from engine.trivia.model import events as trivia_events
from engine.trivia.model.state import Control
from engine.trivia.views.view import create_view
from engine.trivia.views.view_models import ArenaView

# An interaction token allows about five requests in two seconds.
_MIN_EDIT_INTERVAL_SECONDS = 0.5
MAX_PANELS_PER_DUEL = 30
"""The number of open panels from which a duel admits no further spectator without a seat."""


@dataclass(eq=False, kw_only=True)
class ArenaUpdater:
    """Game listener that creates, updates and removes the live messages of duels."""

    clock: Clock
    tasks: BackgroundTasks
    tick_scheduler: TickScheduler
    message_updater: MessageUpdater
    trivia: TriviaAdapter
    auto_pauser: AutoPauser
    panel_locator: PanelLocator
    thread_pool: ArenaThreadPool
    _awaiting_thread: set[LiveMessage] = field(init=False, default_factory=set)
    _finished_arenas: WeakKeyDictionary[TriviaGame, dict[int, int]] = field(
        init=False, default_factory=WeakKeyDictionary
    )
    """By game and thread ID, the message ID of a finished duel's arena."""
    _initial_thread_events: dict[TriviaGame, asyncio.Event] = field(
        init=False, default_factory=dict
    )

    def get_live_message(self, game: TriviaGame, duel_id: int) -> LiveMessage:
        """Return the live message of the duel's arena, creating it on first use."""
        slot = get_arena_slot(duel_id)
        if slot not in game.live_messages:
            game.live_messages[slot] = LiveMessage(
                game,
                slot,
                partial(
                    render_arena_screen, game, duel_id, partial(self._needs_ping, game, duel_id)
                ),
                game.language,
                is_public=True,
                min_edit_interval=_MIN_EDIT_INTERVAL_SECONDS,
                on_delivery_failure=partial(self._on_delivery_failure, game, duel_id),
            )
        return game.live_messages[slot]

    async def show_panel(
        self,
        ctx: InteractionContext,
        game: TriviaGame,
        duel: ArenaView,
        seat: int | None,
        status_text: str | None = None,
    ) -> None:
        """Respond with the duel panel of `seat`. It is None for a spectator without a seat.

        `status_text` is shown only this once.
        """
        if seat is None:
            slot, open_slots = (
                get_spectator_slot(duel.id, ctx.user_id),
                list_duel_panel_slots(game, duel.id),
            )
            if slot not in open_slots and len(open_slots) >= MAX_PANELS_PER_DUEL:
                raise UserFacingError(_("Too many are watching. The board shows the score."))
        else:
            slot = get_duel_panel_slot(duel.id, seat)
        # A finished duel's panels are removed together with this entry.
        self.get_live_message(game, duel.id)
        render = partial(render_duel_panel, game, duel.id, seat, ctx.language)
        render_with_status = partial(render, status_text)
        live_message = upsert_ephemeral_message(
            game, slot, render_with_status, ctx.language, is_timed=duel.own_side is not None
        )
        if duel.own_side:
            live_message.on_delivery_failure = partial(self.auto_pauser.pause_after_failure, game)
        try:
            await self.message_updater.respond_with_update(ctx, live_message)
        finally:
            if live_message.render is render_with_status:
                live_message.render = partial(render, None)

    def on_saved(self, game: TriviaGame, events: Sequence[Event]) -> None:
        """Schedule updates of the arenas and panels that `events` affect."""
        acting_seat = None
        for event in events:
            match event:
                case trivia_events.Graded():
                    pass
                case trivia_events.Suggested():
                    self._update_panels(game, event.duel, [event.leader], is_deferrable=True)
                case trivia_events.Readied() | trivia_events.Committed():
                    acting_seat = event.seat
                    self._update_after_duelist_action(game, event.duel, event.seat)
                case trivia_events.DuelStarted():
                    self._remove_finished_duels(game, event.duel)
                    self._update_duel(game, event.duel)
                case trivia_events.RoundOpened() | trivia_events.RoundClosed():
                    is_closed = isinstance(event, trivia_events.RoundClosed)
                    self._update_duel(
                        game,
                        event.duel,
                        is_deferrable=is_closed,
                        is_round_change=True,
                        acting_seat=acting_seat,
                    )
                case trivia_events.DuelEvent():
                    self._update_duel(game, event.duel)
                case trivia_events.ControlChanged(control=Control.HANDED_OVER):
                    for duel_id in _get_displayed_duel_ids(game):
                        self._update_panels(game, duel_id, [event.seat], is_deferrable=True)
                case trivia_events.Began() | trivia_events.Resumed():
                    # A game that resumes in another channel has no threads there yet.
                    self._start_initial_threads(game)
                    self.on_recovered(game)
                case trivia_events.Ended() | trivia_events.Paused():
                    self.on_recovered(game)

    def on_recovered(self, game: TriviaGame) -> None:
        """Schedule an update of every active or still displayed duel."""
        for duel_id in {*_get_displayed_duel_ids(game), *_list_active_duel_ids(game)}:
            self._update_duel(game, duel_id)

    async def wait_for_initial_threads(self, game: TriviaGame) -> None:
        """Wait while the initial threads of `game` are created, as each posts a notice."""
        if finished := self._initial_thread_events.get(game):
            await self.clock.wait_for_event(finished, THREAD_CREATION_TIMEOUT_SECONDS)

    def _start_initial_threads(self, game: TriviaGame) -> None:
        """Start adding the initial threads if `game` is in play, has none and can have them."""
        if game not in self._initial_thread_events and self.thread_pool.needs_initial_threads(game):
            self._initial_thread_events[game] = finished = asyncio.Event()
            self.tasks.start_task(self._add_initial_threads(game, finished))

    async def _add_initial_threads(self, game: TriviaGame, finished: asyncio.Event) -> None:
        """Add the threads, then remove the pending event and set `finished`, even on error."""
        try:
            await self.thread_pool.add_initial_threads(game)
        finally:
            del self._initial_thread_events[game]
            finished.set()

    async def on_thread_deleted(self, game: TriviaGame, thread_id: int) -> None:
        """Remove `thread_id` from the pool and relocate the arenas that were in it."""
        await self.thread_pool.remove_thread(game, thread_id)
        for duel_id in _list_active_duel_ids(game):
            location = game.locations.get(get_arena_slot(duel_id))
            if location and location.channel_id == thread_id:
                await self._on_delivery_failure(game, duel_id, ApiErrorKind.CHANNEL_GONE)

    def _update_after_duelist_action(self, game: TriviaGame, duel_id: int, seat: int) -> None:
        """Update the swarm's panels, and the arena if it has a valid interaction token.

        Edits through a token do not count toward the bot's rate limit.
        """
        arena = self.get_live_message(game, duel_id)
        if arena.get_valid_token(self.clock.now()):
            self.message_updater.schedule_minor_update(arena)
        for member in game.state.list_swarm(seat):
            if panel := game.live_messages.get(get_duel_panel_slot(duel_id, member)):
                self.message_updater.schedule_minor_update(panel)

    def _update_duel(
        self,
        game: TriviaGame,
        duel_id: int,
        *,
        is_deferrable: bool = False,
        is_round_change: bool = False,
        acting_seat: int | None = None,
    ) -> None:
        """Schedule updates of the duel's panels and arena, assigning a thread to a new arena.

        `acting_seat` is the duelist whose press caused the change, and whose response is a panel.
        """
        public_view = create_view(game.state)
        duel = public_view.find_arena(duel_id)
        for slot in list_duel_panel_slots(game, duel_id):
            self.message_updater.schedule_update(
                game.live_messages[slot], is_deferrable=is_deferrable
            )
        arena, now = self.get_live_message(game, duel_id), self.clock.now()
        human_seats = list_human_seats(game, duel) if duel else []
        arena.priority = Priority.REAL_TIME if human_seats else Priority.BACKGROUND
        seats_without_panel = {
            side.seat
            for side in ((duel.attacker, duel.defender) if duel else ())
            if side.seat in human_seats and not _has_editable_panel(game, duel_id, side.seat, now)
        }
        arena.is_timed = bool(seats_without_panel)
        if public_view.paused and not arena.get_valid_token(now):
            return
        if arena.slot in game.locations:
            # Duelists follow the rounds on their panels, but a swarm may suggest from the arena.
            takes_suggestions = (
                duel
                and duel.question
                and duel.correct_option is None
                and any(seat in human_seats for seat in duel.attacker.swarm + duel.defender.swarm)
            )
            if is_round_change and not (seats_without_panel - {acting_seat} or takes_suggestions):
                self.message_updater.schedule_minor_update(arena)
            else:
                self.message_updater.schedule_update(arena)
        elif duel_id in _list_active_duel_ids(game):
            self._assign_thread(game, duel_id, can_wait=True)

    def _update_panels(
        self, game: TriviaGame, duel_id: int, seats: Sequence[int], *, is_deferrable: bool
    ) -> None:
        """Schedule an update of each existing duel panel of `seats`."""
        for seat in seats:
            if panel := game.live_messages.get(get_duel_panel_slot(duel_id, seat)):
                self.message_updater.schedule_update(panel, is_deferrable=is_deferrable)

    def _needs_ping(self, game: TriviaGame, duel_id: int, seat: int) -> bool:
        """Return whether `seat` is not active on a panel and so needs a mention."""
        return not is_active_on_panel(game, seat, duel_id, self.clock.now())

    def _assign_thread(self, game: TriviaGame, duel_id: int, *, can_wait: bool) -> None:
        """Give the arena a location at which it pushes no live panel out of view, if one exists.

        In order: a free thread, a finished arena's message, a new thread if `can_wait`, and the
        game's channel. A new thread precedes the message if a player needs a ping.
        """
        arena = self.get_live_message(game, duel_id)
        duel = create_view(game.state).find_arena(duel_id)
        if duel is None or arena.slot in game.locations or arena in self._awaiting_thread:
            return
        human_seats = list_human_seats(game, duel)
        panel_channel_ids = self.panel_locator.collect_channel_ids(game.guild_id)
        location = self._find_thread_location(game, panel_channel_ids)
        # Editing a message notifies nobody.
        needs_post = location is None or (
            location.message_id
            and any(self._needs_ping(game, duel_id, seat) for seat in human_seats)
        )
        if (
            human_seats
            and needs_post
            and can_wait
            and (game in self._initial_thread_events or self.thread_pool.can_add_thread(game))
        ):
            self._awaiting_thread.add(arena)
            self.tasks.start_task(self._create_and_assign_thread(game, duel_id, arena))
            return
        if location is None and human_seats:
            if game.channel_id not in panel_channel_ids:
                location = MessageLocation(game.channel_id)
            elif self.auto_pauser.lacks_permissions(game):
                # The duel needs no post, but the results will.
                self.tasks.start_task(
                    self.auto_pauser.pause_after_failure(game, ApiErrorKind.FORBIDDEN)
                )
        if location is None:
            return
        game.locations[arena.slot] = location
        self._finished_arenas.get(game, {}).pop(location.channel_id, None)
        if location.message_id:
            self.tasks.start_task(self.message_updater.save_location(game, arena.slot, location))
        self.message_updater.schedule_update(arena)
        self.trivia.panel_updater.update_panels(game, human_seats)
        self.trivia.board_updater.on_recovered(game)

    def _find_thread_location(
        self, game: TriviaGame, panel_channel_ids: set[int]
    ) -> MessageLocation | None:
        """Return a free thread outside `panel_channel_ids`, or a finished arena in any free one."""
        finished_arenas = self._finished_arenas.get(game, {})
        for excluded_ids in (panel_channel_ids, panel_channel_ids - finished_arenas.keys()):
            if thread_id := self.thread_pool.find_free_thread(game, excluded_ids):
                has_panel = thread_id in panel_channel_ids
                return MessageLocation(
                    thread_id, finished_arenas.get(thread_id) if has_panel else None
                )
        return None

    async def _create_and_assign_thread(
        self, game: TriviaGame, duel_id: int, arena: LiveMessage
    ) -> None:
        """Wait for the pending initial threads or add one, then assign a location to `arena`."""
        try:
            if game in self._initial_thread_events:
                await self.wait_for_initial_threads(game)
            else:
                await self.thread_pool.add_thread(game)
        finally:
            self._awaiting_thread.discard(arena)
        self._assign_thread(game, duel_id, can_wait=False)

    async def _on_delivery_failure(
        self, game: TriviaGame, duel_id: int, error_kind: ApiErrorKind
    ) -> None:
        """Clear the arena's location so that it is posted elsewhere.

        A failure in the game's own channel pauses the game. One in a thread removes that thread
        from the pool, and marks the game as interrupted if the duel is running.
        """
        arena = self.get_live_message(game, duel_id)
        location = game.locations.get(arena.slot)
        if location is None or error_kind is ApiErrorKind.CONTENT_BLOCKED:
            return
        arena.token = arena.content_hash = None
        await self.message_updater.save_location(game, arena.slot, None)
        if location.channel_id == game.channel_id:
            await self.auto_pauser.pause_after_failure(game, error_kind)
            return
        await self.thread_pool.remove_thread(
            game, location.channel_id, forbidden=error_kind is ApiErrorKind.FORBIDDEN
        )
        if duel_id in _list_active_duel_ids(game):
            # Interrupt the timers, so that viewers of the old arena do not lose the question.
            self.tick_scheduler.mark_interrupted(game)

    def _remove_finished_duels(self, game: TriviaGame, new_duel_id: int) -> None:
        """Release finished duels' panels, and drop their live messages once no write is pending."""
        new_duel = create_view(game.state).find_arena(new_duel_id)
        for duel_id in sorted(_get_displayed_duel_ids(game) - set(_list_active_duel_ids(game))):
            arena = self.get_live_message(game, duel_id)
            panels = [game.live_messages[slot] for slot in list_duel_panel_slots(game, duel_id)]
            has_pending_write = any(
                live_message.is_dirty or live_message.pending_write_count
                for live_message in (arena, *panels)
            )
            for seat in game.participants:
                # The new duel's players must see it, even if that replaces an unsent result.
                if not has_pending_write or (new_duel and is_in_duel(new_duel, seat)):
                    slot = get_duel_panel_slot(duel_id, seat)
                    self.trivia.panel_updater.release_duel_panel(game, seat, slot)
            if has_pending_write:
                continue
            for slot in (arena.slot, *list_duel_panel_slots(game, duel_id)):
                del game.live_messages[slot]
            if (location := game.locations.get(arena.slot)) and location.message_id:
                finished_arenas = self._finished_arenas.setdefault(game, {})
                finished_arenas[location.channel_id] = location.message_id
            if location:
                self.tasks.start_task(self.message_updater.save_location(game, arena.slot, None))


def _has_editable_panel(game: TriviaGame, duel_id: int, seat: int, now: float) -> bool:
    """Return whether `seat` has a duel panel whose interaction token is valid at `now`."""
    panel = game.live_messages.get(get_duel_panel_slot(duel_id, seat))
    return bool(panel and panel.get_valid_token(now))


def _get_displayed_duel_ids(game: TriviaGame) -> set[int]:
    """Return the IDs of duels that have an arena location or live message."""
    slots = (*game.locations, *game.live_messages)
    return {
        int(slot.removeprefix(ARENA_SLOT_PREFIX))
        for slot in slots
        if slot.startswith(ARENA_SLOT_PREFIX)
    }


def _list_active_duel_ids(game: TriviaGame) -> list[int]:
    return [duel.id for duel in game.state.duels]
