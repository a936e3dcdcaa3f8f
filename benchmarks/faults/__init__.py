"""Fault injection scenarios that check the real bot process from outside."""
