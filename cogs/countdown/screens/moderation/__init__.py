"""Screens for creators and moderators. They show only public state."""
