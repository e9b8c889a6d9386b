"""Fits what the sight network has found to the picture's borders and ink, which give places more exactly."""

from deskhand.screen.element import INPUTS, Element
from deskhand.screen.pixels import channels
from deskhand.screen.pixels.box_index import BoxIndex
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.sight import LIKELY, Sighted
from deskhand.task.display.geometry import Box

# Two boxes outline the same thing if they share this much of the area that they take together.
SAME_THING = 0.55
# A text or an icon belongs to a control that has this share of it.
HELD = 0.6
WIDEST_ICON = 1.5  # in its control's heights


def sighted_controls(canvas: Canvas, surfaces: list[Element]) -> list[Element]:
    """Give each surface that is a control its role, and return the controls that have no border of their own."""
    borderless, index = [], BoxIndex(one.box for one in surfaces)
    for seen in canvas.sight.controls:
        if any(box.holds(seen.box.centre) for box in canvas.covered):
            continue
        control = _same_as(seen, surfaces, index)
        if not control and (control := _field_around(canvas, seen, surfaces, index)):
            seen = seen._replace(role="field")
        if not control:
            if not (box := _around_its_ink(canvas, seen)) or _is_a_patch_of_an_empty_box(canvas, seen):
                continue
            borderless.append(control := Element("group", box))
        control.role, control.likelihoods = seen.role, seen.likelihoods
    return borderless


def join_icon(control: Element) -> None:
    """An icon's strokes need not touch. A small control without words has just one icon."""
    parts = control.children
    is_small = control.role in ("button", "checkbox") and control.box.w < WIDEST_ICON * control.box.h
    if is_small and len(parts) > 1 and all(part.role == "image" for part in parts):
        control.children = []
        control.adopt(Element("image", Box.around(part.box for part in parts)))


def note_sighted_containers(canvas: Canvas, containers: list[Element]) -> None:
    records = [one for one in containers if one.is_record]
    index = BoxIndex(one.box for one in records)
    for seen in canvas.sight.records:
        if record := _same_as(seen, records, index):
            record.likelihoods = seen.likelihoods
    for pane in (one for one in reversed(containers) if one.role == "group" and one.children and not one.region):
        if canvas.sight.share(channels.DIALOG, pane.box) > LIKELY:
            pane.role = "dialog"


def _same_as(seen: Sighted, elements: list[Element], index: BoxIndex) -> Element | None:
    near = [elements[number] for number in index.overlapping(seen.box)]
    best = max(near, key=lambda one: _agreement(one.box, seen.box), default=None)
    return best if best and _agreement(best.box, seen.box) >= SAME_THING else None


def _field_around(canvas: Canvas, seen: Sighted, surfaces: list[Element], index: BoxIndex) -> Element | None:
    """The middle of a long, empty field shows nothing, so the network may find only the part that has text."""
    for surface in (surfaces[number] for number in index.overlapping(seen.box)) if seen.role in INPUTS else ():
        is_as_tall = SAME_THING * seen.box.h <= surface.box.h <= seen.box.h / SAME_THING
        phrases = sum(not item.is_icon for item in canvas.inside(surface.box))
        if surface.role in ("group", "field") and is_as_tall and surface.box.holds(seen.box.centre) and phrases < 2:
            return surface
    return None


def _is_a_patch_of_an_empty_box(canvas: Canvas, seen: Sighted) -> bool:
    """The network sees a large, empty text area only in patches. Its border says where it is."""
    around = canvas.enclosure(Box.at(seen.box.centre).grown(1)) if seen.role == "field" else None
    return around is not None and around != canvas.box and all(item.is_icon for item in canvas.inside(around))


def _agreement(first: Box, second: Box) -> float:
    shared = first.clipped(second).area
    return shared / (first.area + second.area - shared)


def _around_its_ink(canvas: Canvas, seen: Sighted) -> Box | None:
    """Only a field can be blank. A heading without a border would say nothing sure of its column's width."""
    touched = (item.box for item in canvas.touching(seen.box))
    held = [box.grown(1) for box in touched if box.clipped(seen.box).area >= HELD * box.area]
    if seen.role == "header" or not (held or seen.role in ("field", "checkbox", "slider")):
        return None
    return Box.around([seen.box, *held])
