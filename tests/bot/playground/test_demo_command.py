"""`singularity demo` as a process, with the real bot."""

import os
import re
import signal
import subprocess
import sys
from urllib.request import urlopen

import pytest

from bot.cli import main


@pytest.mark.skipif(sys.platform == "win32", reason="signals cannot be sent there")
@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGTERM])
def test_demo_serves_page_and_cleans_up_on_signal(tmp_path, stop_signal):
    operator_environment = {
        "DATABASE_URL": f"sqlite:///{tmp_path}/operator.db",
        "TMPDIR": str(tmp_path),
    }
    with subprocess.Popen(
        [sys.executable, "-m", "bot", "demo", "--no-browser"],
        env=os.environ | operator_environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as demo:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", demo.stdout.readline())
            assert address, demo.stderr.read()
            with urlopen(address[0], timeout=30) as page:
                assert b"Singularity playground" in page.read()
            assert list(tmp_path.glob("*/playground.db"))
            demo.send_signal(stop_signal)
            _, errors = demo.communicate(timeout=60)
        finally:
            demo.kill()
    assert (demo.returncode, errors) == (0, "")
    assert not list(tmp_path.iterdir())


def test_demo_unknown_language_error_lists_supported_languages(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["singularity", "demo", "--language", "xx"])
    with pytest.raises(SystemExit, match="must be one of en, es, tr"):
        main()


def test_demo_missing_extra_error_shows_install_command(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["singularity", "demo"])
    monkeypatch.setitem(sys.modules, "simcord", None)
    with pytest.raises(SystemExit, match=r'pip install "\.\[demo\]"'):
        main()
