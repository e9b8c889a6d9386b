"""The format of a model's reply: one JSON object."""

import json
import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from deskhand.task.display.input_events import Button

LONGEST_REPLY = 50_000
MOST_PLANNED, MOST_FOLLOWING, MOST_ROWS = 12, 24, 100
Action = Literal[
    "click",
    "type",
    "press",
    "scroll",
    "hover",
    "drag",
    "read",
    "read_all",
    "open",
    "secret",
    "run_task",
    "remember",
    "ask",
    "wait",
    "finish",
    "give_up",
]
Notches = Annotated[int, Meta(ge=-30, le=30)]
Coordinate = Annotated[float, Meta(ge=-1, le=100_000)]
Few = Annotated[list[Annotated[str, Meta(max_length=500)]], Meta(max_length=30)]
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


class Mistake(Exception):
    """An error that is reported to the model, which can then try again."""


class Deed(Struct, kw_only=True, omit_defaults=True):
    """One action, with its arguments."""

    action: Action
    item: int = 0
    label: str = ""
    row: str = ""
    cell: str = ""
    x: Coordinate = -1
    y: Coordinate = -1
    text: Annotated[str, Meta(max_length=10_000)] = ""
    keys: str = ""
    button: Button = "left"
    count: Annotated[int, Meta(ge=0, le=50)] = 1
    down: Notches = 0
    right: Notches = 0
    to_item: int = 0
    to_label: str = ""
    to_x: Coordinate = -1
    to_y: Coordinate = -1
    values: list[str] = []
    commits: bool = False


class TaskAccount(Struct, kw_only=True, omit_defaults=True):
    """How the model describes the task that is to be kept. The prompt explains each field."""

    name: str = ""
    only: Annotated[str, Meta(max_length=1000)] = ""
    slots: Few = []
    others: Few = []
    formulas: Few = []
    results: Few = []
    fixed: Few = []
    start: str = ""
    judged: str = ""


class Reply(Deed, kw_only=True, omit_defaults=True):
    """One reply of a model: its thoughts, an action, and any that are to follow in the same turn."""

    observation: str = ""
    reasoning: str = ""
    plan: list[str] = []
    doing: int = 0
    note: str = ""
    then: Annotated[list[Deed], Meta(max_length=MOST_FOLLOWING)] = []
    rows: Annotated[list[str], Meta(max_length=MOST_ROWS)] = []
    keep: TaskAccount = msgspec.field(default_factory=TaskAccount)

    @property
    def deed(self) -> dict[str, Any]:
        """The actions and their arguments, without the model's thoughts."""
        fields: dict[str, Any] = msgspec.to_builtins(self)
        return {name: value for name, value in fields.items() if name not in _THINKING and value != {}}


_THINKING = ("observation", "reasoning", "plan", "doing", "note")


def schema() -> dict[str, Any]:
    """The thoughts come first, which makes a model that follows the schema reason before it acts."""
    known = msgspec.json.schema(Reply)["$defs"]

    def plain(shape: dict[str, Any]) -> dict[str, Any]:
        """Not every server follows a reference, or takes limits and defaults."""
        shape = known[shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape
        if "properties" in shape:
            fields = {name: plain(field) for name, field in shape["properties"].items()}
            return {
                "type": "object",
                "properties": fields,
                "required": shape["required"],
                "additionalProperties": False,
            }
        items = {"items": plain(shape["items"])} if "items" in shape else {}
        return {"type": shape.get("type", "string")} | {key: shape[key] for key in ("enum",) if key in shape} | items

    whole = plain(known["Reply"])
    fields = {name: whole["properties"][name] for name in (*_THINKING, *whole["properties"])}
    # Without a length limit, a small model rambles on until its tokens run out.
    for name in ("observation", "reasoning", "note"):
        fields[name]["maxLength"] = 400
    fields["plan"] = {"type": "array", "items": {"type": "string", "maxLength": 100}, "maxItems": MOST_PLANNED}
    return whole | {"properties": fields, "required": ["observation", "reasoning", "action"]}


def pairs_in(entries: list[str]) -> dict[str, str]:
    """Read entries such as "city=Porto"."""
    parted = (entry.partition("=") for entry in entries)
    return {name.strip(): value.strip() for name, _, value in parted if name.strip() and value.strip()}


def parse(text: str) -> Reply:
    """Extract the reply's JSON object, which may be in a code fence, in prose, or after a <think> block."""
    if len(text) > LONGEST_REPLY:
        raise Mistake("The reply is too long.")
    text = text.rpartition("</think>")[2]
    try:
        fields = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
        reply = msgspec.convert(_without_nulls(fields), Reply, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Mistake(f"The reply does not fit the format: {str(error)[:200]}.") from error
    except (ValueError, RecursionError) as error:
        raise Mistake("The reply is not one whole JSON object.") from error
    if any(map(_UNPRINTABLE.search, _texts_in(reply.deed))):
        raise Mistake("The reply holds a control character.")
    reply.observation, reply.reasoning = _line(reply.observation, 600), _line(reply.reasoning, 600)
    reply.note = _line(reply.note, 600)
    reply.plan = [line for item in reply.plan[:MOST_PLANNED] if (line := _line(item, 120))]
    return reply


def _line(text: str, longest: int) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())[:longest]


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nulls(member) for name, member in value.items() if member is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value


def _texts_in(value: object) -> list[str]:
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [text for member in members for text in _texts_in(member)]
