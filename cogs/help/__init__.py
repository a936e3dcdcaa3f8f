"""The `/help` command and the welcome message."""
