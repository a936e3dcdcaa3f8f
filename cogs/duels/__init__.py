"""Trivia duels: attacks, public arenas and ephemeral duel panels."""
