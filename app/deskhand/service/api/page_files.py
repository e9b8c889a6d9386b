"""Serves the page's files, and pairs the browser that shows it."""

import mimetypes

import msgspec
from fastapi import FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.responses import FileResponse, RedirectResponse
from starlette.staticfiles import StaticFiles

from deskhand.service.api.responses import body_of, failure, json_response
from deskhand.service.companion.page_address import PAGE
from deskhand.service.jobs.service import Service
from deskhand.task.errors import BadInput
from deskhand_resources import path_of

LARGEST_PAIRING = 1024
# The system's own table may lack these, or on Windows have them wrong.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".otf": "font/otf"}


class _PairingRequest(msgspec.Struct):
    code: str
    name: str


def add_page(app: FastAPI, service: Service) -> None:
    def paired(body: bytes) -> Response:
        try:
            request = msgspec.json.decode(body, type=_PairingRequest)
            device, token = service.devices.pair(request.code, request.name)
        except (msgspec.DecodeError, UnicodeError):
            return failure(BadInput("That is no request to pair. Open the link again."))
        except Exception as error:
            return failure(error)
        service.notices.post("device", f'"{device.name}" is now paired. If that is not yours, remove it under Phone.')
        return json_response(200, {"device": device.name, "token": token})

    async def pair(request: Request) -> Response:
        return await run_in_threadpool(paired, await body_of(request, LARGEST_PAIRING) or b"")

    for ending, kind in _TYPES.items():
        mimetypes.add_type(kind, ending)
    for path in ("/", PAGE.rstrip("/")):
        app.add_route(path, lambda _: RedirectResponse(PAGE))
    app.add_route(f"{PAGE}pair", pair, ["POST"])
    app.add_route(f"{PAGE}icon.png", lambda _: FileResponse(path_of("deskhand.png")))
    for folder in ("icons", "fonts"):
        app.mount(f"{PAGE}{folder}", StaticFiles(directory=path_of(folder)))
    app.mount(PAGE.rstrip("/"), StaticFiles(directory=path_of("page"), html=True))
