"""The state, commands, events and violations of a tournament."""
