"""The operator's settings, from the environment or `.env`."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.config import env_file
from bot.config.postgres_url import normalize_url
from bot.core.errors import OperatorError

MAX_SHARDS = 10_000
_DRIVERS_BY_SCHEME = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
_STRIPPED_CHARACTERS = " \t\r\n\xa0\u200b\"'“”‘’"


def _get_default_database_url() -> str:
    """Return the URL of a SQLite file in the user's data directory."""
    return f"sqlite+aiosqlite:///{user_data_path('singularity', False) / 'singularity.db'}"


class Settings(BaseSettings):
    """Validated configuration. Each field is an environment variable in upper case."""

    model_config = SettingsConfigDict(
        env_file=env_file.ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
        hide_input_in_errors=True,
    )

    discord_token: SecretStr | None = None
    database_url: str = Field(default_factory=_get_default_database_url, repr=False)
    question_files: Annotated[tuple[Path, ...], NoDecode] = ()
    discord_api_url: str | None = None
    discord_gateway_url: str | None = None
    opentdb_sync: bool = True
    opentdb_url: str = "https://opentdb.com"
    opentdb_interval: float = Field(default=5.2, gt=0, allow_inf_nan=False)
    shard_count: int | None = Field(default=None, ge=1, le=MAX_SHARDS)
    shard_ids: Annotated[tuple[int, ...], NoDecode] = ()
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    metrics_port: int | None = Field(default=None, ge=1, le=65535)
    metrics_host: str = "127.0.0.1"

    @model_validator(mode="before")
    @classmethod
    def _strip_quotes(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Strip the quotes that Docker and Windows retain, and spaces; drop empty values."""
        stripped = {
            name: value.strip(_STRIPPED_CHARACTERS) if isinstance(value, str) else value
            for name, value in values.items()
        }
        return {name: value for name, value in stripped.items() if value != ""}

    @field_validator("discord_token", mode="before")
    @classmethod
    def _normalize_token(cls, token: Any) -> Any:
        """Strip a `Bot ` prefix; raise `ValueError` unless the rest is visible ASCII."""
        if not isinstance(token, str):
            return token
        token = token.removeprefix("Bot ")
        if not re.fullmatch(r"[!-~]*", token):
            raise ValueError("it contains a space or another character that no token has")
        return token

    @field_validator("database_url")
    @classmethod
    def _select_async_driver(cls, url: str) -> str:
        """Rewrite `url` to use the async driver; raise `ValueError` unless SQLite or PostgreSQL."""
        scheme, separator, rest = url.partition("://")
        driver = _DRIVERS_BY_SCHEME.get(scheme, scheme)
        if not separator or driver not in _DRIVERS_BY_SCHEME.values():
            raise ValueError("it must begin with sqlite:/// or postgresql://")
        url = f"{driver}://{rest}"
        return normalize_url(url) if driver.startswith("postgresql") else url

    @field_validator("question_files", mode="before")
    @classmethod
    def _split_paths(cls, paths: Any) -> Any:
        """Split a string at commas, semicolons and `os.pathsep` into paths with `~` expanded."""
        if not isinstance(paths, str):
            return paths
        parts = (part.strip() for part in re.split(f"[,;{os.pathsep}]", paths))
        return [Path(part).expanduser() for part in parts if part]

    # "Before" validators run in reverse order of definition.
    @field_validator("database_url", "question_files", mode="before")
    @classmethod
    def _reject_control_characters(cls, value: Any) -> Any:
        """Raise `ValueError` for a control character, which an unescaped backslash produces."""
        if isinstance(value, str) and re.search(r"[\x00-\x1f]", value):
            raise ValueError("between double quotes a backslash is an escape. Leave the quotes out")
        return value

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _split_shard_ids(cls, value: Any) -> Any:
        """Split a string at commas and whitespace; return any other value unchanged."""
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("shard_ids")
    @classmethod
    def _deduplicate_shard_ids(cls, shard_ids: tuple[int, ...]) -> tuple[int, ...]:
        """Return the distinct `shard_ids` in ascending order."""
        return tuple(sorted(set(shard_ids)))

    @field_validator("log_level", mode="before")
    @classmethod
    def _normalize_log_level(cls, level: str) -> str:
        """Convert `level` to uppercase."""
        return level.upper()

    @field_validator("discord_api_url")
    @classmethod
    def _validate_api_url(cls, url: str | None) -> str | None:
        """Require an HTTP(S) URL ending in `/api/v10`, if set, and strip its trailing slash."""
        if url and not re.fullmatch(r"https?://\S+/api/v10/?", url):
            raise ValueError("it must be an http or https address that ends in /api/v10")
        return url and url.rstrip("/")

    @field_validator("discord_gateway_url")
    @classmethod
    def _validate_gateway_url(cls, url: str | None) -> str | None:
        """Require a `ws://` or `wss://` URL, if set."""
        if url and not re.fullmatch(r"wss?://\S+", url):
            raise ValueError("it must begin with ws:// or wss://")
        return url

    @field_validator("opentdb_url")
    @classmethod
    def _validate_opentdb_url(cls, url: str) -> str:
        """Require an HTTP(S) URL and strip its trailing slashes."""
        if not re.fullmatch(r"https?://\S+", url):
            raise ValueError("it must begin with http:// or https://")
        return url.rstrip("/")

    @model_validator(mode="after")
    def _validate_shards(self) -> Self:
        """Require any `shard_ids` to be below `shard_count`, and reject them with SQLite."""
        if any(not 0 <= shard_id < (self.shard_count or 0) for shard_id in self.shard_ids):
            raise ValueError("SHARD_IDS needs SHARD_COUNT, and each id must be below it")
        if self.shard_ids and self.database_url.startswith("sqlite"):
            raise ValueError(
                "SHARD_IDS needs a PostgreSQL DATABASE_URL: processes cannot share a SQLite file"
            )
        return self

    def require_token(self) -> str:
        """Return the Discord token, or raise `OperatorError` if it is not set."""
        if self.discord_token is None:
            advice = "Run `singularity setup`, or put it in .env or the environment."
            if Path(".env.txt").exists():
                advice = "Your editor saved .env as .env.txt: rename it."
            raise OperatorError(f"DISCORD_TOKEN is not set. {advice}")
        return self.discord_token.get_secret_value()


def load_settings(**overrides: Any) -> Settings:
    """Load the settings from `overrides`, the environment and `.env`.

    Raises `OperatorError` that names each invalid setting without revealing its value.
    """
    try:
        return Settings(_env_file_encoding=env_file.detect_encoding(), **overrides)
    except ValidationError as error:
        raise OperatorError("\n".join(map(_format_validation_error, error.errors()))) from None


def _format_validation_error(error: Any) -> str:
    """Format a Pydantic error, naming the environment variable if it concerns one field."""
    reason = str(error["msg"]).removeprefix("Value error, ")
    return f"{error['loc'][0].upper()} is not valid: {reason}" if error["loc"] else reason
