"""Where browsers reach the page, and which Host and Origin they may therefore send."""

import contextlib
import ipaddress
import socket
from collections.abc import Callable
from urllib.parse import urlsplit

from deskhand.service.library import settings
from deskhand.service.library.library import Library

PAGE = "/page/"
USUAL_PORT = 8766
_EVERY_ADDRESS = "0.0.0.0"


class PageAddress:
    def __init__(self, library: Library) -> None:
        self._library = library
        # The server sets these.
        self.local = ""
        self.listening: tuple[str, int] | None = None  # where other devices are served over TLS
        self.problem = ""  # why they are not, although that is turned on
        self.follow_settings: Callable[[], None] = lambda: None

    @property
    def wanted(self) -> tuple[str, int] | None:
        """Where the user wants other devices to be served."""
        if (setting := settings.OTHER_DEVICES.of(self._library)) in ("yes", "no"):
            return (_EVERY_ADDRESS, USUAL_PORT) if setting == "yes" else None
        host, _, port = setting.partition(":")
        return host, int(port)

    @property
    def chosen(self) -> str:
        """The origin that the user has named, such as that of a reverse proxy, or ""."""
        address = settings.PAGE_ADDRESS.of(self._library).lower().rstrip("/").removesuffix(":443")
        return "" if address == "none" else address

    @property
    def origin(self) -> str:
        """The origin for links."""
        if self.chosen or not self.listening:
            return self.chosen or self.local
        host, port = self.listening
        return f"https://{network_address() if host == _EVERY_ADDRESS else host}:{port}"

    def link(self, place: str) -> str:
        """The place goes into the fragment, which a browser sends to no server, and so into no log."""
        return f"{self.origin}{PAGE}#{place}"

    def admits(self, host: str, origin: str | None, is_encrypted: bool) -> bool:
        """Any other name could be a stranger's, made to point at this machine."""
        chosen, own = self.chosen, f"{'https' if is_encrypted else 'http'}://{host.lower()}"
        if chosen and f"https://{host.lower()}" == chosen:
            return origin in (None, chosen)
        # Some reverse proxies put the service's own address in Host.
        if origin not in (None, own) and not (chosen and origin == chosen):
            return False
        with contextlib.suppress(ValueError):
            name, machine = urlsplit(own).hostname or "", socket.gethostname().lower()
            if name == "localhost" or (is_encrypted and name in (machine, f"{machine}.local")):
                return True
            return ipaddress.ip_address(name).is_loopback or is_encrypted
        return False


def network_address() -> str:
    """Returns this machine's address in its network. Connecting a UDP socket only picks a route, and sends nothing."""
    with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()
