"""Disclosure, export and erasure of stored user data."""
