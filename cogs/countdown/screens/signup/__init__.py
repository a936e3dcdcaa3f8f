"""Screens for creating and joining a game."""
