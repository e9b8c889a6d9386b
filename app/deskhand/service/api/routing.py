"""The table of routes. The server answers from it, and so does the command line where it needs no service."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar, get_type_hints

import msgspec

from deskhand.task.errors import BadInput

LARGEST_BODY = 2**20
Handler = TypeVar("Handler", bound=Callable[..., Any])


class Route(NamedTuple):
    """Its handler takes the library or the service, then named arguments. `content` is an upload, as it came."""

    handler: Callable[..., Any]
    largest: int

    @property
    def needs_service(self) -> bool:
        return "service" in inspect.signature(self.handler).parameters

    @property
    def takes_upload(self) -> bool:
        return "content" in inspect.signature(self.handler).parameters

    def call(self, owner: object, arguments: Mapping[str, Any], from_text: bool = False) -> Any:
        """`from_text` is for a query string, in which numbers are text too."""
        try:
            checked = msgspec.convert(arguments, _shape_of(self.handler), strict=not from_text)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise BadInput(f"The request does not fit its route: {error}.") from error
        return self.handler(owner, **msgspec.structs.asdict(checked))


ROUTES: dict[tuple[str, str], Route] = {}


def route(method: str, path: str, largest: int = LARGEST_BODY) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        ROUTES[method, path] = Route(handler, largest)
        return handler

    return register


@functools.cache
def _shape_of(handler: Callable[..., Any]) -> type[msgspec.Struct]:
    hints, (_, *named) = get_type_hints(handler, include_extras=True), inspect.signature(handler).parameters.values()
    fields = [(p.name, hints[p.name], msgspec.NODEFAULT if p.default is p.empty else p.default) for p in named]
    return msgspec.defstruct("Arguments", fields, kw_only=True, forbid_unknown_fields=True)
