"""Routes for components and modals. A custom ID is a route name and its arguments."""

import inspect
from collections.abc import Awaitable, Callable
from enum import Enum
from functools import cached_property
from typing import Any, get_type_hints

from bot.core.errors import StaleComponentError

Handler = Callable[..., Awaitable[None]]

_MAX_INTEGER = 2**63 - 1


class Route:
    """A named route that builds custom IDs and marks the method that handles them.

    Given `JOIN = Route("trivia.join")`, `JOIN(7)` is a custom ID and `@JOIN.handler` marks its
    handler. Names persist in Discord messages, so they must never change.
    """

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, *arguments: int | str) -> str:
        """Return the custom ID for `arguments`. Only the last one may contain a colon."""
        return ":".join([self.name, *map(_serialize_argument, arguments)])

    def handler[H: Handler](self, method: H) -> H:
        """Mark a cog method `(self, ctx, *arguments)` as this route's handler.

        The arguments are parsed according to the method's type annotations.
        """
        method.__dict__["route"] = self
        return method


class BoundRoute:
    """A route's handler, with the parameter types used to parse its arguments."""

    def __init__(self, method: Handler) -> None:
        self.method = method

    @cached_property
    def _signature(self) -> tuple[list[type], int]:
        """The argument types and the number of required ones.

        Evaluating the annotations at start-up would trigger the handler's lazy imports.
        """
        hints = get_type_hints(self.method)
        _ctx, *parameters = inspect.signature(self.method).parameters.values()
        required_count = sum(parameter.default is parameter.empty for parameter in parameters)
        return [hints[parameter.name] for parameter in parameters], required_count

    def parse_arguments(self, encoded: str) -> list[Any]:
        """Parse a custom ID's colon-separated arguments, or raise `StaleComponentError`."""
        argument_types, required_count = self._signature
        parts = encoded.split(":", len(argument_types) - 1) if encoded else []
        if not required_count <= len(parts) <= len(argument_types):
            raise StaleComponentError
        return [
            parse_argument(argument_type, part)
            for argument_type, part in zip(argument_types, parts, strict=False)
        ]


def parse_argument[T](argument_type: type[T], text: str) -> T:
    """Convert `text` to an int, bool, str or enum, or raise `StaleComponentError`."""
    convert: Any = argument_type
    try:
        if not issubclass(argument_type, int):
            return convert(text)  # type: ignore[no-any-return]
        if abs(number := int(text)) <= _MAX_INTEGER:
            return convert(number)  # type: ignore[no-any-return]
    except ValueError:
        pass
    raise StaleComponentError


def _serialize_argument(argument: int | str) -> str:
    """Serialize an enum as its value, a string unchanged, and anything else as an integer."""
    if isinstance(argument, Enum):
        return str(argument.value)
    return argument if isinstance(argument, str) else str(int(argument))
