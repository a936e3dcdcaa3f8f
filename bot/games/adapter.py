"""The interface between a game type and the runtime."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from bot.games.game import Game
from bot.games.leaderboard_source import LeaderboardSheet, LeaderboardSource
from bot.games.player_stats import GameResult, PlayerHistory, PlayerResult
from bot.games.presentation import (
    HelpTopic,
    LeaderboardOption,
    LeaderboardPage,
    ProfileSection,
    Viewer,
)
from bot.games.transaction import GameTransaction
from bot.repositories.games import GameRepository
from engine.game import Command, Event, GameState, Rules, RuleViolationError


class GameAdapter[S: GameState](ABC):
    """A game type's rules and its hooks into the runtime and the features that all games share.

    The privacy hooks are abstract, so that no game can omit them. The other features are opt-in.
    """

    rules: Rules[S]
    is_real_time: bool = False
    """Whether active games stay in memory and recover immediately after a reconnect."""
    counts_toward_game_limit: bool = True
    """Whether an active game counts toward its guild's limits on hosted and practice games."""
    preloaded_packages: tuple[str, ...] = ()
    """Imported after startup if a game is active, so that its first screen is not delayed."""
    requires_participants: bool = True
    """Whether an unfinished game is stopped once neither a player nor its creator is left."""

    title: str
    """The short, untranslated name for tabs and sentences."""
    display_order: int = 100
    """Games are listed in ascending order of this value, then by the name of their rules."""
    start_command: str | None = None
    """The slash command that starts a game, without the slash."""
    help_topic: HelpTopic | None = None

    records_results: bool = False
    """Whether `compute_result` is called for each finished game, to update player histories."""
    is_rated: bool = False
    """Whether the results' matches update ratings, which have all-time and monthly leaderboards."""
    rating_hint: str | None = None
    """An untranslated sentence that tells a new player how to get a rating or a first result."""
    has_profile: bool = False
    """Whether `/profile` has a tab for the game."""
    has_own_leaderboards: bool = False
    """Whether `/leaderboard` offers those of `list_leaderboards`."""
    exports_leaderboards: bool = False
    """Whether hosts can download those through `export_leaderboard`."""
    _leaderboard_source: LeaderboardSource | None = None

    exports_static_data: bool = True
    """Whether `export_player_data` reads the state's static data, which is costly to load."""

    # Runtime

    @abstractmethod
    def format_violation(self, violation: RuleViolationError, game: Game[S]) -> str:
        """Return a translated message that explains `violation` and what is allowed."""

    def is_forfeit_due(self, state: S, now: float) -> bool:
        """Return True if a tick at `now` would penalize a player for not responding."""
        return False

    def before_save(self, transaction: GameTransaction[S]) -> None:
        """Add the outbox jobs and extra writes that the transaction's events require."""

    def after_save(self, game: Game[S], events: Sequence[Event]) -> None:
        """Schedule updates of the live messages that `events` affect."""

    def on_recovered(self, game: Game[S]) -> None:
        """Refresh the game's messages, which may be stale after an interruption."""

    def on_external_change(self, game: Game[S]) -> None:
        """Refresh the game's messages after a commit whose events this process missed."""
        self.on_recovered(game)

    def get_option_names(self) -> dict[str, str]:
        """Return {name: translation} for the slash command options that only this game has."""
        return {}

    # Privacy. Rows with a `user_id`, `guild_id` or `game_id` column need no hook.

    @property
    @abstractmethod
    def retention_days(self) -> int:
        """The number of days after its end at which a game is deleted."""

    @abstractmethod
    def export_player_data(self, state: S, seat: int) -> dict[str, Any]:
        """Return the personal data of `seat` in `state` as JSON data, for the seat's export entry.

        The key `written` lists the text that the user wrote. `seat` may be `CREATOR_SEAT`.
        """

    @abstractmethod
    def build_erasure_command(self, seat: int) -> Command:
        """Return the command that erases the personal data of `seat` from a game's state.

        The rules must accept it in every phase. `seat` may be `CREATOR_SEAT`.
        """

    # Results, profile and leaderboards

    async def compute_result(self, game: Game[S], repository: GameRepository) -> GameResult:
        """Return the result of the finished `game`, whose events `repository` can load.

        Required if `records_results` is True.
        """
        raise NotImplementedError

    def format_player_result(self, result: PlayerResult) -> str:
        """Return a few translated words on `result`, for a profile's list of recent games.

        Required if `records_results` and `has_profile` are True.
        """
        raise NotImplementedError

    async def load_profile_section(
        self, viewer: Viewer, user_id: int, history: PlayerHistory | None
    ) -> ProfileSection | None:
        """Return the game's part of the profile of `user_id`, or None if there is nothing to show.

        `history` is None if the user has no recorded result in the viewer's guild.
        """
        return None

    def set_leaderboard_source(self, source: LeaderboardSource) -> None:
        """Let `source`, from an extension that builds on the game, serve the next three hooks."""
        self._leaderboard_source = source
        self.has_own_leaderboards = self.exports_leaderboards = True

    async def list_leaderboards(self, viewer: Viewer) -> Sequence[LeaderboardOption]:
        """Return the game's own leaderboards in the viewer's guild. The first is the default."""
        source = self._leaderboard_source
        return await source.list_leaderboards(viewer) if source else ()

    async def load_leaderboard_page(self, viewer: Viewer, key: str, page: int) -> LeaderboardPage:
        """Return the 0-based `page` of the leaderboard `key`, which `list_leaderboards` listed."""
        if self._leaderboard_source is None:
            raise NotImplementedError
        return await self._leaderboard_source.load_leaderboard_page(viewer, key, page)

    async def export_leaderboard(self, viewer: Viewer, key: str) -> LeaderboardSheet:
        """Return every entry of the leaderboard `key`. Required if `exports_leaderboards`."""
        if self._leaderboard_source is None:
            raise NotImplementedError
        return await self._leaderboard_source.export_leaderboard(viewer, key)


type AdapterMap = Mapping[str, GameAdapter[Any]]
"""The registered adapters by the name of their rules, in display order."""
