"""Formatting and charts that Countdown's screens share."""
