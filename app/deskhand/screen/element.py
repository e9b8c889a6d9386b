"""An element is one thing in a window. Both senses produce elements, with boxes relative to the window."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from deskhand.task.display.accessible import Role, State
from deskhand.task.display.geometry import Box

ACTIONS: frozenset[Role] = frozenset(("button", "link", "option", "tab", "checkbox", "slider"))
INPUTS: frozenset[Role] = frozenset(("field", "dropdown"))
CONTROLS = ACTIONS | INPUTS
# An element with one of these roles has its name drawn in its box. A control's name may be for screen readers only.
DRAWN: frozenset[Role] = frozenset(("text", "cell", "item"))
# The same name means a different thing in each of these regions.
REGIONS: frozenset[Role] = frozenset(("table", "list", "menu", "dialog", "navigation"))
# A mistaken tick would change data. So one counts as set from this likelihood on, and as clear up to its complement.
CLEARLY = 0.8


class Element:
    def __init__(self, role: Role, box: Box, name: str | Callable[[], str] = "", parent: "Element | None" = None):
        """A name that must be read off the pixels is given as a function, and is read when it is first needed."""
        self.role, self.box, self._name, self.parent = role, box, name, parent
        self.children: list[Element] = []
        self.visible = box  # the part that is not scrolled out of view
        self.states = State.NONE
        self.likelihoods: Mapping[State, float] = {}  # of the states, as far as they are only seen in the picture
        self.value: str | None = None  # a field's text, if it is known
        self.handle = self.id = self.style = ""  # as in `Accessible`
        self.is_text = False  # its name is its own text, not the text of its children
        self.is_record = False  # it is one of several rows, cards or entries
        self.is_guess = False  # it is assumed to be a row only because its parts are level with each other
        self.has_border = False  # the pixel sense sees a line or another colour all round it
        self.lines: tuple[Box, ...] = ()  # where the pixel sense sees its words

    def __repr__(self) -> str:
        return f"<{self.role} {self.name!r} {tuple(self.box)}>"

    @cached_property
    def name(self) -> str:
        return self._name if isinstance(self._name, str) else self._name()

    def seems(self, state: State) -> bool | None:
        """Whether it has the state, or None if that is unclear. Unlike `states`, this may be mistaken."""
        if self.handle or state in self.states:
            return state in self.states
        if (likelihood := self.likelihoods.get(state)) is None:
            return None
        return None if state is State.CHECKED and 1 - CLEARLY < likelihood < CLEARLY else likelihood > 1 / 2

    def adopt(self, child: "Element") -> "Element":
        child.parent = self
        self.children.append(child)
        return child

    def ancestors(self) -> Iterator["Element"]:
        element = self.parent
        while element:
            yield element
            element = element.parent

    def lineage(self) -> Iterator["Element"]:
        yield self
        yield from self.ancestors()

    def walk(self) -> Iterator["Element"]:
        """Yield this element and all its descendants, in reading order."""
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += element.children[::-1]

    def holds(self, other: "Element") -> bool:
        if self.is_guess:  # the children of a guessed row keep their real parents
            return any(one in self.children for one in other.lineage()) or (
                other.parent is self.parent and self.box.covers(other.box)
            )
        return self in other.lineage()

    def texts(self) -> list["Element"]:
        """Return the whole phrases inside this element, without their parts."""
        found, waiting = [], [self]
        while waiting:
            if (element := waiting.pop()).is_text:
                found.append(element)
            else:
                waiting += element.children[::-1]
        return found

    def parts(self) -> list["Element"]:
        """Return the parts of this phrase, including the text of any links in it."""
        return [text for child in self.children for text in child.texts()] if self.is_text else []

    def nearest(self, roles: frozenset[Role]) -> "Element | None":
        return next((element for element in self.lineage() if element.role in roles), None)

    @property
    def surroundings(self) -> "Element | None":
        """Its parent, past any control that is only seen around it and that nothing marks off."""
        return next((one for one in self.ancestors() if one.handle or one.has_border or one.role not in ACTIONS), None)

    @property
    def is_part(self) -> bool:
        """Whether this is a part of a longer phrase, such as a word in bold."""
        return bool(self.parent and self.parent.is_text and self.role == "text")

    @property
    def control(self) -> "Element | None":
        """The button, link or field that a click on this element would go to."""
        control = self.nearest(CONTROLS)
        # A menu's title is the parent of its entries, and a drop-down list of its options, but they lie outside its
        # box.
        return control if control and (control.box.overlaps(self.box) or not self.box.area) else None

    @property
    def told_name(self) -> str:
        """The name that the application gives it. Words that are only read off the picture are none."""
        return "" if self.lines else self.name

    @property
    def told_control(self) -> "Element | None":
        """Its control, unless that is only guessed from a border."""
        return control if (control := self.control) and control.handle else None

    @property
    def record(self) -> "Element | None":
        return next((element for element in self.lineage() if element.is_record), None)

    @property
    def entry(self) -> "Element | None":
        """The text of this element's record, if it has only one.

        A click anywhere on such a list entry means that text.
        """
        record = self.record
        texts = record.texts() if record and record.role != "row" and record.box.covers(self.box.grown(-2)) else []
        is_form_line = record is not None and any(one.role in INPUTS for one in record.walk())
        return texts[0] if len(texts) == 1 and not is_form_line else None

    @property
    def region(self) -> "Element | None":
        return self.parent.nearest(REGIONS) if self.parent else None

    @property
    def is_selected(self) -> bool:
        return any(one and State.SELECTED in one.states for one in (self, self.control, self.record))

    @property
    def is_in_view(self) -> bool:
        """Whether the element is visible in full, or at least enough of it to point at."""
        shown, box = self.visible, self.box
        return bool(shown.area) and shown.h >= min(box.h - 2, TALL_ENOUGH) and shown.w >= min(box.w - 2, TALL_ENOUGH)

    @property
    def is_all_in_view(self) -> bool:
        """Whether nothing is cut off at its top or its bottom."""
        return self.is_in_view and self.visible.h >= self.box.h - 2


# This many pixels of a large element must be visible, which is about one line of text.
TALL_ENOUGH = 24
