"""Adapter between the trivia game and the game service."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Protocol

from bot.games.adapter import GameAdapter
from bot.games.player_stats import (
    GameResult,
    PlayerHistory,
    PlayerResult,
)
from bot.games.presentation import ProfileSection, Viewer
from bot.games.transaction import GameTransaction
from bot.i18n.translation import N_, pgettext
from bot.privacy.retention import SECONDS_PER_DAY
from bot.repositories.games import GameRepository
from cogs.trivia.error_messages import format_violation
from cogs.trivia.game_type import TriviaGame
from cogs.trivia.help import HELP_TOPIC
from cogs.trivia.live_messages.board_updater import BoardUpdater
from cogs.trivia.live_messages.panel_updater import PanelUpdater
from cogs.trivia.rating import load_result
from cogs.trivia.screens.profile import build_profile_section, format_player_result
from engine.game import Command, ErasePlayer, Event, RuleViolationError
from engine.trivia.model.events import Left, PoolLow
from engine.trivia.model.state import TriviaState
from engine.trivia.rules import RULES
from engine.trivia.tick import has_expired_duel_question

RESTOCK_JOB = "trivia.restock"
FINAL_RESULTS_JOB = "trivia.finish"
QUESTION_STATS_JOB = "trivia.record"
MOVED_NOTICE_JOB = "trivia.moved"


class GameListener(Protocol):
    """Keeps one kind of live message consistent with the game state."""

    def on_saved(self, game: TriviaGame, events: Sequence[Event]) -> None:
        """Handle the `events` of a committed transaction."""
        ...

    def on_recovered(self, game: TriviaGame) -> None:
        """Update every message of `game`, when no events say what changed."""
        ...


class TriviaAdapter(GameAdapter[TriviaState]):
    """The trivia game's hooks into the runtime and the shared features."""

    rules = RULES
    is_real_time = True
    title = "Singularity"
    display_order = 10
    start_command = "trivia start"
    help_topic = HELP_TOPIC
    retention_days = 14
    exports_static_data = False
    records_results = is_rated = has_profile = True
    rating_hint = N_(
        "A rating needs a completed game in which you and another person give at least 5 answers "
        "each. Start one: `/trivia start`."
    )

    def __init__(self, board_updater: BoardUpdater, panel_updater: PanelUpdater) -> None:
        self.board_updater = board_updater
        self.panel_updater = panel_updater
        self.listeners: list[GameListener] = [board_updater, panel_updater]
        self.before_first_panel: list[Callable[[TriviaGame], Awaitable[None]]] = []
        """Each waits for a post that would otherwise appear under a new game's first panel."""

    async def wait_for_initial_posts(self, game: TriviaGame) -> None:
        """Wait until a panel of `game` can open without a notice being posted under it."""
        for wait_for_post in self.before_first_panel:
            await wait_for_post(game)

    def format_violation(self, violation: RuleViolationError, game: TriviaGame) -> str:
        """Return the player-facing message for a rejected command."""
        return format_violation(violation, game)

    def is_forfeit_due(self, state: TriviaState, now: float) -> bool:
        """Return True if the deadline of an open duel question has passed at `now`."""
        return has_expired_duel_question(state, now)

    def before_save(self, transaction: GameTransaction[TriviaState]) -> None:
        """Free vacated seats, and enqueue the restock and end-of-game jobs."""
        for event in transaction.events:
            if isinstance(event, PoolLow) and transaction.state.table is None:
                transaction.enqueue_job(RESTOCK_JOB)
            elif isinstance(event, Left):
                transaction.assign_seat(event.seat, None)
        if transaction.ends_game:
            transaction.enqueue_job(FINAL_RESULTS_JOB)
            transaction.enqueue_job(QUESTION_STATS_JOB)

    def after_save(self, game: TriviaGame, events: Sequence[Event]) -> None:
        """Pass the committed `events` to every listener."""
        for listener in self.listeners:
            listener.on_saved(game, events)

    def on_recovered(self, game: TriviaGame) -> None:
        """Have every listener update its messages."""
        for listener in self.listeners:
            listener.on_recovered(game)

    def get_option_names(self) -> dict[str, str]:
        """Return the translated option name of `/duel attack`."""
        return {"target": pgettext("option name", "target")}

    def export_player_data(self, state: TriviaState, seat: int) -> dict[str, Any]:
        """Return no text, because trivia players only choose among options."""
        return {"written": []}

    def build_erasure_command(self, seat: int) -> Command:
        """Return the command that gives `seat` to the computer permanently."""
        return ErasePlayer(seat=seat)

    async def compute_result(self, game: TriviaGame, repository: GameRepository) -> GameResult:
        """Return the result of `game`, based on its answers and duels."""
        return await load_result(repository, game.id, game.state)

    def format_player_result(self, result: PlayerResult) -> str:
        """Return the number of correct answers in `result`."""
        return format_player_result(result)

    async def load_profile_section(
        self, viewer: Viewer, user_id: int, history: PlayerHistory | None
    ) -> ProfileSection | None:
        """Return the totals, and on the viewer's own profile a review of their latest game."""
        if history is None:
            return None
        review_game_id = None
        if user_id == viewer.user_id:
            latest_game = history.recent[0]
            if viewer.now - latest_game.ended_at < self.retention_days * SECONDS_PER_DAY:
                review_game_id = latest_game.game_id
        return build_profile_section(user_id, history, review_game_id)
