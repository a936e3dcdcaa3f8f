"""Queries for Countdown's games and tables."""
