"""Finds, validates and resizes the pictures of a question file."""
