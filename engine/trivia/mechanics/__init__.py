"""The rules of seats, charge and duels."""
