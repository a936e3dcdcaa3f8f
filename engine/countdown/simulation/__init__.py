"""Simulation of complete games in virtual time, to measure balance."""
