"""Benchmarks of single costs that grow with the number of guilds."""
