"""PostgreSQL connection URLs with libpq's options. Error messages never quote a password."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, quote

DRIVER_OPTIONS = frozenset(
    {
        *("host", "port", "dbname", "database", "user", "password", "passfile", "service"),
        *("sslmode", "sslcert", "sslkey", "sslpassword", "sslrootcert", "sslcrl", "sslnegotiation"),
        *("ssl_min_protocol_version", "ssl_max_protocol_version"),
        *("options", "target_session_attrs", "krbsrvname", "gsslib"),
    }
)
"""The options that asyncpg implements, or forwards to the server."""
_INTEGER_OPTIONS = frozenset(
    {
        *("connect_timeout", "tcp_user_timeout"),
        *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    }
)
_ALLOWED_VALUES = {
    "channel_binding": ("disable", "prefer", "require"),
    "gssencmode": ("disable", "prefer"),
    "load_balance_hosts": ("disable",),
    "ssl": ("true",),
    "sslcertmode": ("allow",),
    "sslmode": ("disable", "allow", "prefer", "require", "verify-ca", "verify-full"),
    "sslsni": ("1",),
}
# The bot sets its own application name and always uses UTF-8; servers no longer compress TLS.
_IGNORED_OPTIONS = frozenset(
    {"application_name", "fallback_application_name", "client_encoding", "sslcompression"}
)
_KNOWN_OPTIONS = DRIVER_OPTIONS | _INTEGER_OPTIONS | _IGNORED_OPTIONS | _ALLOWED_VALUES.keys()
_HOST_AND_PORT = re.compile(r"(\[[^\]]+\]|[^:\[\]\s]*)(:[0-9]{1,5})?")
_ENCODING_ADVICE = "In a password or an option's value, write @ as %40, ? as %3F and & as %26"


def normalize_url(url: str) -> str:
    """Return `url` with its user and password percent-encoded, so that all parsers agree on them.

    Raises ValueError if `url` is ambiguous or has an unsupported option.
    """
    scheme, _, remainder = url.partition("://")
    credentials, location = _split_credentials(remainder)
    location, _, query = location.partition("?")
    hosts, slash, database = location.partition("/")
    if not all(map(_HOST_AND_PORT.fullmatch, hosts.split(","))):
        raise ValueError("expected postgresql://user:password@host:port/name, with a numeric port")
    _validate_options(query)
    parameters = [query] if query else []
    if "," in hosts:
        # SQLAlchemy parses one host only. asyncpg reads a list from this option.
        parameters.append(f"host={quote(hosts)}")
        hosts = ""
    userinfo = ":".join(quote(part, safe="%") for part in credentials.split(":", 1))
    authority = f"{userinfo}@{hosts}" if userinfo else hosts
    return f"{scheme}://{authority}{slash}{database}?{'&'.join(parameters)}".removesuffix("?")


def requires_verified_server(options: Mapping[str, str]) -> bool:
    """Whether `options` call for sslmode=verify-full.

    asyncpg has no channel binding. Verifying the certificate and host name defeats the same
    man-in-the-middle attack, so it replaces channel_binding=require.
    """
    return options.get("channel_binding") == "require" or options.get("sslrootcert") == "system"


def _split_credentials(remainder: str) -> tuple[str, str]:
    """Split at the last @ before the query, because a password may contain @, / and ?."""
    query_start = re.search(r"\?(\w+)=", remainder)
    query_index = query_start.start() if query_start else len(remainder)
    credentials, _, location = remainder[:query_index].rpartition("@")
    query = remainder[query_index:]
    if query_start and "@" in query:
        is_option_value = (
            query_start[1] in _KNOWN_OPTIONS
            and ":" not in credentials
            and "/" in location
            and not re.search(r"@[^&]*[/?]", query)
        )
        if not is_option_value:
            raise ValueError(f"it is ambiguous which @ ends the password. {_ENCODING_ADVICE}")
    return credentials, location + query


def _validate_options(query: str) -> None:
    """Raise `ValueError` if the URL query has an unknown, invalid or conflicting option."""
    options: dict[str, str] = {}
    for name, value in parse_qsl(query, keep_blank_values=True):
        if name not in _KNOWN_OPTIONS:
            # After an unencoded &, `name` is the rest of the password.
            if options.keys() & {"password", "sslpassword"}:
                raise ValueError(f"an option after the password is unknown. {_ENCODING_ADVICE}")
            raise ValueError(
                f"the option {name!r} is unknown or unsupported. Remove it, or if it is a server "
                f"setting, write options=-c%20{name}%3DVALUE"
            )
        if name in _INTEGER_OPTIONS and not re.fullmatch(r"[0-9]{1,9}", value):
            raise ValueError(f"the option {name} must be a non-negative integer")
        if name in _ALLOWED_VALUES and value not in _ALLOWED_VALUES[name]:
            raise ValueError(f"the option {name} must be {' or '.join(_ALLOWED_VALUES[name])}")
        options[name] = value
    if requires_verified_server(options) and options.get("sslmode") == "disable":
        raise ValueError(
            "channel_binding=require and sslrootcert=system need TLS: remove sslmode=disable"
        )
