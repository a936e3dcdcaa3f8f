"""The rules of a tournament night: rounds of trivia tables, with points by rank."""
