"""The service with a clock that the test sets: `python clocked_service.py FOLDER FILE`.

Each of its replies is checked against the route's reply model, so that the OpenAPI schema stays true.
"""

import functools
import json
import os
import sys
from pathlib import Path

import msgspec
from pydantic import TypeAdapter

from deskhand.service.api.routing import Route
from deskhand.service.api.server import serve
from deskhand.service.library.library import Library

adapter_for, call = functools.cache(TypeAdapter), Route.call


def checked_call(route, *arguments, **options):
    reply = call(route, *arguments, **options)
    if not isinstance(reply, bytes):
        adapter_for(route.reply_model).validate_json(msgspec.json.encode(reply), strict=True, extra="forbid")
    return reply


Route.call = checked_call if os.environ["CHECK_REPLIES"] else call
library = Library(Path(sys.argv[1]), lambda: float(Path(sys.argv[2]).read_text()))
serve(library, "127.0.0.1", 0, lambda event: print(json.dumps(event), flush=True))
