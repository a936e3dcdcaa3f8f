"""The ID cell of an exported row, which links it to its translations after it is edited.

The cell has the question's ID, then a checksum of each option: `0123456789abcdef.1a2b.3c4d`.
"""

from collections.abc import Sequence
from zlib import crc32


def format_row_id(question_id: str, options: Sequence[str]) -> str:
    """Return the ID cell for a row of the question `question_id` that has `options`."""
    return ".".join([question_id, *map(_compute_checksum, options)])


def parse_row_id(row_id: str) -> tuple[str, list[str]]:
    """Return (reference, option checksums). An ID that a host wrote has no checksums."""
    reference, *checksums = row_id.split(".")
    return (reference, checksums) if len(reference) == 16 else (row_id, [])


def find_exported_indexes(row_id: str, options: Sequence[str]) -> list[int] | None:
    """Return the index that each of `options` had in the export, or None if it is unknown.

    An edited option keeps its index, unless a moved option has taken it.
    """
    checksums = parse_row_id(row_id)[1]
    if len(set(checksums)) != len(options) or len(checksums) != len(options):
        return None
    indexes = {
        index: checksums.index(checksum)
        for index, checksum in enumerate(map(_compute_checksum, options))
        if checksum in checksums
    }
    all_indexes = range(len(options))
    indexes |= {i: i for i in all_indexes if i not in indexes and i not in indexes.values()}
    unused = iter([index for index in all_indexes if index not in indexes.values()])
    result = [indexes[index] if index in indexes else next(unused) for index in all_indexes]
    return result if len(set(result)) == len(result) else None


def is_answer_rewritten(row_id: str, options: Sequence[str]) -> bool:
    """Return True if the correct option, `options[0]`, was not among the exported options."""
    checksums = parse_row_id(row_id)[1]
    return bool(checksums) and _compute_checksum(options[0]) not in checksums


def _compute_checksum(option: str) -> str:
    """Return the low 16 bits of `option`'s CRC-32 as four hexadecimal digits."""
    return f"{crc32(option.encode()) & 0xFFFF:04x}"
