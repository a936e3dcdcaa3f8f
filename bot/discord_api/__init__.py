"""Outgoing communication with Discord."""
