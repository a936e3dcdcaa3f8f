"""Restricts a benchmark and its bots to their own loopback network."""

import os
import shutil
import socket
import struct
import subprocess
import sys

_ISOLATED_VARIABLE = "SINGULARITY_BENCHMARK_ISOLATED"
# The second needs no privileges, but then root cannot make a database read-only. It keeps the user
# ID, because PostgreSQL does not run as root.
_UNSHARE_COMMANDS = (
    ["unshare", "--net"],
    ["unshare", "--map-current-user", "--keep-caps", "--net"],
)
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


def isolate_network() -> None:
    """Re-execute this program in a new network namespace, if the system allows it."""
    if os.environ.get(_ISOLATED_VARIABLE):
        import fcntl

        with socket.socket() as control_socket:
            fcntl.ioctl(control_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    elif shutil.which("unshare"):
        for command in _UNSHARE_COMMANDS:
            if not subprocess.run([*command, "true"], capture_output=True).returncode:
                os.environ[_ISOLATED_VARIABLE] = "1"
                os.execvp("unshare", [*command, sys.executable, *sys.orig_argv[1:]])
