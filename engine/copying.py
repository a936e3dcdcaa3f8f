"""Copies a state much faster than `copy.deepcopy` or a JSON round trip, by sharing what is frozen.

The annotations of each class say which of its fields can change in place.
"""

import dataclasses
from collections.abc import Callable
from enum import Enum
from functools import cache
from types import NoneType
from typing import Any, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

_SCALAR_TYPES = (int, float, str, bytes, Enum, NoneType)


def copy_mutable_parts[T](value: T) -> T:
    """Return a copy of `value` that shares only immutable values and frozen models with it.

    Raises `TypeError` for anything but those, models, dataclasses, lists, dicts and tuples.
    """
    copier: Callable[[T], T] = _build_copier(type(value))  # type: ignore[arg-type]
    return copier(value)


def _is_immutable(annotation: Any) -> bool:
    """Return whether `annotation` is a scalar, frozen model, or tuple/frozenset/union of them."""
    if get_origin(annotation) in (tuple, frozenset, Union):
        return all(item is ... or _is_immutable(item) for item in get_args(annotation))
    if not isinstance(annotation, type):
        return False
    if issubclass(annotation, BaseModel):
        return annotation.model_config.get("frozen", False)
    return issubclass(annotation, _SCALAR_TYPES)


@cache
def _build_copier(cls: type) -> Callable[[Any], Any]:
    """Build a cached function that copies the mutable parts of a `cls`, or raise TypeError."""
    if _is_immutable(cls):
        return lambda value: value
    if cls is list or cls is tuple:
        return lambda items: cls(map(copy_mutable_parts, items))
    if cls is dict:
        return lambda items: {key: copy_mutable_parts(value) for key, value in items.items()}
    if issubclass(cls, BaseModel):
        annotations = {name: field.annotation for name, field in cls.model_fields.items()}
        copy_shallow: Callable[[Any], Any] = cls.__copy__
    elif dataclasses.is_dataclass(cls):
        annotations = get_type_hints(cls)
        copy_shallow = _build_dataclass_copier(cls)
    else:
        raise TypeError(f"Cannot copy an instance of {cls.__qualname__}")
    mutable_names = [name for name, hint in annotations.items() if not _is_immutable(hint)]

    def copy_instance(instance: Any) -> Any:
        """Copy `instance` shallowly, then copy its mutable fields recursively."""
        duplicate = copy_shallow(instance)
        for name in mutable_names:
            object.__setattr__(duplicate, name, copy_mutable_parts(getattr(instance, name)))
        return duplicate

    return copy_instance if mutable_names else copy_shallow


def _build_dataclass_copier(cls: Any) -> Callable[[Any], Any]:
    """Build a function that returns a shallow copy of an instance of the dataclass `cls`."""
    if hasattr(cls, "__slots__"):
        return dataclasses.replace

    def copy_attributes(instance: Any) -> Any:
        duplicate = object.__new__(cls)
        # `copy()` would keep a key-sharing dict, whose attributes CPython reads 3 times slower.
        duplicate.__dict__ = {**instance.__dict__}
        return duplicate

    return copy_attributes
