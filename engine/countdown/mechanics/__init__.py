"""The rules of single actions."""
