"""Trivia screens, each rendered from one seat's view of the game."""
