"""Reads and writes the `.env` file in the working directory, in any Unicode encoding."""

import io
import json
import os
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from bot.core.errors import OperatorError

ENV_FILE = Path(".env")
MAX_FILE_BYTES = 64 * 1024


def detect_encoding() -> str:
    """Return the encoding of `.env`. Raise `OperatorError` if a line is malformed."""
    return _parse_env_file()[0]


def list_variable_names() -> list[str]:
    """Return the names of the variables that `.env` defines."""
    return [line.key for line in _parse_env_file()[1] if line.key]


def write_setting(name: str, value: str) -> None:
    """Set `name` in `.env` atomically, keeping other lines and making it owner-only."""
    other_lines = "".join(
        line.original.string for line in _parse_env_file()[1] if (line.key or "").upper() != name
    )
    path = ENV_FILE.resolve()
    temp_path = path.with_name(f"{path.name}.new")
    try:
        temp_path.unlink(missing_ok=True)
        with open(temp_path, "x", encoding="utf-8", opener=open_owner_only) as file:
            file.write(f"{name}={value}\n{other_lines}")
        temp_path.replace(path)
    except OSError as error:
        raise OperatorError(f"{path} cannot be written: {error.strerror}") from None


def open_owner_only(path: str, flags: int) -> int:
    """Open `path` as an `opener` for `open`, creating the file with mode 0600."""
    return os.open(path, flags, 0o600)


def _parse_env_file() -> tuple[str, list[Binding]]:
    """Return the encoding and the parsed lines of `.env`."""
    if not ENV_FILE.is_file():
        return "utf-8", []
    try:
        with ENV_FILE.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise OperatorError(f".env is larger than {MAX_FILE_BYTES // 1024} KiB.")
        # Detects all of Notepad's Unicode encodings. chardet would retain 30 MiB permanently.
        encoding_name = json.detect_encoding(data)
        lines = list(parse_stream(io.TextIOWrapper(io.BytesIO(data), encoding_name)))
    except OSError as error:
        raise OperatorError(f".env cannot be read: {error.strerror}") from None
    except UnicodeError:
        raise OperatorError(".env is not Unicode text. Save it as UTF-8.") from None
    for line in lines:
        if line.error or (line.key and (line.value is None or not line.key.isidentifier())):
            text = line.original.string
            line_number = line.original.line + text[: -len(text.lstrip())].count("\n")
            raise OperatorError(f"Line {line_number} of .env is not of the form NAME=value.")
    return encoding_name, lines
