import enum

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import StaleComponentError
from bot.interactions.route import BoundRoute, Route


class Size(enum.StrEnum):
    SMALL = "s"


async def handle_sample_route(ctx, number: int, size: Size, flag: bool = False, text: str = ""):
    pass


BOUND_ROUTE = BoundRoute(handle_sample_route)


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(-(2**63) + 1, 2**63 - 1), st.booleans(), st.text())
def test_route_arguments_round_trip(number, flag, text):
    _name, _colon, encoded = Route("a.b")(number, Size.SMALL, flag, text).partition(":")
    assert BOUND_ROUTE.parse_arguments(encoded) == [number, Size.SMALL, flag, text]


@pytest.mark.parametrize("encoded", ["", "1", "x:s", "1:xl", "1.0:s", f"{2**63}:s", "1:s:yes", ":"])
def test_malformed_arguments_raise_stale_component_error(encoded):
    with pytest.raises(StaleComponentError):
        BOUND_ROUTE.parse_arguments(encoded)


async def test_every_registered_route_has_parseable_argument_types(server):
    routes = server.bot.router._routes
    assert "trivia.join" in routes
    for name, route in routes.items():
        argument_types, _required_count = route._signature
        assert all(issubclass(type_, int | str) for type_ in argument_types), name
