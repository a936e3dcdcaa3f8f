"""Screens for packs, import previews and reports."""
