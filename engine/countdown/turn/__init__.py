"""Turn resolution."""
