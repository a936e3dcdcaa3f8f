"""The rules of the daily quiz: one calendar per guild, and one attempt per member and day."""
