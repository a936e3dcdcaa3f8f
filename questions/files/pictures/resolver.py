"""Determines each row's picture, and enforces the limits on a file's pictures."""

import re
from urllib.parse import quote

from questions.files import limits
from questions.issues import InvalidQuestionError, IssueKind
lazy from questions.files.pictures.bundle import Bundle
lazy from questions.files.pictures.resizing import resize_picture

type AnchoredPictures = dict[int, list[bytes | str]]
"""The images on a sheet, each as its bytes or its link, by 1-based row number."""

_EMPTY_REFERENCES = {"", "-", "–", "—", "0", "no", "none", "null", "false", "n/a", "yok"}
_LINK_PATTERN = re.compile(
    r"https://((?:[\w-]+\.)+[^\W\d][\w-]+(?::\d{1,5})?)([/?#].*)?", re.IGNORECASE
)
_URL_START_PATTERN = re.compile(r"[a-z]+://|www\.|data:", re.IGNORECASE)
_URL_PUNCTUATION = "%/:?#[]@!$&'()*+,;="


class PictureResolver:
    """Converts rows' references and anchored images to values of `Question.picture`."""

    def __init__(self) -> None:
        self.bundle: Bundle | None = None
        self.anchored_pictures: AnchoredPictures = {}
        """Those of the current sheet."""
        self.pictures: dict[str, bytes] = {}
        """The resized pictures, by name."""
        self._results: dict[bytes, str | InvalidQuestionError] = {}
        self._question_count = self._byte_count = 0

    def resolve_picture(self, row_number: int, reference: str) -> str:
        """Return the row's link, the name of its image after resizing and storing it, or "".

        An image anchored to the row overrides `reference`, which is a link or a file name.
        Raises `InvalidQuestionError` if the row has a picture that cannot be shown.
        """
        anchored = list(dict.fromkeys(self.anchored_pictures.get(row_number, ())))
        if len(anchored) > 1:
            raise InvalidQuestionError(IssueKind.SEVERAL_PICTURES)
        source = anchored[0] if anchored else reference
        if isinstance(source, bytes):
            return self._store_picture(source)
        if _URL_START_PATTERN.match(source):
            return _normalize_link(source)
        if self.bundle and source and (data := self.bundle.find_image(source)) is not None:
            return self._store_picture(data)
        if not anchored and source.lower() in _EMPTY_REFERENCES:
            return ""
        raise InvalidQuestionError(IssueKind.PICTURE_NOT_FOUND, value=str(source))

    def _store_picture(self, data: bytes) -> str:
        """Store a picture once per `data` and return its name; enforce the question limit."""
        if self._question_count >= limits.MAX_PICTURE_QUESTIONS:
            raise _build_limit_error()
        if data not in self._results:
            try:
                self._results[data] = self._add_picture(data)
            except InvalidQuestionError as error:
                self._results[data] = error
        result = self._results[data]
        if isinstance(result, InvalidQuestionError):
            raise result.with_traceback(None)
        self._question_count += 1
        return result

    def _add_picture(self, data: bytes) -> str:
        """Resize and store a picture and return its name; raise past the total byte limit."""
        if self._byte_count > limits.MAX_PICTURE_BYTES:
            raise _build_limit_error()
        name, resized = resize_picture(data)
        if name not in self.pictures:
            self._byte_count += len(resized)
            if self._byte_count > limits.MAX_PICTURE_BYTES:
                raise _build_limit_error()
            self.pictures[name] = resized
        return name


def _build_limit_error() -> InvalidQuestionError:
    """Build the `TOO_MANY_PICTURES` error with the count and size limits."""
    return InvalidQuestionError(
        IssueKind.TOO_MANY_PICTURES,
        count=limits.MAX_PICTURE_QUESTIONS,
        limit=limits.MAX_PICTURE_BYTES // limits.BYTES_PER_MEGABYTE,
    )


def _normalize_link(text: str) -> str:
    """Return the https URL `text` percent-encoded, since Discord rejects a malformed one."""
    if match := _LINK_PATTERN.fullmatch(text):
        link = f"https://{match[1].lower()}{quote(match[2] or '', safe=_URL_PUNCTUATION)}"
        if len(link) <= limits.MAX_LINK_LENGTH and link.isascii():
            return link
    raise InvalidQuestionError(
        IssueKind.BAD_PICTURE_LINK, value=str(text), limit=limits.MAX_LINK_LENGTH
    )
