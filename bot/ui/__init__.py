"""Builders for screens as plain data, in Discord's JSON format."""
