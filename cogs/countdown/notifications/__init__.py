"""Outbox jobs that post Countdown's announcements and DMs."""
