"""Runs unmodified Red-DiscordBot without its version check, in Red's own environment."""

import os
import sys

import redbot  # type: ignore[import-not-found]
from redbot import __main__ as red
from redbot.core import _events  # type: ignore[import-not-found]

from benchmarks.baselines.redirect import override_endpoints


async def get_installed_version() -> tuple[object, None]:
    """Replace Red's online version check."""
    return redbot.version_info, None


if __name__ == "__main__":
    _events.fetch_latest_red_version_info = get_installed_version
    os.environ["RED_TOKEN"] = override_endpoints()
    sys.argv[1:] = ["peer", "--prefix", "!", "--no-prompt", "--load-cogs", "trivia"]
    red.main()
