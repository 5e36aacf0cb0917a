"""Where the server listens, and the names by which it is reached."""

import socket
from urllib.parse import urlsplit

import psutil
from msgspec import Struct

from grader.model.errors import InputError
from grader.model.hosts import is_loopback
from grader.model.messages import msg

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_USUAL_PORTS = {"http": 80, "https": 443}
_BACKLOG = 2048


class ServerAddress(Struct, frozen=True):
    """Where the server listens, and how it is reached."""

    host: str
    port: int
    url: str  # The origin that was given with --url, or empty.
    has_tls: bool  # The server itself encrypts.

    @property
    def is_behind_proxy(self) -> bool:
        return bool(self.url) and not self.has_tls

    @property
    def is_local(self) -> bool:
        return is_loopback(self.host)

    @property
    def is_secure(self) -> bool:
        return self.has_tls or self.url.startswith("https:")


def read_origin(url: str | None) -> str:
    """Turn --url into an origin, as a browser would send it."""
    if url is None:
        return ""
    try:
        parts = urlsplit(url)
        extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
        if parts.scheme not in _USUAL_PORTS or not parts.hostname or extras:
            raise ValueError
        port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
        return f"{parts.scheme}://{_bracketed(parts.hostname.encode('idna').decode())}{port}"
    except ValueError:
        raise InputError(
            msg("--url must be like https://judge.example.org, with no path.")
        ) from None


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, where = min(found, key=lambda each: each[0] != socket.AF_INET)
        return socket.create_server(where, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        raise InputError(
            msg(
                "The server cannot listen on {host}, port {port}: {cause}. "
                "Choose another --host or --port.",
                host=host,
                port=str(port),
                cause=str(getattr(error, "strerror", error)).partition(" (")[0],
            )
        ) from None


def own_addresses(*families: socket.AddressFamily) -> set[str]:
    cards = psutil.net_if_addrs().values()
    return {each.address for card in cards for each in card if each.family in families}


def links_to(address: ServerAddress) -> list[str]:
    """List the server's links, the likeliest first."""
    if address.url:
        return [address.url]
    hosts = [address.host]
    if address.host in ("0.0.0.0", "::"):
        own = "::1" if ":" in address.host else "127.0.0.1"
        others = own_addresses(socket.AF_INET6 if ":" in address.host else socket.AF_INET)
        hosts = [own, *sorted(each for each in others if each != own and "%" not in each)]
    scheme = "https" if address.has_tls else "http"
    return [f"{scheme}://{_bracketed(host)}:{address.port}" for host in hosts]


def link_for_others(address: ServerAddress) -> str:
    """Return the link for students, or "" with no network or several, where it would be a guess."""
    links = links_to(address)
    is_a_guess = len(links) > 2 or is_loopback(urlsplit(links[-1]).hostname or "")
    return "" if is_a_guess else f"{links[-1]}/"


def django_settings_for(address: ServerAddress) -> dict[str, object]:
    """Choose the allowed hosts and the cookies' flags. On loopback, any other host name is a page
    elsewhere that has pointed its own name at us."""
    names = [*_LOOPBACK_NAMES, _bracketed(address.host)]
    if address.url:
        names.append(_bracketed(urlsplit(address.url).hostname or ""))
    chosen: dict[str, object] = {
        "ALLOWED_HOSTS": names if address.is_local else ["*"],
        "CSRF_TRUSTED_ORIGINS": [address.url] if address.url else [],
        "CSRF_COOKIE_SECURE": address.is_secure,
        "SESSION_COOKIE_SECURE": address.is_secure,
        "HTTPS_ONLY": address.is_secure,
        "HTTPS_ORIGIN": address.url,
        "LOOPBACK_ONLY": address.is_local and not address.url,
    }
    if not address.is_local and not address.is_secure:
        # A browser that once came by HTTPS would let no plain page replace those cookies.
        chosen |= {"CSRF_COOKIE_NAME": "plain_csrf", "SESSION_COOKIE_NAME": "plain_session"}
    return chosen


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
