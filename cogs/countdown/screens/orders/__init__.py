"""Screens for the action queue, research and turn reports."""
