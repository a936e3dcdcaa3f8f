"""Operator settings and logging."""
