"""Backup and restore, in one file format for SQLite and PostgreSQL."""
