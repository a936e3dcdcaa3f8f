"""Baseline bots for comparison."""
