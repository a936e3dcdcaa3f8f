"""Fixtures of the daily quiz's tests."""

import pytest

from tests.cogs.daily.driver import compute_seconds_until


@pytest.fixture
async def ada(server):
    """A member, at noon UTC."""
    await server.advance_time(compute_seconds_until(server, 12))
    return server.add_member("Ada")
