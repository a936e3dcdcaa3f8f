"""Images that a screen refers to by name. Their bytes are loaded when the screen is sent.

Rendering therefore stays synchronous, and no game holds images in memory.
"""

from typing import Any

from bot.i18n.translation import _
from bot.ui.components import build_image, build_text
from bot.ui.screen import Attachment, Component, Screen


class StoredImage(dict[str, Any]):
    """A media gallery of the stored image `name`. It must be a direct child of a container."""

    __slots__ = ("is_required", "name")

    def __init__(self, name: str, alt_text: str, *, is_required: bool) -> None:
        """With `is_required`, a refused upload is an error; otherwise a notice replaces it."""
        super().__init__(build_image(Attachment(name, b""), alt_text))
        self.name = name
        self.is_required = is_required


def list_stored_images(screen: Screen) -> list[StoredImage]:
    """Return the stored images in the containers of `screen`."""
    return [
        child
        for component in screen.components
        for child in component.get("components", ())
        if type(child) is StoredImage
    ]


def _build_missing_image_text() -> Component | None:
    """Build the notice that replaces a stored image that cannot be sent."""
    return build_text("-# 🖼️ " + _("I cannot show the picture here right now."))


def replace_stored_images(components: list[Component]) -> list[Component]:
    """Return a copy of the top-level `components` with a notice for each stored image."""
    return [
        component
        | {
            "components": [
                _build_missing_image_text() if type(child) is StoredImage else child
                for child in component["components"]
            ]
        }
        if "components" in component
        else component
        for component in components
    ]
