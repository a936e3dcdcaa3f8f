"""CLI commands, one per module. Importing a module registers its command."""
