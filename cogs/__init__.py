"""Discord user interface: slash commands, interaction handlers and screens."""
