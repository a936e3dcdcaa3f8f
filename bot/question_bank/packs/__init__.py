"""Question packs that hosts import."""
