"""An uncommitted change to a game."""

from typing import Any

from bot.database.connection import WriteCallback
from bot.games.game import Game
from bot.repositories.events import build_event_rows
from bot.repositories.game_writer import GameWrite
from bot.repositories.games import Participant
from bot.repositories.outbox import OutboxJob
from bot.repositories.static_data import StaticDataRow
from engine.game import Command, Event, GameState


class GameTransaction[S: GameState]:
    """A working copy of a game's state, with the events, jobs and writes to commit."""

    def __init__(self, game: Game[S], now: float) -> None:
        self.game = game
        """The game as it was before the transaction."""
        self.now = now
        self.state: S = game.state.create_working_copy(game.state_json)
        """A working copy, so that a rejected or failed transaction leaves the game unchanged."""
        self.events: list[Event] = []
        self.jobs: list[OutboxJob] = []
        self._seat_changes: dict[int, Participant | None] = {}
        self._column_changes: dict[str, Any] = {}
        self._extra_writes: list[WriteCallback] = []

    def apply_command(self, command: Command) -> list[Event]:
        """Apply `command` to the working copy and return the events that it produced."""
        events = list(self.game.adapter.rules.apply(self.state, command, self.now))
        self.events += events
        return events

    def assign_seat(self, seat: int, participant: Participant | None) -> None:
        """Assign `participant` to `seat`, or vacate the seat if `participant` is None."""
        self._seat_changes[seat] = participant

    def set_channel(self, channel_id: int) -> None:
        """Change the game's channel when the transaction commits."""
        self._column_changes["channel_id"] = channel_id

    def set_language(self, language: str) -> None:
        """Change the language of the game's public messages when the transaction commits."""
        self._column_changes["language"] = language

    def enqueue_job(self, name: str, *, due: float | None = None, **payload: Any) -> None:
        """Add a durable outbox job that runs at `due`, or immediately after the commit."""
        game = self.game
        key = f"{game.id}:{game.version + 1}:{len(self.jobs)}"
        self.jobs.append(OutboxJob(key, name, game.id, game.guild_id, due or self.now, payload))

    def add_write(self, write: WriteCallback) -> None:
        """Add a callback that writes in the same database transaction."""
        self._extra_writes.append(write)

    @property
    def ends_game(self) -> bool:
        """Whether this transaction takes the game from active to over."""
        return self.state.is_over and not self.game.state.is_over

    @property
    def has_side_effects(self) -> bool:
        """Whether there is anything to save besides the state."""
        return bool(
            self.events
            or self.jobs
            or self._seat_changes
            or self._column_changes
            or self._extra_writes
        )

    def build_write(self) -> GameWrite:
        """Serialize the transaction into a `GameWrite` for the game's next version."""
        static_data = self.state.get_static_data()
        version, static_data_row = self.game.version + 1, None
        if static_data is not None and static_data is not self.game.state.get_static_data():
            static_data_row = StaticDataRow.from_static_data(static_data)
        return GameWrite(
            game_id=self.game.id,
            version=version,
            format_version=self.state.document_format.version,
            state_json=self.state.model_dump_json(),
            deadline=self.state.deadline,
            event_rows=build_event_rows(self.game.id, version, self.now, self.events),
            column_changes=self._column_changes | {"ended_at": self.now}
            if self.ends_game
            else self._column_changes,
            static_data_row=static_data_row,
            seat_changes=self._seat_changes,
            jobs=self.jobs,
            extra_writes=self._extra_writes,
        )

    def apply_to_game(self, game_write: GameWrite) -> None:
        """Update the in-memory game after `game_write` has been committed."""
        game = self.game
        game.state, game.state_json, game.version = (
            self.state,
            game_write.state_json,
            game_write.version,
        )
        game.channel_id = self._column_changes.get("channel_id", game.channel_id)
        if language := self._column_changes.get("language"):
            game.language = language
            for live_message in game.live_messages.values():
                if live_message.is_public:
                    live_message.language = language
        for seat, participant in self._seat_changes.items():
            if participant:
                game.participants[seat] = participant
            else:
                game.participants.pop(seat, None)
