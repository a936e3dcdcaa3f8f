"""Decodes a text file, and reports the words that depend on an inferred encoding."""

import codecs
import re
from itertools import islice

lazy import chardet

from questions.files.collector import REPLACEMENT_CHARACTER, ParseResultBuilder
from questions.files.limits import MAX_FILE_BYTES
from questions.issues import InvalidQuestionError, IssueKind

OFFERED_ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Windows-1252",
    "cp1254": "Windows-1254",
    "cp1250": "Windows-1250",
    "mac-roman": "Mac Roman",
    "cp1251": "Windows-1251",
    "cp1253": "Windows-1253",
    "cp1257": "Windows-1257",
    "iso8859-2": "ISO 8859-2",
    "cp850": "DOS 850",
}
"""Display names by codec name."""

# In a small file, these outscore the Windows encodings that are far more common.
_RARE_ENCODINGS = ("mac-cyrillic", "mac-greek", "mac-iceland", "mac-latin2", "mac-turkish")
_NON_ASCII_RUN_PATTERN = re.compile(rb"[\x80-\xff][A-Za-z\x80-\xff]{0,20}")
_WORD_PREFIX_PATTERN = re.compile(rb"[A-Za-z]*\Z")
_MAX_SAMPLE_WORDS = 6


def decode_text(data: bytes, builder: ParseResultBuilder) -> str:
    """Return `data` as text with LF line endings, in the chosen or the detected encoding.

    Records an uncertain encoding in `builder`, with a warning if it was inferred. `builder` then
    rejects each row that contains an undecodable byte.
    """
    chosen_encoding = builder.options.encoding
    encoding = codecs.lookup(chosen_encoding or _detect_encoding(data)).name
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    display_name = OFFERED_ENCODINGS.get(encoding, encoding)
    if REPLACEMENT_CHARACTER in text:
        builder.lossy_encoding = display_name
    is_certain = encoding.startswith("utf") and not (chosen_encoding or builder.lossy_encoding)
    if not (is_certain or data.isascii()):
        words = _find_non_ascii_words(data)
        builder.layout.encoding = encoding
        builder.layout.encoding_samples = {
            codec: b", ".join(words).decode(codec, "replace")
            for codec in (*OFFERED_ENCODINGS, encoding)
        }
        if not (chosen_encoding or encoding.startswith("utf")):
            builder.add_file_warning(
                IssueKind.ENCODING_INFERRED,
                encoding=display_name,
                words=builder.layout.encoding_samples[encoding],
            )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _detect_encoding(data: bytes) -> str:
    """Detect the encoding with chardet; raise `InvalidQuestionError` if there is no match."""
    # Scan the whole file, because the only non-ASCII character may be in the last row.
    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
        exclude_encodings=_RARE_ENCODINGS,
        prefer_superset=True,
        max_bytes=MAX_FILE_BYTES,
    )["encoding"]
    if encoding is None:
        raise InvalidQuestionError(IssueKind.UNSUPPORTED_FILE)
    return encoding


def _find_non_ascii_words(data: bytes) -> list[bytes]:
    """Return the first words of `data` that each contain a new non-ASCII byte."""
    words = []
    seen_bytes = set(range(0x80))
    for match in islice(_NON_ASCII_RUN_PATTERN.finditer(data), 10_000):
        if not seen_bytes.issuperset(match[0]):
            seen_bytes.update(match[0])
            prefix = _WORD_PREFIX_PATTERN.findall(data, max(0, match.start() - 12), match.start())
            words.append(prefix[0] + match[0])
    return words[:_MAX_SAMPLE_WORDS]
