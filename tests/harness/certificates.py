"""Creates TLS certificates for loopback servers."""

import subprocess


def write_server_certificate(directory):
    """Write a self-signed `server.crt` for 127.0.0.1 and its `server.key` into `directory`."""
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt"
    )
    # PostgreSQL accepts only a key that its own user owns.
    owner = directory.stat().st_uid
    subprocess.run(command.split(), cwd=directory, user=owner, capture_output=True, check=True)
