"""Updates each player's ephemeral panel while its interaction token is valid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import is_host
from bot.messaging.updater import MessageUpdater
from cogs.trivia.auto_pause import AutoPauser
from cogs.trivia.game_type import TriviaGame
from cogs.trivia.live_messages.ephemeral_slots import (
    get_duel_panel_slot,
    get_panel_slot,
    upsert_ephemeral_message,
)
from cogs.trivia.screens.panel import PanelRenderer
from engine.game import Event
from engine.trivia.model import events as trivia_events
from engine.trivia.views.view import create_view

_TIMER_MARGIN_SECONDS = 0.05
_BROADCAST_EVENT_TYPES = (
    trivia_events.Ended,
    trivia_events.Paused,
    trivia_events.Resumed,
    trivia_events.GateOpened,
    trivia_events.OvertimeStarted,
)


@dataclass(eq=False, kw_only=True)
class PanelUpdater:
    """Game listener that keeps the players' panels current."""

    clock: Clock
    tasks: BackgroundTasks
    message_updater: MessageUpdater
    auto_pauser: AutoPauser
    _cooldown_timers: set[tuple[int, int, float]] = field(init=False, default_factory=set)
    """The (game ID, seat, end time) of each cooldown whose end will update a panel."""

    async def show_panel(
        self,
        ctx: InteractionContext,
        game: TriviaGame,
        seat: int,
        status_text: str | None = None,
        *,
        is_picking_target: bool = False,
        shows_scores: bool = False,
    ) -> None:
        """Respond with the panel of `seat`, its scores, or its target list if it is charged.

        The response becomes the seat's live panel, and any cooldown's timer is started.
        """
        is_picking_target = (
            is_picking_target and create_view(game.state, seat).get_panel().can_attack
        )
        renderer = PanelRenderer(
            game, seat, ctx.language, self.clock, status_text, is_picking_target
        )
        if shows_scores:
            renderer.shows_scores, renderer.is_host = True, is_host(ctx)
        if ctx.is_rationed:
            renderer.rationed_channel_id = ctx.channel_id
        live_message = upsert_ephemeral_message(game, get_panel_slot(seat), renderer, ctx.language)
        live_message.on_delivery_failure = partial(self.auto_pauser.pause_after_failure, game)
        self._start_cooldown_timer(game, seat)
        await self.message_updater.respond_with_update(ctx, live_message)

    def move_slot(self, game: TriviaGame, old_slot: str, new_slot: str) -> None:
        """Move a live message to `new_slot`, and retire the message that was there.

        Updates of `old_slot` can then no longer overwrite it.
        """
        if live_message := game.live_messages.pop(old_slot, None):
            if replaced_message := game.live_messages.get(new_slot):
                self.message_updater.retire_message(replaced_message)
                replaced_message.token = None
            live_message.slot = new_slot
            game.live_messages[new_slot] = live_message

    def release_duel_panel(self, game: TriviaGame, seat: int, slot: str) -> None:
        """Remove the duel panel in `slot`, reusing it as the seat's panel if that has none."""
        live_message = game.live_messages.pop(slot, None)
        if live_message and get_panel_slot(seat) not in game.live_messages:
            live_message.slot, live_message.is_timed = get_panel_slot(seat), False
            live_message.render = PanelRenderer(game, seat, live_message.language, self.clock)
            game.live_messages[live_message.slot] = live_message
            self._start_cooldown_timer(game, seat)

    def update_panels(self, game: TriviaGame, seats: Iterable[int]) -> None:
        """Schedule an update of the existing panels of `seats`."""
        for seat in seats:
            if live_message := game.live_messages.get(get_panel_slot(seat)):
                self.message_updater.schedule_update(live_message)

    def on_saved(self, game: TriviaGame, events: Sequence[Event]) -> None:
        """Schedule updates of the panels that `events` affect."""
        for event in events:
            if isinstance(event, trivia_events.Graded):
                continue
            for seat in _list_affected_seats(game, event):
                if not _is_minor_change(game, event, seat):
                    self.update_panels(game, [seat])
                elif live_message := game.live_messages.get(get_panel_slot(seat)):
                    self.message_updater.schedule_minor_update(live_message)

    def on_recovered(self, game: TriviaGame) -> None:
        """Schedule an update of every participant's panel."""
        self.update_panels(game, game.participants)

    def _start_cooldown_timer(self, game: TriviaGame, seat: int) -> None:
        """Schedule one panel update for when the seat's cooldown ends, if it has one."""
        ends_at = game.state.get_seat(seat).cooldown_until
        if ends_at > self.clock.now() and (game.id, seat, ends_at) not in self._cooldown_timers:
            self._cooldown_timers.add((game.id, seat, ends_at))
            self.tasks.start_task(self._update_after_cooldown(game, seat, ends_at))

    async def _update_after_cooldown(self, game: TriviaGame, seat: int, ends_at: float) -> None:
        """Sleep until `ends_at`, then discard the timer and update the seat's panel."""
        await self.clock.sleep(ends_at - self.clock.now() + _TIMER_MARGIN_SECONDS)
        self._cooldown_timers.discard((game.id, seat, ends_at))
        self.update_panels(game, [seat])


def _list_affected_seats(game: TriviaGame, event: Event) -> Iterable[int]:
    """Return the seats whose panels `event` changes.

    A teammate's answer affects none: the bar is updated with each of the player's own interactions.
    """
    match event:
        case trivia_events.BarFilled(leader=seat) | trivia_events.BarDrained(leader=seat):
            return [seat]
        case trivia_events.ControlChanged(seat=seat) | trivia_events.AttackQueueEvent(leader=seat):
            return [seat]
        case trivia_events.DuelStarted() | trivia_events.DuelEnded():
            return [
                seat.number
                for seat in game.state.seats
                if _is_involved(game, event, seat.number) or _is_picking_target(game, seat.number)
            ]
        case trivia_events.Absorbed():
            return [*event.seats, event.former_leader]
    return game.participants if isinstance(event, _BROADCAST_EVENT_TYPES) else ()


def _is_minor_change(game: TriviaGame, event: Event, seat: int) -> bool:
    """Return whether the player of `seat` can play on before their panel shows `event`."""
    if isinstance(event, trivia_events.DuelStarted):
        # An outdated target list still works, because an attack on a busy model is queued.
        return not _is_involved(game, event, seat)
    if isinstance(event, trivia_events.DuelEnded):
        is_duelist = seat in (event.attacker, event.defender)
        return not is_duelist or get_duel_panel_slot(event.duel, seat) in game.live_messages
    return isinstance(event, trivia_events.Absorbed | trivia_events.BarDrained)


def _is_involved(
    game: TriviaGame, event: trivia_events.DuelStarted | trivia_events.DuelEnded, seat: int
) -> bool:
    """Return whether `seat` is a duelist, in a duelist's swarm, or the defender's leader."""
    duelist_seats, get_seat = (event.attacker, event.defender), game.state.get_seat
    return (
        seat in duelist_seats
        or get_seat(seat).leader in duelist_seats
        or seat == get_seat(event.defender).leader
    )


def _is_picking_target(game: TriviaGame, seat: int) -> bool:
    """Return whether the live panel of `seat` currently shows its target list."""
    live_message = game.live_messages.get(get_panel_slot(seat))
    return bool(
        live_message
        and isinstance(live_message.render, PanelRenderer)
        and live_message.render.is_picking_target
    )
