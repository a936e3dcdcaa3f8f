"""Runs the bot on SimCord, an in-memory Discord, for `singularity demo` and tests."""
