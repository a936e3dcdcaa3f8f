"""The rules of sign-up, seating, rounds and standings."""
