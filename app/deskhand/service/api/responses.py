"""Reads the bodies of requests, and makes the service's JSON responses."""

import contextlib
from collections.abc import Callable
from typing import Any

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from deskhand.service.failures import explained
from deskhand.task.errors import INPUT_CODES, BadInput, ErrorCode

_STATUSES = {"unauthorized": 401, "forbidden": 403}


async def body_of(request: Request, largest: int) -> bytes | None:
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


def decoded(body: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadInput(f"The body is no JSON object: {error}.") from error


def json_response(status: int, content: object) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def refusal(status: int, code: ErrorCode, message: str) -> Response:
    return json_response(status, {"error": {"code": code, "message": message}})


def failure(error: Exception, reword: Callable[[Any], Any] = lambda reply: reply) -> Response:
    told = explained(error)
    status = _STATUSES.get(told["code"], 400) if told["code"] in INPUT_CODES else 409
    return json_response(status, {"error": reword(told)})
