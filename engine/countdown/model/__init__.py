"""State, commands and events. Data only."""
