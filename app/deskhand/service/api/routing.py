"""The table of routes. The server answers from it, and so does the command line where it needs no service.

A route is a function. Its parameters that are named in PARTS are handed that part of the service. All others are the
request's arguments, and their types check the request. The parameter `content` gets an upload.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

import msgspec

from deskhand.task.errors import BadInput

LARGEST_BODY = 2**20
PARTS = ("library", "jobs", "desktops", "events", "ending", "devices", "address", "notifier", "triggered", "listener")
Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass
class Route:
    handler: Callable[..., Any]
    largest: int  # the size limit of the request's body, in bytes

    @cached_property
    def _parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.handler).parameters

    @property
    def needs(self) -> list[str]:
        """The names of the service's parts that the handler takes."""
        return [name for name in self._parameters if name in PARTS]

    @property
    def needs_service(self) -> bool:
        return self.needs != ["library"]

    @property
    def takes_upload(self) -> bool:
        return "content" in self._parameters

    @cached_property
    def request_model(self) -> type[msgspec.Struct]:
        hints = get_type_hints(self.handler, include_extras=True)
        fields = [
            (name, hints[name], msgspec.NODEFAULT if parameter.default is parameter.empty else parameter.default)
            for name, parameter in self._parameters.items()
            if name not in PARTS
        ]
        model_name = f"{self.handler.__name__.title().replace('_', '')}Arguments"
        return msgspec.defstruct(model_name, fields, kw_only=True, forbid_unknown_fields=True)

    @property
    def reply_model(self) -> Any:
        return get_type_hints(self.handler)["return"]

    def call(self, parts: Mapping[str, object], arguments: Mapping[str, Any], from_text: bool = False) -> Any:
        """Checks the arguments and calls the handler. Set `from_text` for a query string, where numbers are text."""
        try:
            checked = msgspec.convert(arguments, self.request_model, strict=not from_text)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise BadInput(f"The request does not fit its route: {error}.") from error
        return self.handler(**{name: parts[name] for name in self.needs}, **msgspec.structs.asdict(checked))


ROUTES: dict[tuple[str, str], Route] = {}


def route(method: str, path: str, largest: int = LARGEST_BODY) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        ROUTES[method, path] = Route(handler, largest)
        return handler

    return register
