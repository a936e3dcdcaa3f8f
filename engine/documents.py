"""Stored JSON documents: their base model, their format versions and the upgrade mechanism."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import msgspec
from pydantic import BaseModel, ConfigDict


class UnsupportedFormatError(ValueError):
    """A document's `format_version` is unknown, usually because a newer release wrote it."""


@dataclass(frozen=True)
class DocumentFormat:
    """The version history of one kind of document. Its version is stored in a column beside it."""

    upgrades: tuple[Callable[[Any], Any], ...] = ()
    """Functions on decoded JSON. The first converts version 1 to 2, the second 2 to 3."""

    @property
    def version(self) -> int:
        """The version that this release writes."""
        return len(self.upgrades) + 1

    def upgrade_json(self, document: str, format_version: int) -> str:
        """Convert `document` from `format_version` to the current version.

        Raises `UnsupportedFormatError` if `format_version` is unknown.
        """
        if format_version == self.version:
            return document
        if not 1 <= format_version < self.version:
            raise UnsupportedFormatError(
                f"Unsupported format_version {format_version}: expected 1 to {self.version}"
            )
        data = msgspec.json.decode(document)
        for upgrade in self.upgrades[format_version - 1 :]:
            data = upgrade(data)
        return msgspec.json.encode(data).decode()


class StoredModel(BaseModel):
    """A model that may be stored. A renamed field keeps its JSON key with `Field(alias=...)`.

    The alias settings also apply to the dataclasses nested in it.
    """

    model_config = ConfigDict(
        validate_by_name=True, validate_by_alias=True, serialize_by_alias=True, defer_build=True
    )

    document_format: ClassVar[DocumentFormat] = DocumentFormat()
    """Applies where the model is the root of a document, and covers all that is nested in it."""

    @classmethod
    def from_stored(cls, document: str, format_version: int) -> Self:
        """Parse `document`, upgrading it from `format_version` if necessary."""
        return cls.model_validate_json(cls.document_format.upgrade_json(document, format_version))
