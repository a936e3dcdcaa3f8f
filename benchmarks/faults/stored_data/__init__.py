"""Scenarios about the size, backup and erasure of stored data, on either database."""
