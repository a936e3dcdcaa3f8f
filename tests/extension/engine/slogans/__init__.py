"""The rules of a sample game: each player submits a slogan, and the longest wins."""
