"""Converts a task from format 3 to the current format. This needs no frames, and keeps slot names and step ids."""

import hashlib
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from deskhand.task import model
from deskhand.task.formats import format3
from deskhand.task.model import Crop, Kind, Locator, Relation, Scope, Sign, Task, Traits

FORMAT = 4
_RELATIONS: dict[str, Relation] = {"row": "in", "with": "in", "column": "column", "label": "label", "near": "near"}
# Format 3 did not store a row's height. This many text heights are enough for any row of one or two lines.
ROW_HEIGHT = 3.0


def upgraded(task: format3.TaskV3) -> Task:
    converted: Task = _converted(task)
    return converted


def task_from(body: msgspec.Raw, is_former: bool, decode: Callable[..., Any] = msgspec.json.decode) -> Task:
    """Decodes a task in today's format, or in format 3."""
    task: Task = upgraded(decode(body, type=format3.TaskV3)) if is_former else decode(body, type=Task)
    return task


def digest(task: Task | format3.TaskV3) -> str:
    """Hash everything that decides what a run does, which leaves out the task's name and sentences.

    An approval is valid only for the hash that it was given to.
    """
    return hashlib.sha256(msgspec.json.encode(replace(task, name="", sentence="", wordings=()))).hexdigest()


def _converted(value: Any) -> Any:
    if isinstance(value, format3.TargetV3):
        return _locator(value)
    if isinstance(value, format3.MarkV3):
        return Sign(value.text, value.shown, value.box)
    if isinstance(value, Struct):  # the other records only gained fields
        kind = Crop if isinstance(value, format3.PictureV3) else getattr(model, type(value).__name__.removesuffix("V3"))
        return kind(**{name: _converted(v) for name, v in asdict(value).items()})
    return tuple(map(_converted, value)) if type(value) is tuple else value


def _locator(target: format3.TargetV3) -> Locator:
    own, anchors, places = _described(target.mark), list(target.anchors), list[Scope]()
    if own.kind == "spot" and {"column", "row"} <= {anchor.relation for anchor in anchors}:
        own = replace(own, kind="cell")
    if own.kind == "field" and (label := next((a for a in anchors if a.relation == "label" and a.needed), None)):
        own = replace(own, text=label.mark.text, picture=_converted(label.mark.picture))
        anchors.remove(label)
        # Format 3 took any nearby text for the label. In case it is not a real label, also keep the field's position
        # relative to it.
        places = [Scope("near", _described(label.mark), needed=False)]
    hints = [anchor for anchor in anchors if not anchor.needed and anchor.relation != "column"]
    lettered = any(anchor.lettered for anchor in anchors)
    return replace(
        own,
        role="checkbox" if target.ticked else own.role,
        scopes=(*(_scope(anchor, own.kind, lettered) for anchor in anchors if anchor not in hints), *places),
        traits=Traits(neighbour=hints[0].mark.shown if hints else "", fresh=target.fresh),
        at=target.at,
        shift=target.shift,
        ticks=True if target.ticked else None,
        clicked=_converted(target.ticked),
        wheel=target.wheel,
    )


def _described(mark: format3.MarkV3) -> Locator:
    inside = mark.kind == "text" and mark.extent in ("start", "end", "inside")
    own = Locator(mark.kind, mark.box, mark.text, mark.shown, inside=inside)
    return replace(own, picture=_converted(mark.picture), rivals=_converted(mark.rivals))


def _scope(anchor: format3.AnchorV3, kind: Kind, lettered: bool) -> Scope:
    key, relation = _described(anchor.mark), _RELATIONS[anchor.relation]
    if anchor.relation == "with":
        return Scope("in", key, role="group")
    if (relation == "in" and kind == "spot") or (relation == "label" and kind != "value"):
        return Scope("near", key)
    leading = relation == "in" and lettered and key.shown.isdigit()
    return Scope(relation, key, anchor.needed, height=ROW_HEIGHT if relation == "in" else 0, leading=leading)
