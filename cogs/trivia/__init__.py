"""Discord user interface of the trivia game: lobby, board and player panels."""
