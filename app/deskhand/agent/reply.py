"""The format of a model's reply: one flat JSON object, which every kind of server can enforce."""

import json
import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from deskhand.task.display.input_events import Button

LONGEST_REPLY = 50_000
MOST_PLANNED = 12
Action = Literal[
    "click",
    "type",
    "press",
    "scroll",
    "hover",
    "drag",
    "read",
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
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


class Mistake(Exception):
    """An error that is reported to the model, which can then try again."""


class Reply(Struct, kw_only=True, omit_defaults=True):
    """One reply of a model. The field order matters: it makes a model that follows the schema reason before it acts."""

    observation: str = ""
    reasoning: str = ""
    plan: list[str] = []
    doing: int = 0
    action: Action
    item: int = 0
    label: str = ""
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

    @property
    def deed(self) -> dict[str, Any]:
        """The action and its arguments, without the model's reasoning and plan."""
        fields: dict[str, Any] = msgspec.to_builtins(self)
        return {name: value for name, value in fields.items() if name not in _THINKING}


_THINKING = ("observation", "reasoning", "plan", "doing")


def schema() -> dict[str, Any]:
    shape: dict[str, Any] = msgspec.json.schema(Reply)["$defs"]["Reply"]
    fields = {
        name: {key: value for key, value in field.items() if key in ("type", "enum", "items")}
        | ({"type": "string"} if "enum" in field else {})
        for name, field in shape["properties"].items()
    }
    # Without a length limit, a small model rambles on until its tokens run out.
    for name in ("observation", "reasoning"):
        fields[name]["maxLength"] = 400
    fields["plan"] = {"type": "array", "items": {"type": "string", "maxLength": 100}, "maxItems": MOST_PLANNED}
    required = ["observation", "reasoning", "action"]
    return {"type": "object", "properties": fields, "required": required, "additionalProperties": False}


def parse(text: str) -> Reply:
    """Extract the reply's JSON object, which may be in a code fence, in prose, or after a <think> block."""
    if len(text) > LONGEST_REPLY:
        raise Mistake("The reply is too long.")
    text = text.rpartition("</think>")[2]
    try:
        fields = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
        reply = msgspec.convert({k: v for k, v in fields.items() if v is not None}, Reply, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Mistake(f"The reply does not fit the format: {str(error)[:200]}.") from error
    except (ValueError, RecursionError) as error:
        raise Mistake("The reply is not one whole JSON object.") from error
    if any(map(_UNPRINTABLE.search, (reply.text, reply.label, reply.to_label, reply.keys, *reply.values))):
        raise Mistake("The reply holds a control character.")
    reply.observation, reply.reasoning = _line(reply.observation, 600), _line(reply.reasoning, 600)
    reply.plan = [line for item in reply.plan[:MOST_PLANNED] if (line := _line(item, 120))]
    return reply


def _line(text: str, longest: int) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())[:longest]
