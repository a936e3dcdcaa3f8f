"""Listeners that keep boards and panels current."""
