"""Database queries, one module per aggregate."""
