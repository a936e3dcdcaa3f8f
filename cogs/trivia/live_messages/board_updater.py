"""Updates each game's public message, which shows the lobby and then the board."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.database.connection import DatabaseUnavailableError
from bot.games.live_message import LiveMessage
from bot.messaging.updater import MessageUpdater
from bot.question_bank.service import QuestionService
from bot.repositories.games import MessageLocation
from bot.ui.screen import Screen
from cogs.trivia.auto_pause import AutoPauser
from cogs.trivia.game_type import BOARD_SLOT, TriviaGame
from cogs.trivia.screens.board import render_board_screen
from cogs.trivia.screens.lobby import LobbyOptions, render_lobby_screen
from cogs.trivia.screens.results import render_game_over_screen
from engine.game import Event
from engine.trivia.model.events import Joined, SelectionChanged
from engine.trivia.model.state import Control, Phase
from engine.trivia.views.view import create_view


@dataclass(eq=False, kw_only=True)
class BoardUpdater:
    """Game listener that keeps the public lobby or board message current."""

    clock: Clock
    tasks: BackgroundTasks
    message_updater: MessageUpdater
    question_service: QuestionService
    auto_pauser: AutoPauser
    _lobby_options: WeakKeyDictionary[TriviaGame, LobbyOptions] = field(
        init=False, default_factory=WeakKeyDictionary
    )

    def get_live_message(self, game: TriviaGame) -> LiveMessage:
        """Return the live message of the game's board, creating it on first use."""
        if BOARD_SLOT not in game.live_messages:
            game.locations.setdefault(BOARD_SLOT, MessageLocation(game.channel_id))
            game.live_messages[BOARD_SLOT] = LiveMessage(
                game,
                BOARD_SLOT,
                partial(self._render_message, game),
                game.language,
                is_public=True,
                on_delivery_failure=partial(self.auto_pauser.pause_after_failure, game),
            )
        return game.live_messages[BOARD_SLOT]

    async def load_lobby_options(self, game: TriviaGame) -> LobbyOptions:
        """Load, cache and return the categories, packs and question counts for the lobby."""
        question_service = self.question_service
        selection, languages = create_view(game.state).selection, list_player_languages(game)
        self._lobby_options[game] = lobby_options = LobbyOptions(
            question_service.list_categories(),
            await question_service.list_playable_packs(game.guild_id),
            await question_service.count_available(game.guild_id, selection, languages),
            languages,
        )
        return lobby_options

    async def ensure_lobby_options(self, game: TriviaGame) -> None:
        """Load the lobby's options, unless those cached were counted for its players' languages."""
        lobby_options = self._lobby_options.get(game)
        if lobby_options is None or lobby_options.languages != list_player_languages(game):
            await self.load_lobby_options(game)

    def on_saved(self, game: TriviaGame, events: Sequence[Event]) -> None:
        """Schedule a board update, unless the lobby's handlers already respond with one."""
        # These events come only from lobby interactions, whose responses update the message.
        if not all(isinstance(event, Joined | SelectionChanged) for event in events):
            self.on_recovered(game)

    def on_recovered(self, game: TriviaGame) -> None:
        """Schedule a board update, unless the game is paused and has no valid token."""
        live_message, state = self.get_live_message(game), game.state
        if state.paused and not live_message.get_valid_token(self.clock.now()):
            return
        if state.phase is Phase.LOBBY:
            self.tasks.start_task(self._update_lobby(game))
            return
        # The start gate's timeout must not expire before its players have been mentioned.
        live_message.is_timed = state.is_gated and live_message.message_id is None
        live_message.min_edit_interval = (
            0.5 if state.is_over else self.message_updater.request_board_interval(live_message)
        )
        self.message_updater.schedule_update(live_message)

    async def _update_lobby(self, game: TriviaGame) -> None:
        """Reload the lobby options if the database is available, and schedule a message update."""
        with suppress(DatabaseUnavailableError):
            await self.load_lobby_options(game)
        self.message_updater.schedule_update(self.get_live_message(game))

    def _render_message(self, game: TriviaGame) -> Screen | None:
        """Render the lobby, board or game-over screen; return None until lobby options load."""
        public_view = create_view(game.state)
        if public_view.phase is Phase.LOBBY:
            return (
                render_lobby_screen(game, lobby_options)
                if (lobby_options := self._lobby_options.get(game))
                else None
            )
        summary = public_view.find_summary()
        return render_game_over_screen(game, summary) if summary else render_board_screen(game)


def list_player_languages(game: TriviaGame) -> list[str]:
    """Return the human players' languages, or the game's language if there are none."""
    players = create_view(game.state).list_players()
    languages = {player.language for player in players if player.control is not Control.COMPUTER}
    return sorted(languages) or [game.language]
