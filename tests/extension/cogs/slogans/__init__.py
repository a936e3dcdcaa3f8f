"""The Discord interface of the sample game."""
