"""Converts a host's image to a small picture that has no metadata and fits a phone."""

import hashlib
import warnings
from collections.abc import Buffer
from io import BytesIO

from PIL import Image, ImageOps, ImageStat

from questions.files import limits
from questions.issues import InvalidQuestionError, IssueKind

_INPUT_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_MAX_SIZE_PIXELS = (720, 480)
_MIN_ASPECT_RATIO = 1.5
"""A narrower picture is padded, or it would push the answer buttons off a phone's screen."""
_PADDING_COLOR = (128, 132, 142)
_JPEG_QUALITY = 80
_MAX_LOSSLESS_BYTES = 24_000
"""A PNG up to this size is preferred, which keeps flags, maps and text sharp."""
_MAX_UNCHANGED_BYTES = 300_000
_MIN_LIGHT_LUMINANCE = 200


def resize_picture(data: bytes) -> tuple[str, bytes]:
    """Return (content-addressed name, resized picture), or raise `InvalidQuestionError`.

    The function is idempotent, so an exported question keeps its ID and its picture's quality.
    """
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(data), formats=_INPUT_FORMATS) as image,
        ):
            if image.width * image.height > limits.MAX_PICTURE_MEGAPIXELS * 1_000_000:
                raise Image.DecompressionBombError
            if _is_resized_jpeg(image, data):
                image.load()
                extension = "jpg"
            else:
                extension, data = _encode_picture(_fit_picture(image))
    except Image.DecompressionBombError:
        raise InvalidQuestionError(
            IssueKind.PICTURE_TOO_LARGE, limit=limits.MAX_PICTURE_MEGAPIXELS
        ) from None
    except MemoryError:
        raise
    # Pillow's decoders have no common exception type for a corrupt file.
    except Exception as error:
        raise InvalidQuestionError(IssueKind.PICTURE_UNREADABLE) from error
    return f"{hashlib.sha256(data).hexdigest()[:32]}.{extension}", data


def _is_resized_jpeg(image: Image.Image, data: bytes) -> bool:
    """Return whether `image` is a complete RGB JPEG within the size limits and without metadata."""
    return (
        image.format == "JPEG"
        and image.mode == "RGB"
        and image.width <= _MAX_SIZE_PIXELS[0]
        and image.height <= _MAX_SIZE_PIXELS[1]
        and image.width >= _compute_min_width(image)
        and [marker for marker, _ in getattr(image, "applist", ())] == ["APP0"]
        and data.endswith(b"\xff\xd9")
        and len(data) <= _MAX_UNCHANGED_BYTES
    )


def _compute_min_width(image: Image.Image) -> int:
    """Return the width at which `image` would have `_MIN_ASPECT_RATIO`."""
    return int(image.height * _MIN_ASPECT_RATIO)


def _fit_picture(image: Image.Image) -> Image.Image:
    """Return `image` upright, opaque, within `_MAX_SIZE_PIXELS` and padded, on a new canvas."""
    image.draft("RGB", (max(_MAX_SIZE_PIXELS),) * 2)
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):
        # Conversion would clip 16-bit gray levels to white.
        image = image.point(lambda level: level / 256)
    # Each full-size copy takes up to 200 MB, and resizing makes one more if there is alpha.
    if image.has_transparency_data or image.mode not in ("RGB", "L"):
        mode = "RGBA" if image.has_transparency_data else "RGB"
        image = image if image.mode == mode else image.convert(mode)
    image.thumbnail(_MAX_SIZE_PIXELS, Image.Resampling.LANCZOS)
    image = image.convert("RGBA")
    # A transparent logo must stay visible, whether it is dark or light.
    alpha = image.getchannel("A")
    statistics = ImageStat.Stat(image.convert("L"), alpha)
    is_light = statistics.count[0] and statistics.mean[0] >= _MIN_LIGHT_LUMINANCE
    opaque = Image.new("RGB", image.size, _PADDING_COLOR if is_light else "white")
    opaque.paste(image, mask=alpha)
    width = max(image.width, _compute_min_width(image))
    canvas = Image.new("RGB", (width, image.height), _PADDING_COLOR)
    canvas.paste(opaque, ((width - image.width) // 2, 0))
    return canvas


def _encode_picture(image: Image.Image) -> tuple[str, bytes]:
    """Return the extension and bytes of a PNG, or of a JPEG if smaller and the PNG is too large."""
    jpeg = BytesIO()
    image.save(jpeg, "JPEG", quality=_JPEG_QUALITY, optimize=True)
    # Encoding a whole photograph as a PNG would take longer than all other steps together.
    png = _BoundedBuffer(max(_MAX_LOSSLESS_BYTES, jpeg.tell()))
    try:
        image.save(png, "PNG")
    except BufferError:
        return "jpg", jpeg.getvalue()
    return "png", png.getvalue()


class _BoundedBuffer(BytesIO):
    """A buffer that stops its writer at `max_bytes`."""

    def __init__(self, max_bytes: int) -> None:
        super().__init__()
        self._max_bytes = max_bytes

    def write(self, data: Buffer, /) -> int:
        """Append `data`, and raise `BufferError` if the buffer then exceeds `max_bytes`."""
        byte_count = super().write(data)
        if self.tell() > self._max_bytes:
            raise BufferError(f"The buffer exceeds max_bytes={self._max_bytes}.")
        return byte_count
