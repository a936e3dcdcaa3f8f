"""Screens for deals and votes."""
