"""Choosing a game's questions."""
