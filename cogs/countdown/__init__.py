"""Discord user interface of Singularity Countdown."""
