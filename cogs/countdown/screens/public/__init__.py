"""Screens that everyone may see."""
