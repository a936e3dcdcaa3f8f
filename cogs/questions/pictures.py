"""The picture component of every screen that shows a question."""

from bot.i18n.translation import _
from bot.ui.components import build_linked_image
from bot.ui.screen import Component
from bot.ui.stored_images import StoredImage
from engine.trivia.model.question import is_stored_picture


def build_question_picture(picture: str, *, is_open: bool = False) -> Component | None:
    """Build the gallery for a question's `picture`, or return None if that is empty.

    Place it directly in a container; the screen needs no `files`. If the question `is_open` for
    answers, a refused upload raises `RequiredUploadError`, so it is never sent without its picture.
    """
    if not picture:
        return None
    alt_text = _("The question's picture")
    if is_stored_picture(picture):
        return StoredImage(picture, alt_text, is_required=is_open)
    return build_linked_image(picture, alt_text)
