"""The settings that the Docker image gives the bot."""

import ipaddress
import re
from pathlib import Path

from bot.config.settings import load_settings

DOCKERFILE = Path(__file__).parents[2] / "Dockerfile"


def test_dockerfile_metrics_port_is_exposed_on_every_interface(monkeypatch):
    instructions = DOCKERFILE.read_text().replace("\\\n", "")
    for name, value in re.findall(r"(METRICS_\w+)=(\S+)", re.search("\nENV .*", instructions)[0]):
        monkeypatch.setenv(name, value)
    settings = load_settings()
    assert ipaddress.ip_address(settings.metrics_host).is_unspecified
    assert f"\nEXPOSE {settings.metrics_port}\n" in instructions
