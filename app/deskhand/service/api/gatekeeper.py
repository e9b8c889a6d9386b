"""Decides who gets in. It wraps the whole app, so no route can be left unguarded.

The service's own token opens every route, but never for a browser. A paired device's token opens a few routes, and
only for the service's own page.
"""

import hmac
import re

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deskhand.service.api.responses import refusal
from deskhand.service.companion import device_rights
from deskhand.service.companion.page_address import PAGE
from deskhand.service.jobs.service import Service
from deskhand.service.triggers.events.webhooks import HOOKS

_HOOK = re.compile(rf"{HOOKS}[0-9]{{1,9}}")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types worker"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_NO_PAGES = "Web pages cannot use Deskhand's service."
_WRONG_ADDRESS = (
    "Deskhand's page is not served under this address. Use the one that `deskhand link` prints, "
    "or name this one with `deskhand settings page-address`."
)
_WRONG_TOKEN = "The token is wrong. Put what `deskhand serve --token` prints there in DESKHAND_TOKEN."


class Gatekeeper:
    def __init__(self, app: ASGIApp, service: Service, token: str | None) -> None:
        """Without a token, it serves only the page and paired devices."""
        self._app, self._service, self._token = app, service, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = b"no-cache" if scope["path"].startswith(PAGE) and scope["method"] == "GET" else b"no-store"
                message["headers"] = [*message["headers"], *_HEADERS, (b"cache-control", caching)]
            await send(message)

        refused = self._refusal(scope)
        if refused and scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await (refused or self._app)(scope, receive, send_with_policy)

    def _refusal(self, scope: Scope) -> Response | None:
        headers, path, method = Headers(scope=scope), scope["path"], scope.get("method", "SOCKET")
        # A browser cannot set a header on a WebSocket, so the page gives its token as a subprotocol.
        given = headers.get("authorization", "").removeprefix("Bearer ") or [*scope.get("subprotocols", ()), ""][0]
        is_page = path in ("/", PAGE.rstrip("/")) or path.startswith(PAGE)
        if is_page or (device := self._service.devices.with_token(given)):
            is_encrypted = scope["scheme"] in ("https", "wss")
            if not self._service.address.admits(headers.get("host", ""), headers.get("origin"), is_encrypted):
                return refusal(403, "forbidden", _WRONG_ADDRESS)
            is_link = is_page and method == "GET"  # a mail may link to the page, but no other site may call it
            if not is_link and headers.get("sec-fetch-site", "same-origin") != "same-origin":
                return refusal(403, "forbidden", _NO_PAGES)
            if is_page:
                return None
            scope["device"] = device
            is_open = (method, path) in device_rights.OPEN_ROUTES or (method, path) == ("SOCKET", "/live")
            return None if is_open else refusal(403, "forbidden", device_rights.REFUSAL)
        is_owner = self._token and hmac.compare_digest(
            headers.get("authorization", "").encode("latin-1"), f"Bearer {self._token}".encode()
        )
        # Browsers add these headers themselves. The page of a removed device must learn that it is no longer paired.
        if "origin" in headers or "sec-fetch-site" in headers:
            was_paired = not is_owner and headers.get("sec-fetch-site") == "same-origin"
            return refusal(401, "unauthorized", _WRONG_TOKEN) if was_paired else refusal(403, "forbidden", _NO_PAGES)
        if is_owner or (self._token and method == "POST" and _HOOK.fullmatch(path)):  # a webhook has a token of its own
            return None
        return refusal(401, "unauthorized", _WRONG_TOKEN)
