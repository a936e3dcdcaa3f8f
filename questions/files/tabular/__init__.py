"""Headings, answer keys and labels of any tabular file."""
