"""The outbox jobs of tournaments."""
