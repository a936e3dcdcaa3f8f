"""Benchmarks of the real bot process against a fake Discord server."""
