"""Phases and seats."""
