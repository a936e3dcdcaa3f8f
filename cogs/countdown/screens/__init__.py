"""Countdown's screens, each drawn from what one seat may see."""
