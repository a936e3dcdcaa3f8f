"""Guild and user settings."""
