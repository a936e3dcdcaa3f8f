"""Game rules, with no I/O, system clock or global random state."""
