"""Works out which field took a text that was typed too quickly for the accessibility tree to be read in between."""

import dataclasses
import difflib
import unicodedata
from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.screen.element import CONTROLS, INPUTS
from deskhand.screen.pixels.change import changed_boxes
from deskhand.task.display.accessible import Accessible, State, Tree
from deskhand.task.display.frame import Frame
from deskhand.teaching.recording.gestures import Gesture

# In pixels: a field's border, which lights up with the focus, and the widest caret.
BORDER, CARET = 4, 3
SAME_LINE = 10  # pixels


class TypedFields:
    """Is told the gestures of a lesson in their order. The last one may come several times, as it grows."""

    def __init__(self) -> None:
        self._fields: dict[float, str] = {}  # the handle of the field that each typing went into, by its time
        self._others: dict[float, Gesture] = {}

    def note(self, gesture: Gesture) -> None:
        self._others[gesture.start] = gesture

    def field_of(self, typing: Gesture, tree: Tree, before: Frame, later: Sequence[Frame]) -> Accessible | None:
        """Return the field or list in which ink appeared. Of several, the one that the last click or Tab led to."""
        fields = [part for part in _in_tab_order(tree) if part.role in INPUTS]
        inked = [field for field in fields if any(_has_new_ink(field, before, frame) for frame in later)]
        last = max((time for time in self._fields if time < typing.start), default=0.0)
        way = [gesture for time, gesture in self._others.items() if last < time < typing.start]
        handles = [field.handle for field in fields]
        if clicks := [gesture for gesture in way if gesture.kind == "click"]:
            start = next((index for index, field in enumerate(fields) if field.box.holds(clicks[-1].point)), None)
            way = way[way.index(clicks[-1]) :]
        else:
            start = handles.index(self._fields[last]) if self._fields.get(last) in handles else None
        chords = {gesture.text for gesture in way} & {"tab", "shift+tab"}
        if start is not None and len(chords) < 2:
            onward = fields[start + 1 :] if "tab" in chords else fields[:start][::-1] if chords else [fields[start]]
            # A list that the Tabs only passed through may light up too, so the field that they count to comes first.
            counted = [field for field in _tabbed_to(tree, fields[start], way) if field in inked]
            first = [field for field in onward if field in inked][:1]
            inked = counted or first or _without_ink(inked, onward, way, tree)
        told = [field for field in inked if field.states & State.FOCUSED]
        found = next(iter(inked if len(inked) == 1 else told), None)
        self._fields[typing.start] = found.handle if found else ""
        return found

    def was_typed_in_before(self, field: Accessible, typing: Gesture) -> bool:
        return any(handle == field.handle and time < typing.start for time, handle in self._fields.items())


def _in_tab_order(tree: Tree) -> list[Accessible]:
    """A web page lists its controls in that order. GTK lists them as they were added, and Tab goes by their places."""
    editable = {part.parent for part in tree if part.role == "field"}  # such a list's own field takes the focus
    stops = (part for index, part in enumerate(tree) if not (part.role == "dropdown" and index in editable))
    controls = [part for part in stops if part.role in CONTROLS and part.box.area]
    is_a_page = any(part.style for part in controls)
    return controls if is_a_page else sorted(controls, key=lambda part: (part.box.y // SAME_LINE, part.box.x))


def _tabbed_to(tree: Tree, start: Accessible, way: list[Gesture]) -> list[Accessible]:
    controls = _in_tab_order(tree)
    moves = sum(gesture.count * {"tab": 1, "shift+tab": -1}.get(gesture.text, 0) for gesture in way)
    index = controls.index(start) + moves
    return controls[index : index + 1] if index >= 0 else []


def _without_ink(inked: list[Accessible], onward: list[Accessible], way: list[Gesture], tree: Tree) -> list[Accessible]:
    """A busy application paints late, so the ink may be the last field's. One Tab then led to the next control."""
    tabs = sum(gesture.count for gesture in way if gesture.text in ("tab", "shift+tab"))
    if not tabs:
        return inked
    controls = _in_tab_order(tree)
    return [field for field in onward[:1] if tabs == 1 and _is_beside_a_field(controls, field, way)]


def _is_beside_a_field(controls: list[Accessible], field: Accessible, way: list[Gesture]) -> bool:
    """Return whether the control that the Tab came from is a field too, with no button or list in between."""
    came_from = controls.index(field) + (1 if any(gesture.text == "shift+tab" for gesture in way) else -1)
    return came_from in range(len(controls)) and controls[came_from].role in INPUTS


def with_focus_on(view: Frame, tree: Tree, field: Accessible, keeps_value: bool) -> Frame:
    """Return the view with an earlier tree, in which the focus is moved to this field."""

    def moved(part: Accessible) -> Accessible:
        if part is field:
            return replace(part, states=part.states | State.FOCUSED, value=part.value if keeps_value else None)
        return replace(part, states=part.states & ~int(State.FOCUSED)) if part.states & State.FOCUSED else part

    return dataclasses.replace(view, trees={**view.trees, view.active.id: tuple(map(moved, tree))})


def composed_text(before: Frame, after: Frame) -> str:
    """Return what an input method put into the focused field, or "". Only the Latin keys that spelt it are heard."""
    then, now = (frame.trees.get(before.active.id, ()) for frame in (before, after))
    field = next((part for part in then if part.role == "field" and part.states & State.FOCUSED), None)
    new = next((part.value for part in now if field and part.handle == field.handle), None)
    if not field or field.value is None or not new:
        return ""
    old = "" if field.states & State.ALL_SELECTED else field.value
    changes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    added = "".join(new[start:end] for kind, _, _, start, end in changes if kind != "equal")
    # Such scripts have wide letters. A field that only completes a Latin word still has the typed keys in it.
    return added if added and unicodedata.east_asian_width(added[0]) == "W" else ""


def _has_new_ink(field: Accessible, before: Frame, after: Frame) -> bool:
    inner = field.box.grown(-BORDER).clipped(before.box)
    changes = changed_boxes(before.image[inner.slices], after.image[inner.slices]) if inner.area else []
    return any(box.w > CARET for box in changes)
