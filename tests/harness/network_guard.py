"""Blocks network access from tests to other hosts."""

import ipaddress
import os
import socket
from urllib.parse import urlsplit


def is_loopback_host(host):
    """Return True if `host` is a loopback address, "localhost" or empty."""
    if isinstance(host, bytes):
        host = host.decode()
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "", "localhost")


def block_external_hosts(patch):
    """Make DNS lookups and connections fail, except to loopback and the test database."""
    getaddrinfo, connect = socket.getaddrinfo, socket.socket.connect
    database_host = urlsplit(os.environ.get("TEST_DATABASE_URL", "")).hostname
    allowed = {database_host}
    if not is_loopback_host(database_host):
        allowed |= {address[0] for *_, address in getaddrinfo(database_host, None)}

    def check_host(host):
        if not is_loopback_host(host) and host not in allowed:
            raise RuntimeError(f"a test tried to connect to external host {host}")

    def guarded_getaddrinfo(host, *args, **options):
        check_host(host)
        return getaddrinfo(host, *args, **options)

    def guarded_connect(self, address):
        if self.family in (socket.AF_INET, socket.AF_INET6):
            check_host(address[0])
        return connect(self, address)

    patch.setattr(socket, "getaddrinfo", guarded_getaddrinfo)
    patch.setattr(socket.socket, "connect", guarded_connect)
