"""Rules of Singularity Countdown, the turn-based game."""
