"""Converts a task from format 3 to format 4."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from deskhand.task.formats import format3, format4

_RELATIONS: dict[str, format4.Relation] = {
    "row": "in",
    "with": "in",
    "column": "column",
    "label": "label",
    "near": "near",
}
# Format 3 did not store a row's height. This many text heights are enough for any row of one or two lines.
ROW_HEIGHT = 3.0


def from_format3(task: format3.TaskV3) -> format4.TaskV4:
    converted: format4.TaskV4 = _converted(task)
    return converted


def _converted(value: Any) -> Any:
    if isinstance(value, format3.TargetV3):
        return _locator(value)
    if isinstance(value, format3.MarkV3):
        return format4.SignV4(value.text, value.shown, value.box)
    if isinstance(value, Struct):  # the other records only gained fields
        kind = (
            format4.CropV4
            if isinstance(value, format3.PictureV3)
            else getattr(format4, type(value).__name__.replace("V3", "V4"))
        )
        return kind(**{name: _converted(v) for name, v in asdict(value).items()})
    return tuple(map(_converted, value)) if type(value) is tuple else value


def _locator(target: format3.TargetV3) -> format4.LocatorV4:
    own, anchors, places = _described(target.mark), list(target.anchors), list[format4.ScopeV4]()
    if own.kind == "spot" and {"column", "row"} <= {anchor.relation for anchor in anchors}:
        own = replace(own, kind="cell")
    if own.kind == "field" and (label := next((a for a in anchors if a.relation == "label" and a.needed), None)):
        own = replace(own, text=label.mark.text, picture=_converted(label.mark.picture))
        anchors.remove(label)
        # Format 3 took any nearby text for the label. In case it is not a real label, also keep the field's position
        # relative to it.
        places = [format4.ScopeV4("near", _described(label.mark), needed=False)]
    hints = [anchor for anchor in anchors if not anchor.needed and anchor.relation != "column"]
    lettered = any(anchor.lettered for anchor in anchors)
    return replace(
        own,
        role="checkbox" if target.ticked else own.role,
        scopes=(*(_scope(anchor, own.kind, lettered) for anchor in anchors if anchor not in hints), *places),
        traits=format4.TraitsV4(neighbour=hints[0].mark.shown if hints else "", fresh=target.fresh),
        at=target.at,
        shift=target.shift,
        ticks=True if target.ticked else None,
        clicked=_converted(target.ticked),
        wheel=target.wheel,
    )


def _described(mark: format3.MarkV3) -> format4.LocatorV4:
    inside = mark.kind == "text" and mark.extent in ("start", "end", "inside")
    own = format4.LocatorV4(mark.kind, mark.box, mark.text, mark.shown, inside=inside)
    return replace(own, picture=_converted(mark.picture), rivals=_converted(mark.rivals))


def _scope(anchor: format3.AnchorV3, kind: format4.Kind, lettered: bool) -> format4.ScopeV4:
    key, relation = _described(anchor.mark), _RELATIONS[anchor.relation]
    if anchor.relation == "with":
        return format4.ScopeV4("in", key, role="group")
    if (relation == "in" and kind == "spot") or (relation == "label" and kind != "value"):
        return format4.ScopeV4("near", key)
    leading = relation == "in" and lettered and key.shown.isdigit()
    return format4.ScopeV4(relation, key, anchor.needed, height=ROW_HEIGHT if relation == "in" else 0, leading=leading)
