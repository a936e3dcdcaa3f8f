import os
from pathlib import Path

import pytest

from bot.config import env_file
from bot.config.settings import Settings, load_settings
from bot.core.errors import OperatorError
from tests.conftest import ROOT

TOKEN = "MTIz.abc-DEF_1.xyz"


@pytest.fixture(autouse=True)
def _temp_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    "assignment", ["={}", " = {} ", '="{}"', "=' {} '", "=“{}”", "=Bot {} # mine"]
)
def test_env_file_accepts_notepad_encodings_and_quoting(encoding, assignment):
    bom = "\ufeff" if encoding == "utf-16-be" else ""
    text = f"{bom}DISCORD_TOKEN{assignment.format(TOKEN)}\r\n\r\nQUESTION_FILES=José\\new.csv\r\n"
    Path(".env").write_bytes(text.encode(encoding))
    settings = load_settings()
    assert settings.require_token() == TOKEN
    assert settings.question_files == (Path("José\\new.csv"),)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"\n# note\n\nDATABASE_URL: sqlite:///secret.db\n", "Line 4 of .env"),
        (b"LOG_LEVEL=info\nsecret.token\n", "Line 2 of .env"),
        (b'DISCORD_TOKEN="secret\n', "Line 1 of .env"),
        ("QUESTION_FILES=José.csv".encode("cp1252"), "Save it as UTF-8"),
        (b'QUESTION_FILES="C:\\new\\secret.csv"', "QUESTION_FILES is not valid: between double"),
        (b"DISCORD_TOKEN=my secret", "DISCORD_TOKEN is not valid"),
        (b"DATABASE_URL=mysql://bot:secret@db/bot", "DATABASE_URL is not valid"),
        (b"METRICS_PORT=70000", "METRICS_PORT is not valid"),
        (b"SHARD_COUNT=2\nSHARD_IDS=2", "each id must be below"),
        (b"SHARD_COUNT=2\nSHARD_IDS=1", "SHARD_IDS needs a PostgreSQL"),
        pytest.param(b"#" * 70_000, "larger than 64 KiB", id="huge"),
    ],
)
def test_invalid_env_file_error_omits_values(content, expected):
    Path(".env").write_bytes(content)
    with pytest.raises(OperatorError, match=expected) as error:
        load_settings()
    assert "secret" not in str(error.value)


def test_quotes_in_environment_values_are_stripped(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", '"postgres://bot@db/bot"')
    monkeypatch.setenv("METRICS_PORT", '""')
    settings = load_settings()
    assert (settings.database_url, settings.metrics_port) == (
        "postgresql+asyncpg://bot@db/bot",
        None,
    )


def test_missing_token_error_mentions_env_txt():
    Path(".env.txt").write_text(f"DISCORD_TOKEN={TOKEN}")
    with pytest.raises(OperatorError, match="rename it"):
        load_settings().require_token()


def test_write_setting_preserves_other_lines():
    Path(".env").write_bytes("# Mine\r\nDISCORD_TOKEN=old\r\nLOG_LEVEL=debug".encode("utf-16"))
    env_file.write_setting("DISCORD_TOKEN", TOKEN)
    assert Path(".env").read_text() == f"DISCORD_TOKEN={TOKEN}\n# Mine\nLOG_LEVEL=debug"
    assert os.listdir() == [".env"]  # noqa: PTH208


def test_env_example_and_manual_list_every_setting():
    example, manual = ((ROOT / name).read_text() for name in (".env.example", "docs/operators.md"))
    for name in map(str.upper, Settings.model_fields):
        assert f"{name}=" in example
        assert f"`{name}`" in manual
    Path(".env").write_text(example)
    assert load_settings() == Settings(_env_file=None)
