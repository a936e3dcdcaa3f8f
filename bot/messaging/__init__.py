"""Sending and updating Discord messages."""
