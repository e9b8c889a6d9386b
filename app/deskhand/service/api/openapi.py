"""The OpenAPI schema, which is made from the types of the routes' arguments and replies."""

from importlib import metadata
from typing import Any

import msgspec

from deskhand.service.api.routing import ROUTES, Route, route
from deskhand.task.reply_models import ErrorReply

Schema = dict[str, Any]
_BYTES: Schema = {"application/octet-stream": {}}


@route("GET", "/openapi.json")
def schema() -> Schema:
    """Returns the OpenAPI schema of all routes, with their arguments, replies and events."""
    from pydantic import TypeAdapter  # an idle service should not have to load pydantic

    # msgspec checks the requests, but cannot describe a union of JSON objects, as some replies are.
    requests, request_parts = msgspec.json.schema_components(
        [one.request_model for one in ROUTES.values()], ref_template="#/components/schemas/{name}"
    )
    models = {key: one.reply_model for key, one in ROUTES.items()} | {("", "error"): ErrorReply}
    replies, reply_parts = TypeAdapter.json_schemas(
        [(key, "validation", TypeAdapter(model)) for key, model in models.items()],
        ref_template="#/components/schemas/{model}",
    )
    error = {"description": "An error", "content": _json(replies[("", "error"), "validation"])}
    paths: dict[str, Schema] = {}
    for ((method, path), one), request in zip(ROUTES.items(), requests, strict=True):
        arguments = request_parts.pop(request["$ref"].rpartition("/")[2])
        reply = _BYTES if one.reply_model is bytes else _json(replies[(method, path), "validation"])
        paths.setdefault(path, {})[method.lower()] = {
            "description": one.handler.__doc__ or "",
            **_request(method, one, arguments),
            "responses": {"200": {"description": "The reply", "content": reply}, "4XX": error},
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Deskhand", "version": metadata.version("deskhand")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": request_parts | reply_parts["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _request(method: str, one: Route, arguments: Schema) -> Schema:
    if method == "POST" and not one.takes_upload:
        return {"requestBody": {"content": _json(arguments)}}
    query = [
        {"name": name, "in": "query", "required": name in arguments["required"], "schema": shape}
        for name, shape in arguments["properties"].items()
        if name != "content"
    ]
    return {"parameters": query} | ({"requestBody": {"content": _BYTES}} if one.takes_upload else {})


def _json(shape: Schema) -> Schema:
    return {"application/json": {"schema": shape}}
