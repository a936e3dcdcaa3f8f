"""The content of a Discord message."""

from dataclasses import dataclass
from typing import Any

import msgspec

Component = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file that an image or file component refers to."""

    name: str
    data: bytes


@dataclass(slots=True)
class Screen:
    """A message's components, attachments and allowed mentions."""

    components: list[Component]
    files: tuple[Attachment, ...] = ()
    mentioned_user_ids: tuple[int, ...] = ()
    """The only users that mentions in this message may notify."""
    requires_files: bool = False
    """Whether a refused upload raises an error, instead of sending the message without `files`."""
    mentioned_role_ids: tuple[int, ...] = ()
    """The only roles that mentions in this message may notify."""
    is_silent: bool = False
    """Whether a post in a channel causes no push or desktop notification."""

    def compute_hash(self) -> int:
        """Return a hash of the components and files, valid only within this process."""
        return hash((msgspec.json.encode(self.components), self.files))
