"""The rules of seasons, which add up the points of tournament nights."""
