"""Question sources: the bundled bank, imported files and the Open Trivia Database."""
