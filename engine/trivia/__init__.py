"""Rules of Singularity, the live trivia game in which models absorb each other."""
