"""The Discord interface of the daily quiz."""
