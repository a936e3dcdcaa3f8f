"""Seasons of tournament nights: their setup, tables and champion role."""
