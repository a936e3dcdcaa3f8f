"""Countdown's cogs and their shared context."""
