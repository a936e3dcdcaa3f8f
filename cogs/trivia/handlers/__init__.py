"""Trivia's cogs."""
