"""Parsing and writing question files in a worker process."""
