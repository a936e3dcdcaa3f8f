"""Singularity as a `BotUnderTest`: eight-player games with charge answers only."""

from functools import partial
from pathlib import Path

from benchmarks.bot_under_test import BotUnderTest
from benchmarks.fake_discord import BotProcess
from benchmarks.simulated_players import (
    PlayerBehavior,
    SimulatedPlayer,
    TriviaSession,
    start_sessions,
)


class SingularityBotUnderTest(BotUnderTest):
    """This project's bot, with players of default accuracy."""

    name = "Singularity"
    behavior = PlayerBehavior()
    sessions: list[TriviaSession]

    def create_process(self, directory: Path) -> BotProcess:
        """Return the process, not yet started, that runs Singularity in `directory`."""
        return BotProcess.for_singularity(self.discord, directory)

    async def start_games(self, game_count: int) -> None:
        """Start `game_count` trivia games, and enqueue their players."""
        self.sessions = await start_sessions(self.discord, game_count, self.behavior)
        self.enqueue_players(self.sessions)

    def enqueue_players(self, sessions: list[TriviaSession]) -> None:
        """Queue the players, interleaving games so that each game's answers are spread out."""
        for players in zip(*(session.players for session in sessions), strict=True):
            for player in players:
                self.idle_players.put_nowait(partial(self._answer_as, player))

    async def _answer_as(self, player: SimulatedPlayer) -> None:
        was_graded = await player.answer_question()
        self.answer_count += was_graded


class MaxRateSingularityBot(SingularityBotUnderTest):
    """Uses players who are always correct, because fast wrong answers cause a cooldown."""

    behavior = PlayerBehavior(accuracy=1)
