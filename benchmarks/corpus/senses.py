"""Scores the pixel sense against the tree of the same window: what it sees, in which role, and in which row."""

import itertools

from tally import Tally

from deskhand.screen.element import CONTROLS, INPUTS, Element
from deskhand.screen.pixels.channels import STATES
from deskhand.screen.relations import containers_of
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Box

# For each of the tree's roles, its kind and the pixel sense's roles that fit. A button may be a bare icon, and links,
# tabs and menu entries are often bare words.
_FITTING = {
    **dict.fromkeys(("button", "checkbox", "slider"), ("button", {"button", "checkbox", "slider", "image"})),
    **dict.fromkeys(("link", "option", "tab"), ("button", {"button", "link", "option", "tab", "text", "image"})),
    "field": ("field", {"field"}),
    "dropdown": ("field", {"field", "dropdown", "button"}),
    "image": ("image", {"image"}),
}
_TEXT = "text", {"text"}
# The name of one of these is often meant for screen readers only.
_MAYBE_WORDLESS = ("button", "checkbox", "slider")
SLACK = 3  # pixels by which the two senses' boxes may differ


def compare(tree: Screen, pixels: Screen, where: str) -> Tally:
    tally = Tally()
    controls = [one for one in tree.elements if one.role in CONTROLS]
    plain = [one for one in tree.texts if not one.control]
    images = [one for one in tree.elements if one.role == "image" and not one.control]
    for element in dict.fromkeys(one for one in (*controls, *plain, *images) if _is_drawn(one, tree)):
        roles = {one.role for one in pixels.elements[1:] if _stands_for(one, element.visible)}
        kind, fitting = _FITTING.get(element.role, _TEXT)
        fits = bool(roles & fitting)
        for measure, holds in (("seen", bool(roles)), ("role", fits), (kind, fits)):
            tally.note(measure, holds)
        if element.role in CONTROLS:
            tally += _exactly(element, pixels, where)
        if not fits:
            tally.misses.append(f"{where}: {element!r} is seen as {' and '.join(sorted(roles)) or 'nothing'}")
    return tally + _grouping(tree, pixels, where)


def _exactly(control: Element, pixels: Screen, where: str) -> Tally:
    """Whether a control gets its very role, and all four of its states. An unclear state counts as absent."""
    tally, there = Tally(), [one for one in pixels.elements[1:] if _stands_for(one, control.visible)]
    seen = max(there, key=lambda one: (one.role == control.role, one.role in CONTROLS, one.box.area), default=None)
    tally.note("exact", bool(seen and seen.role == control.role))
    verdicts = {state: (state in control.states, bool(seen and seen.seems(state))) for state in STATES}
    tally.note("states", all(told == seems for told, seems in verdicts.values()))
    for state, (told, seems) in verdicts.items():
        tally.note(f"{state.name.lower()}" if told else f"falsely {state.name.lower()}", seems)
        if told != seems:
            tally.misses.append(f"{where}: {control!r} is {'not ' * told}seen as {state.name.lower()}")
    if seen and seen.role != control.role:
        tally.misses.append(f"{where}: {control!r} is not seen exactly, but as {seen.role}")
    return tally


def _is_drawn(element: Element, screen: Screen) -> bool:
    """A tree also names things that are kept for screen readers, and that leave their place blank."""
    if not element.is_in_view or min(element.visible[2:]) < 2 * SLACK:
        return False
    grey = screen.canvas.grey[element.visible.slices]
    return element.role in INPUTS or grey.max() > grey.min()


def _stands_for(seen: Element, box: Box) -> bool:
    """It lies mostly in the box, or it is a phrase that has the box's words among its own."""
    lies_in = 2 * seen.box.clipped(box.grown(SLACK)).area >= seen.box.area
    return lies_in or (seen.is_text and 2 * seen.box.grown(SLACK).clipped(box).area >= box.area)


def _grouping(tree: Screen, pixels: Screen, where: str) -> Tally:
    """A text that the pixel sense does not see is in no row with any other."""
    in_records = (one for one in tree.texts if one.record and one.record.role != "option")  # a menu bar has no rows
    tally, texts = Tally(), [one for one in in_records if one.role not in _MAYBE_WORDLESS and _is_drawn(one, tree)]
    seen = {text: _counterpart(text, pixels) for text in texts}
    rows = {one: _row_of(one) for one in seen.values() if one}
    records, split, joined = {text: text.record for text in texts}, {}, {}
    for first, second in itertools.combinations(texts, 2):
        a, b, ours, theirs = seen[first], seen[second], records[first], records[second]
        together = bool(a and b and (rows[a].holds(b) or rows[b].holds(a)))
        if ours is theirs:
            tally.note("together", together)
            if not together:
                split.setdefault(ours, f"{where}: {first!r} is parted from {second!r}")
        elif not (ours.holds(theirs) or theirs.holds(ours)):
            tally.note("joined", together)
            if together:
                joined.setdefault(ours, f"{where}: {first!r} is joined to {second!r}")
    tally.misses += [*split.values(), *joined.values()]  # one example for each record
    return tally


def _counterpart(text: Element, pixels: Screen) -> Element | None:
    fitting = (one for one in pixels.texts if _stands_for(one, text.visible))
    return max(fitting, key=lambda one: one.box.clipped(text.visible).area, default=None)


def _row_of(text: Element) -> Element:
    return next((one for one in containers_of(text) if one.is_record or one.is_guess), text)
