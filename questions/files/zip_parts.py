"""Reads the parts of a ZIP archive within the limits on their count and unpacked size."""

from collections.abc import Iterator
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from questions.files import limits
from questions.issues import InvalidQuestionError, IssueKind


def check_part_count(archive: ZipFile) -> None:
    """Raise `InvalidQuestionError` if `archive` has more than `MAX_ARCHIVE_PARTS`."""
    if len(archive.infolist()) > limits.MAX_ARCHIVE_PARTS:
        raise InvalidQuestionError(IssueKind.TOO_MANY_PARTS, limit=limits.MAX_ARCHIVE_PARTS)


def check_unpacked_size(byte_count: int) -> None:
    """Raise `InvalidQuestionError` if `byte_count` exceeds `MAX_UNPACKED_BYTES`."""
    if byte_count > limits.MAX_UNPACKED_BYTES:
        raise InvalidQuestionError(
            IssueKind.UNPACKED_TOO_LARGE,
            limit=limits.MAX_UNPACKED_BYTES // limits.BYTES_PER_MEGABYTE,
        )


def iterate_parts(archive: ZipFile) -> Iterator[tuple[ZipInfo, bytes]]:
    """Yield each part with its content, or raise `InvalidQuestionError` past the unpacked size."""
    byte_count = 0
    for part in archive.infolist():
        if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile(part.filename)
        # The size that an archive declares cannot be trusted.
        part.file_size = limits.MAX_UNPACKED_BYTES + 1
        with archive.open(part) as stream:
            content = stream.read(limits.MAX_UNPACKED_BYTES - byte_count + 1)
        byte_count += len(content)
        check_unpacked_size(byte_count)
        yield part, content
