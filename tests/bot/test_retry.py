from types import SimpleNamespace

import discord
import pytest

from bot.database.connection import DatabaseUnavailableError
from bot.retry import compute_retry_delay

UNAUTHORIZED = discord.HTTPException(SimpleNamespace(status=401, reason=""), "")


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (DatabaseUnavailableError(), [1, 2, 8]),
        (ConnectionResetError(), [1, 2, 15]),
        (ValueError(), [1, 2, 600]),
        (UNAUTHORIZED, [3600, 3600, 3600]),
    ],
)
def test_retry_delay_doubles_up_to_the_maximum_for_its_cause(error, expected):
    assert [compute_retry_delay(error, count) for count in (1, 2, 10_000)] == expected
