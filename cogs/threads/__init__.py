"""Keeps the thread cache limited to threads that the bot can access."""
