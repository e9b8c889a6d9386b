"""Serves the routes over HTTP. `gatekeeper.py` decides to whom."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor, Future

from fastapi import FastAPI, Request, Response
from starlette.types import ASGIApp

from deskhand.service.api import openapi  # noqa: F401 (it adds its route to the table)
from deskhand.service.api.page_files import add_page
from deskhand.service.api.responses import body_of, decoded, failure, json_response, refusal
from deskhand.service.api.routes import (  # noqa: F401 (they fill the table)
    backup_routes,
    companion_routes,
    desktop_routes,
    editor_routes,
    job_routes,
    library_routes,
    mailbox_routes,
    model_routes,
    paper_routes,
    review_routes,
    speech_routes,
    table_routes,
)
from deskhand.service.api.routing import PARTS, ROUTES, Route
from deskhand.service.api.stream import Viewers
from deskhand.service.companion import device_rights
from deskhand.service.jobs.service import Service
from deskhand.service.triggers.events import webhooks
from deskhand.service.triggers.events.webhooks import HOOKS

ANSWERS_KEPT = 200


def build(service: Service, threads: Executor) -> ASGIApp:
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
    app.add_api_websocket_route("/live", Viewers(service.events, service.desktops, service.devices).serve)
    add_page(app, service)
    return app


def _endpoint(service: Service, route: Route, threads: Executor) -> Callable[[Request], Awaitable[Response]]:
    parts, takes_upload = {name: getattr(service, name) for name in PARTS}, route.takes_upload
    answers: dict[object, Future[Response]] = {}  # those of the latest requests with an Idempotency-Key
    lock = threading.Lock()

    def answer(request: Request, body: bytes) -> Response:
        method, is_device = request.method, "device" in request.scope
        reword = device_rights.reworded if is_device else lambda reply: reply
        try:
            is_json = method == "POST" and not takes_upload
            arguments = (
                decoded(body) if is_json else {**request.query_params, **({"content": body} if takes_upload else {})}
            )
            if is_device:
                shared = desktop_routes.shared_path(service.library, service.desktops)
                device_rights.check(method, request.scope["path"], arguments, shared)
            result = route.call(parts, arguments, from_text=not is_json)
            if request.scope["path"] == "/desktop/take-over":
                service.desktops.own.taken_by = request.scope["device"].name if is_device else ""
            if method != "GET" and not route.needs_service:
                service.events.announce_changes(asked=True)
            if isinstance(result, bytes):
                return Response(result, media_type="application/octet-stream")
            return json_response(200, reword(result))
        except Exception as error:
            return failure(error, reword)

    async def endpoint(request: Request) -> Response:
        if (body := await body_of(request, route.largest)) is None:
            return refusal(
                413, "too_large", f"That is more than {route.largest >> 20} MB, which is too much for this request."
            )
        if request.method == "GET" or not (key := request.headers.get("idempotency-key")):
            return await asyncio.wrap_future(threads.submit(answer, request, body))
        with lock:
            if (mark := (request.scope.get("device"), key)) not in answers:
                answers[mark] = threads.submit(answer, request, body)
            future = answers[mark]
            for old in list(answers)[:-ANSWERS_KEPT]:
                del answers[old]
        return await asyncio.shield(asyncio.wrap_future(future))

    return endpoint


def _webhook(service: Service, threads: Executor) -> Callable[[Request], Awaitable[Response]]:
    def answer(number: int, token: str, key: str, body: bytes) -> Response:
        try:
            if not (row := webhooks.opened_by(service.library, number, token)):
                return refusal(401, "unauthorized", "There is no such webhook, or its token is wrong.")
            return json_response(202, {"run": service.triggered.call(row, decoded(body), key)})
        except Exception as error:
            return failure(error)

    async def endpoint(request: Request) -> Response:
        if (body := await body_of(request, webhooks.LARGEST_CALL)) is None:
            return refusal(413, "too_large", f"A call can have {webhooks.LARGEST_CALL >> 10} kB at most.")
        token = request.headers.get("authorization", "").removeprefix("Bearer ") or request.query_params.get(
            "token", ""
        )
        arguments = request.path_params["number"], token, request.headers.get("idempotency-key", ""), body
        return await asyncio.get_running_loop().run_in_executor(threads, answer, *arguments)

    return endpoint
