"""The runtime shared by all games."""
