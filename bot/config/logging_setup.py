"""Logging configuration that redacts tokens."""

import logging
import re

from bot.config.settings import Settings

# Interaction tokens are part of the URLs that discord.py logs.
_TOKEN_IN_URL_PATTERN = re.compile(r"(/(?:interactions|webhooks)/\d+/)[^/\s?'\"]+")


class _RedactingFormatter(logging.Formatter):
    def __init__(self, token: str | None) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        """Format `record`, replacing the bot token and interaction tokens with `[token]`."""
        line = _TOKEN_IN_URL_PATTERN.sub(r"\1[token]", super().format(record))
        return line.replace(self._token, "[token]") if self._token else line


def configure_logging(settings: Settings) -> None:
    """Log to stderr at `settings.log_level`, redacting bot and interaction tokens."""
    token = settings.discord_token
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter(token.get_secret_value() if token else None))
    # Libraries log whole payloads and rows at DEBUG, so that level applies only to this project.
    level = logging.getLevelNamesMapping()[settings.log_level]
    logging.basicConfig(level=max(level, logging.INFO), handlers=[handler], force=True)
    for package in ("bot", "cogs", "questions"):
        logging.getLogger(package).setLevel(level)
