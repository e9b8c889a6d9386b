"""Serves the routes over HTTP to clients that have the token."""

import asyncio
import contextlib
import hmac
import re
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from deskhand.service.api import openapi  # noqa: F401 (it adds its route to the table)
from deskhand.service.api.routes import (  # noqa: F401 (they fill the table)
    backup_routes,
    desktop_routes,
    editor_routes,
    job_routes,
    library_routes,
    model_routes,
    review_routes,
    table_routes,
)
from deskhand.service.api.routing import PARTS, ROUTES, Route
from deskhand.service.api.stream import Viewers
from deskhand.service.failures import explained
from deskhand.service.jobs.service import Service
from deskhand.service.triggers.events import webhooks
from deskhand.service.triggers.events.webhooks import HOOKS
from deskhand.task.errors import BadInput, ErrorCode

_HOOK = re.compile(rf"{HOOKS}[0-9]{{1,9}}")


def build(service: Service, token: str, threads: Executor) -> ASGIApp:
    app = FastAPI(
        openapi_url=None,
        telemetry={
            "tracing": False,
            "metrics": False,
            "logs": False,
            "operation_spans": False,
            "auto_configure": False,
        },
    )
    for (method, path), route in ROUTES.items():
        app.add_api_route(path, _endpoint(service, route, threads), methods=[method])
    app.add_api_route(f"{HOOKS}{{number:int}}", _webhook(service, threads), methods=["POST"])
    app.add_api_websocket_route("/live", Viewers(service.events, service.desktops).serve)
    return _Guard(app, token)


class _Guard:
    """Checks the token and refuses browsers. It wraps the whole app, so no route can be left unguarded."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._expected = app, f"Bearer {token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        # Browsers add these headers themselves. No web page may drive the service, even if it has the token.
        if "origin" in headers or "sec-fetch-site" in headers:
            refusal = _error(403, "forbidden", "Web pages cannot use Deskhand's service.")
        elif scope["type"] == "http" and _HOOK.fullmatch(scope["path"]):  # a webhook checks a token of its own
            await self._app(scope, receive, send)
            return
        elif not hmac.compare_digest(headers.get("authorization", "").encode("latin-1"), self._expected):
            refusal = _error(
                401,
                "unauthorized",
                "The token is wrong. Put what `deskhand serve --token` prints there in DESKHAND_TOKEN.",
            )
        else:
            await self._app(scope, receive, send)
            return
        await (send({"type": "websocket.close"}) if scope["type"] == "websocket" else refusal(scope, receive, send))


def _endpoint(service: Service, route: Route, threads: Executor) -> Callable[[Request], Awaitable[Response]]:
    parts, takes_upload = {name: getattr(service, name) for name in PARTS}, route.takes_upload

    def answer(method: str, query: dict[str, str], body: bytes) -> Response:
        try:
            if method == "POST" and not takes_upload:
                result = route.call(parts, _decoded(body))
            else:
                result = route.call(parts, query | ({"content": body} if takes_upload else {}), from_text=True)
            if method != "GET" and not route.needs_service:
                service.events.announce_changes(asked=True)
            if isinstance(result, bytes):
                return Response(result, media_type="application/octet-stream")
            return _json(200, result)
        except Exception as error:
            return _json(400 if (told := explained(error))["kind"] == "input" else 409, {"error": told})

    async def endpoint(request: Request) -> Response:
        if (body := await _body(request, route.largest)) is None:
            return _error(
                413, "too_large", f"That is more than {route.largest >> 20} MB, which is too much for this request."
            )
        arguments = request.method, dict(request.query_params), body
        return await asyncio.get_running_loop().run_in_executor(threads, answer, *arguments)

    return endpoint


def _webhook(service: Service, threads: Executor) -> Callable[[Request], Awaitable[Response]]:
    def answer(number: int, token: str, key: str, body: bytes) -> Response:
        try:
            if not (row := webhooks.opened_by(service.library, number, token)):
                return _error(401, "unauthorized", "There is no such webhook, or its token is wrong.")
            return _json(202, {"run": service.triggered.call(row, _decoded(body), key)})
        except Exception as error:
            return _json(400 if (told := explained(error))["kind"] == "input" else 409, {"error": told})

    async def endpoint(request: Request) -> Response:
        if (body := await _body(request, webhooks.LARGEST_CALL)) is None:
            return _error(413, "too_large", f"A call can have {webhooks.LARGEST_CALL >> 10} kB at most.")
        token = request.headers.get("authorization", "").removeprefix("Bearer ") or request.query_params.get(
            "token", ""
        )
        arguments = request.path_params["number"], token, request.headers.get("idempotency-key", ""), body
        return await asyncio.get_running_loop().run_in_executor(threads, answer, *arguments)

    return endpoint


async def _body(request: Request, largest: int) -> bytes | None:
    if int(request.headers.get("content-length", 0)) > largest:
        return None
    body = bytearray()
    with contextlib.suppress(ClientDisconnect):  # half an upload must not pass for a whole one
        async for chunk in request.stream():
            body += chunk
            if len(body) > largest:
                return None
        return bytes(body)
    return None


def _decoded(body: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadInput(f"The body is no JSON object: {error}.") from error


def _json(status: int, content: object) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def _error(status: int, code: ErrorCode, message: str) -> Response:
    return _json(status, {"error": {"kind": "input", "code": code, "message": message}})
