"""Durable jobs that are saved with a game's state and run until they succeed."""
