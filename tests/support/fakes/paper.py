"""A small application for the fake desktop. One description of a page gives both its picture and its tree."""

import functools
from dataclasses import dataclass, field

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from deskhand.task.display.accessible import Accessible, State
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box
from support.fakes.fake_desktop import FakeClock

SIZE = (760, 460)
WINDOW = Window(1, "Paper", "Office", "main", Box(0, 0, *SIZE), active=True)


@functools.cache
def _font():
    return ImageFont.truetype("LiberationSans-Regular.ttf", 15)


@dataclass
class Part:
    role: str
    box: Box
    name: str = ""
    children: list = field(default_factory=list)
    action: object = None
    states: State = State.NONE


def text(words, x, y, role="text", action=None):
    return Part(role, Box(x, y, round(_font().getlength(words)), 18), words, action=action)


def button(words, x, y, action=None, states=State.NONE):
    return Part("button", Box(x, y - 5, round(_font().getlength(words)) + 24, 28), words, action=action, states=states)


def entry(label, x, y):
    return Part("field", Box(x, y - 5, 260, 28), label)


def box(role, place, *children, states=State.NONE):
    return Part(role, Box(*place), children=list(children), states=states)


class Paper:
    """`page` is called with the application for each look, and gives its parts."""

    def __init__(self, page, **state):
        self.page, self.clock, self.log, self.said = page, FakeClock(), [], ""
        self.fields, self.focus, self.is_selected = {}, None, False
        self.mangle, self.on_move, self.lag = lambda typed: typed, lambda point: None, 0
        self.clipboard, self.site, self.chords = "", "", []
        self._told, self._drawn = [], (None, None)
        vars(self).update(state)

    def does(self, entry, message):
        def action():
            self.log.append(entry() if callable(entry) else entry)
            self.said = message() if callable(message) else message

        return action

    def _parts(self):
        """Each with the index of its parent."""
        status = box("status", (20, 8, 600, 20), *[text(self.said, 20, 9)] * bool(self.said))
        parts = [status, *self.page(self)]
        parts = [box("document", (0, 0, *SIZE), *parts)] if self.site else parts
        found, waiting = [], [(box("window", (0, 0, *SIZE), *parts), -1)]
        while waiting:
            found.append(waiting.pop())
            waiting += [(child, len(found) - 1) for child in reversed(found[-1][0].children)]
        return found

    def middle_of(self, name, nth=0):
        """For a lesson's script."""
        return lambda: [part.box.centre for part, _ in self._parts() if part.name == name][nth]

    def _tree(self):
        tree = []
        for part, parent in self._parts():
            is_focused = part.role == "field" and part.name == self.focus
            states = part.states | State.FOCUSED * is_focused | State.ALL_SELECTED * (is_focused and self.is_selected)
            value = self.fields.get(part.name, "") if part.role == "field" else None
            site = self.site if part.role == "document" else ""
            handle = f"{part.role} {part.name} {tuple(part.box)}"
            tree.append(Accessible(handle, parent, part.role, part.name, part.box, int(states), value, site))
        return tuple(tree)

    def tree(self):
        """As it was `lag` seconds ago."""
        self._told.append((self.clock.time, self._tree()))
        return next((tree for time, tree in self._told[::-1] if time <= self.clock.time - self.lag), self._told[0][1])

    def frame(self):
        self._told.append((self.clock.time, tree := self._tree()))
        if tree != self._drawn[0]:
            self._drawn = tree, Frame(_drawn(tree), (WINDOW,), (0, 0), 0)
        return self._drawn[1]

    def move(self, point):
        self.on_move(point)

    def click(self, point):
        there = [part for part, _ in self._parts() if part.box.holds(point)]
        covers = [index for index, part in enumerate(there) if part.role == "dialog"]
        for part in there[covers[-1] if covers else 0 :][::-1]:
            if part.role == "field":
                self.focus, self.is_selected = part.name, False
            if part.action and State.DISABLED not in part.states:
                return part.action()
        return None

    def type(self, character):
        held = "" if self.is_selected else self.fields.get(self.focus, "")
        self.fields[self.focus], self.is_selected = self.mangle(held + character), False

    def press(self, chord):
        self.chords.append(chord)
        if chord == "ctrl+v":
            self.type(self.clipboard)
        self.is_selected = chord == "ctrl+a"
        if chord == "tab":
            names = [part.name for part, _ in self._parts() if part.role == "field"]
            self.focus = names[(names.index(self.focus) + 1) % len(names)]


def _drawn(tree):
    page = Image.new("RGB", SIZE, "white")
    draw = ImageDraw.Draw(page)
    for part in tree:
        x, y, w, h = part.box
        if part.role in ("button", "field", "dropdown", "item", "dialog"):
            draw.rectangle((x, y, x + w - 1, y + h - 1), "white", "gray")
        elif part.role == "row":
            draw.line((x, y + h - 1, x + w, y + h - 1), "silver")
        elif part.role == "image":
            draw.rectangle((x, y, x + w - 1, y + h - 1), part.name)
        if part.states & State.CHECKED:
            draw.rectangle((x + w - 14, y + 2, x + w - 2, y + 14), "black")
        words = part.value if part.role == "field" else "" if part.role in ("image", "dropdown") else part.name
        inset = {"button": (12, 5), "field": (6, 5)}.get(part.role, (0, 0))
        draw.text((x + inset[0], y + inset[1]), words, "black", _font())
    return np.array(page)
