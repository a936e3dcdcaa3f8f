"""Computes ratings and player statistics from finished games."""
