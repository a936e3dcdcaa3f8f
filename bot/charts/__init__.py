"""Shared chart drawing. Import it lazily, because it loads Pillow."""
