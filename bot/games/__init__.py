"""Runs games of any type, one transaction at a time, each saved before it is shown."""
