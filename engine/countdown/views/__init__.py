"""Read-only queries of what a seat may see and do."""
