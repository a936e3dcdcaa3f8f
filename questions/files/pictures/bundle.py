"""Reads a ZIP archive that contains one question file and its images."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import PurePosixPath
from urllib.parse import unquote
from zipfile import ZipFile, ZipInfo

from questions.files.zip_parts import check_part_count, iterate_parts
from questions.issues import InvalidQuestionError, IssueKind
from questions.normalization import fold_case, normalize_whitespace

_QUESTION_FILE_SUFFIXES = (
    {".xlsx", ".ods", ".xls", ".csv", ".tsv"},
    {".json", ".jsonl", ".gift"},
    {".txt"},
)
"""In order of preference, so that a README.txt beside a sheet is ignored."""
_DOCUMENT_PART_PREFIXES = ("[Content_Types].xml", "mimetype", "xl/")
_UTF8_NAME_FLAG = 0x800


class Bundle:
    """The question file and the other files of an archive."""

    def __init__(self, files: dict[PurePosixPath, bytes]) -> None:
        """Raises `InvalidQuestionError` unless `files` has exactly one question file."""
        self._path = _find_question_file(files)
        self.filename = self._path.name
        self.data = files.pop(self._path)
        self._files = files
        self._paths_by_name: defaultdict[str, list[PurePosixPath]] = defaultdict(list)
        for path in files:
            for name in {path.name, path.stem}:
                self._paths_by_name[name].append(path)

    def find_image(self, reference: str) -> bytes | None:
        """Return the file at the path `reference`, or the only one with its name or stem.

        Raises `InvalidQuestionError` if several files match.
        """
        for text in (reference, unquote(reference)):
            path = _normalize_path(text)
            for candidate in (self._path.parent / path, path):
                if candidate in self._files:
                    return self._files[candidate]
            matches = self._paths_by_name.get(path.name, [])
            if len(matches) > 1:
                raise InvalidQuestionError(IssueKind.PICTURE_AMBIGUOUS, value=reference)
            if matches:
                return self._files[matches[0]]
        return None


def find_bundle(data: bytes) -> Bundle | None:
    """Return the content of the ZIP `data`, or None if it is an office document.

    Raises `InvalidQuestionError` if it is corrupt, past a limit, or has no single question file.
    """
    try:
        with ZipFile(BytesIO(data)) as archive:
            check_part_count(archive)
            if any(name.startswith(_DOCUMENT_PART_PREFIXES) for name in archive.namelist()):
                return None
            return Bundle(dict(_iterate_visible_files(archive)))
    except InvalidQuestionError, MemoryError:
        raise
    # zipfile and zlib have no common exception type for a corrupt or encrypted archive.
    except Exception as error:
        raise InvalidQuestionError(IssueKind.DAMAGED_WORKBOOK) from error


def _iterate_visible_files(archive: ZipFile) -> Iterator[tuple[PurePosixPath, bytes]]:
    """Yield each normalized path and content, skipping directories and hidden or lock files."""
    for part, content in iterate_parts(archive):
        path = _normalize_path(_decode_name(part))
        if not (part.is_dir() or path.name.startswith((".", "~$")) or "__macosx" in path.parts):
            yield path, content


def _decode_name(part: ZipInfo) -> str:
    """Return the ZIP entry's name, decoding it as UTF-8 if valid even without the UTF-8 flag."""
    # macOS writes UTF-8 names without the flag, so zipfile has decoded them as code page 437.
    if not part.flag_bits & _UTF8_NAME_FLAG:
        with suppress(UnicodeError):
            return part.filename.encode("cp437").decode()
    return part.filename


def _normalize_path(text: str) -> PurePosixPath:
    """Fold case, normalize whitespace and convert backslashes to get a POSIX path."""
    return PurePosixPath(fold_case(normalize_whitespace(text)).replace("\\", "/"))


def _find_question_file(files: dict[PurePosixPath, bytes]) -> PurePosixPath:
    """Return the only file of the most preferred type; raise if there are several or none."""
    for suffixes in _QUESTION_FILE_SUFFIXES:
        paths = [path for path in files if path.suffix in suffixes]
        if len(paths) > 1:
            raise InvalidQuestionError(
                IssueKind.SEVERAL_QUESTION_FILES, first=paths[0].name, second=paths[1].name
            )
        if paths:
            return paths[0]
    raise InvalidQuestionError(IssueKind.UNSUPPORTED_FILE)
