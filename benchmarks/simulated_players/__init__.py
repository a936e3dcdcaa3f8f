"""Simulated trivia players who use only the content of their messages."""

from benchmarks.simulated_players.game_session import TriviaSession, start_sessions
from benchmarks.simulated_players.player import PlayerBehavior, SimulatedPlayer
from benchmarks.simulated_players.statistics import PlayStatistics

__all__ = ["PlayStatistics", "PlayerBehavior", "SimulatedPlayer", "TriviaSession", "start_sessions"]
