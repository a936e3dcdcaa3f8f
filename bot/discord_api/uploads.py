"""Attaches a screen's stored images, and handles uploads that Discord refuses."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, Protocol

import discord

from bot.discord_api.errors import MISSING_PERMISSIONS_CODE, UPLOADS_LIMITED_CODE
from bot.i18n.translation import _
from bot.ui.components import strip_files
from bot.ui.screen import Attachment, Screen
from bot.ui.stored_images import StoredImage, list_stored_images, replace_stored_images

log = logging.getLogger(__name__)

type ImageLoader = Callable[[str], Awaitable[bytes | None]]
"""Returns the bytes of the stored image with the given name, or None if there is none."""

# Attach Files may be the only missing permission.
_REFUSAL_CODES = (UPLOADS_LIMITED_CODE, MISSING_PERMISSIONS_CODE)


class RequiredUploadError(discord.HTTPException):
    """Discord refused a message that must not be sent without its stored image."""


def format_refused_picture() -> str:
    """Return what a player is told after a `RequiredUploadError`."""
    return _(
        "Discord does not let me upload this question's picture. "
        "I need **Attach Files** here; if I have it, try again later."
    )


class _Uploader(Protocol):
    load_image: ImageLoader | None


def handle_uploads[U: _Uploader, **P, T](
    send: Callable[Concatenate[U, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[U, P], Coroutine[Any, Any, T]]:
    """Decorate the method `send`, which takes a positional `Screen`.

    The screen's stored images are attached. A refused upload is retried once with no files,
    unless the screen requires them.
    """

    @wraps(send)
    def call_send(uploader: U, /, *args: P.args, **kwargs: P.kwargs) -> Coroutine[Any, Any, T]:
        """Return the coroutine of `send`, wrapped only if the screen has something to upload."""
        for screen in args:
            if isinstance(screen, Screen) and (screen.files or list_stored_images(screen)):
                break
        else:
            return send(uploader, *args, **kwargs)

        def send_screen(replacement: Screen) -> Coroutine[Any, Any, T]:
            """Call `send` with `replacement` in place of the original screen argument."""
            new_args: Any = [replacement if arg is screen else arg for arg in args]
            return send(uploader, *new_args, **kwargs)

        return _send_with_uploads(send_screen, screen, uploader.load_image)

    return call_send


async def _send_with_uploads[T](
    send: Callable[[Screen], Awaitable[T]], screen: Screen, load_image: ImageLoader | None
) -> T:
    """Send `screen` with its stored images; retry without optional files that Discord refuses."""
    images = list_stored_images(screen)
    try:
        return await send(await _attach_images(screen, images, load_image))
    except discord.HTTPException as error:
        if screen.requires_files or error.code not in _REFUSAL_CODES:
            raise
        if any(image.is_required for image in images):
            details = {"code": error.code, "message": error.text}
            raise RequiredUploadError(error.response, details) from error
        log.warning("Discord refused an upload; retrying without the files: %s", error)
    return await send(strip_files(_replace_images(screen)))


async def _attach_images(
    screen: Screen, images: list[StoredImage], load_image: ImageLoader | None
) -> Screen:
    """Attach `images`; if one is missing, replace all, or raise if any is required."""
    files = list(screen.files)
    for name in dict.fromkeys(image.name for image in images):
        data = await load_image(name) if load_image else None
        if data is None:
            if any(image.is_required for image in images):
                raise LookupError(f"the stored image {name} does not exist")
            return _replace_images(screen)
        files.append(Attachment(name, data))
    return replace(screen, files=tuple(files))


def _replace_images(screen: Screen) -> Screen:
    """Return a copy of `screen` with `replace_stored_images` applied to its components."""
    return replace(screen, components=replace_stored_images(screen.components))
