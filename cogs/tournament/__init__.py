"""Tournament nights: sign-up, rounds of trivia tables, standings and results."""
