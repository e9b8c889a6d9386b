"""Reads the tree under one AT-SPI object, a level at a time, with all of a level's calls under way together."""

import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from deskhand.desktop.atspi import roles
from deskhand.desktop.atspi.bus import Address, Bus, Call, Unanswered, attribute, method
from deskhand.desktop.atspi.toolkits import CHROMIUM, GTK_4, gtk_4_name, gtk_4_states
from deskhand.task.display.accessible import ARIA_ROLES, Role, State, site_in, stem_of, whole_name
from deskhand.task.display.geometry import Box

# A spreadsheet claims 2^31 cells. The children of anything larger than this are not walked.
MOST_CHILDREN = 3000
# Past either limit, only what is in view is read further. Past twice the time, the reading is given up.
MOST_PARTS, READING_SECONDS = 6000, 2.5
DEEPEST = 120
LONGEST_TEXT = 20_000
# Toolkits report a coordinate at least this large for a part that is not laid out.
FAR = 1_000_000
WORD_BITS = 32  # states come in words of this size
NOWHERE = Box(0, 0, 0, 0)
_DRAWN = ("text", "cell", "link", "item")
_COLLECTIONS = ("table", "list", "row")


class PartKind(NamedTuple):
    """The properties of an object that never change, and so can be cached."""

    number: int
    role: Role
    id: str = ""
    style: str = ""


_UNKNOWN = PartKind(0, "group")


@dataclass(eq=False, slots=True)
class WalkedPart:
    address: Address
    parent: "WalkedPart | None"
    kind: PartKind = _UNKNOWN
    role: Role = "group"
    name: str = ""
    box: Box = NOWHERE  # in the toolkit's own units
    states: int = 0
    value: str | None = None
    in_page: bool = False
    page: str = ""  # a web page's whole address, which stays out of the tree because it may hold a secret
    children: "list[WalkedPart]" = field(default_factory=list)


class TreeWalk:
    def __init__(self, bus: Bus, kinds: dict[Address, PartKind], toolkit: str) -> None:
        """`kinds` is a cache that the caller keeps from one walk to the next."""
        self._bus, self._kinds, self._toolkit = bus, kinds, toolkit
        self._started, self._count = time.monotonic(), 0
        self._claimed_rows: dict[WalkedPart, int] = {}
        self.is_torn = False  # parts of a page were replaced while it was read, so the reading has gaps

    def read(self, top: Address) -> WalkedPart:
        level = [root := WalkedPart(top, None)]
        for _ in range(DEEPEST):
            if time.monotonic() - self._started > 2 * READING_SECONDS:
                raise Unanswered
            self._identify(level)
            if not (level := self._descend(self._describe(level))):
                break
        # A grid that makes its rows only as they come into view says how many it has in all.
        for table, claimed in self._claimed_rows.items():
            table.states |= State.PARTIAL if claimed > _count_rows(table) + 1 else 0
        return root

    def _ask(self, parts: Iterable[WalkedPart], *questions: Callable[[Address], Call]) -> list[tuple[Any, ...]]:
        """Make each call for each part, and return a tuple for each part: the part, then its answers."""
        asked = list(parts)
        replies = iter(self._bus.ask([question(part.address) for part in asked for question in questions]))
        return [(part, *(next(replies) for _ in questions)) for part in asked]

    def _identify(self, level: list[WalkedPart]) -> None:
        unknown = [part for part in level if part.address not in self._kinds]
        for part, number in self._ask(unknown, lambda to: method(to, "Accessible", "GetRole")):
            self._kinds[part.address] = PartKind(number or 0, roles.ROLES.get(number, "group"))
        marked_up = (part for part in unknown if part.in_page and self._kinds[part.address].number != roles.STATIC)
        for part, found in self._ask(marked_up, lambda to: method(to, "Accessible", "GetAttributes")):
            kind, found = self._kinds[part.address], found or {}
            role = ARIA_ROLES.get(found.get("xml-roles", ""), "status" if found.get("live") == "assertive" else None)
            if not role and kind.role == "group" and found.get("display") == "inline":
                role = "text"
            style = ".".join([found.get("tag", ""), *found.get("class", "").split()[:1]])
            self._kinds[part.address] = PartKind(kind.number, role or kind.role, found.get("id", ""), style)
        for part in level:
            part.kind = self._kinds[part.address]
            part.role = part.kind.role

    def _describe(self, level: list[WalkedPart]) -> list[tuple[WalkedPart, int]]:
        """Fill in the parts, attach the relevant ones to their parents, and return those with their raw state bits."""
        level = [part for part in level if part.kind.number not in roles.IGNORED]
        replies = self._ask(
            level,
            lambda to: method(to, "Accessible", "GetState"),
            lambda to: attribute(to, "Accessible", "Name"),
            lambda to: method(to, "Component", "GetExtents", "u", 0),
        )
        kept = []
        for part, states, name, box in replies:
            bits = sum(word << (WORD_BITS * n) for n, word in enumerate(states)) if states else roles.DEFUNCT
            if self._toolkit == GTK_4:
                bits, name = (
                    gtk_4_states(bits, bool(box) and min(box[2:]) > 0),
                    gtk_4_name(name or "", part.kind.number),
                )
            self.is_torn |= part.in_page and bool(bits & roles.DEFUNCT)
            if bits & roles.DEFUNCT or not (bits & roles.SHOWING or _may_be_out_of_view(part, bits)):
                continue
            part.name, part.states = name or "", roles.states_of(bits)
            part.box = Box(*box) if box and max(map(abs, box)) < FAR and min(box[2:]) > 0 else NOWHERE
            part.role = _role_of(part, bits)
            if _is_closed_list(part):
                continue
            part.states |= State.MASKED if part.kind.number == roles.PASSWORD else 0
            part.states |= State.WRITABLE if _is_writable(part, bits) else 0
            if part.parent:
                part.parent.children.append(part)
            kept.append((part, bits))
        self._count += len(kept)
        self._read_texts([part for part, _ in kept])
        self._read_values([part for part, _ in kept])
        self._read_whole_names([part for part, _ in kept])
        return kept

    def _read_whole_names(self, parts: list[WalkedPart]) -> None:
        """A text that its list cuts short may be whole in its tooltip, or in that of its cell."""
        cut = [part for part in parts if stem_of(part.name)]
        owners = {owner for part in cut for owner in (part, part.parent) if owner and part.role in _DRAWN}
        tips = dict(self._ask(owners, lambda to: attribute(to, "Accessible", "Description")))
        for part in cut:
            part.name = whole_name(part.name, tips.get(part), tips.get(part.parent))

    def _read_values(self, parts: list[WalkedPart]) -> None:
        sliders = (part for part in parts if part.role == "slider")
        for part, number in self._ask(sliders, lambda to: attribute(to, "Value", "CurrentValue")):
            part.value = None if number is None else f"{number:.6g}"
        tables = (part for part in parts if part.role == "table" and part.in_page)
        for part, found in self._ask(tables, lambda to: method(to, "Accessible", "GetAttributes")):
            if (claimed := (found or {}).get("rowcount", "")).isdigit():
                self._claimed_rows[part] = int(claimed)
        pages = (part for part in parts if part.kind.number == roles.WEB_PAGE)
        for part, found in self._ask(pages, lambda to: method(to, "Document", "GetAttributes")):
            part.page = (found or {}).get("URI") or (found or {}).get("DocURL") or ""
            part.kind = part.kind._replace(id=site_in(part.page))

    def _read_texts(self, parts: list[WalkedPart]) -> None:
        fields = [part for part in parts if part.role == "field" and not part.states & State.MASKED]
        holders = (
            [] if self._toolkit == CHROMIUM else [p for p in parts if p.kind.number in roles.HOLDS_TEXT and not p.name]
        )
        holders += [part for part in parts if part.states & State.WRITABLE]
        lengths = self._ask({*fields, *holders}, lambda to: attribute(to, "Text", "CharacterCount"))
        ends = {part.address: length for part, length in lengths if length is not None and length <= LONGEST_TEXT}
        readable = (part for part, _ in lengths if part.address in ends)
        for part, text in self._ask(readable, lambda to: method(to, "Text", "GetText", "ii", 0, ends[to])):
            if part.role != "field":
                part.name = re.sub("\ufffc", " ", text or "").strip()
            has_content = part.role == "field" or part.states & State.WRITABLE
            if has_content and text is not None and "\ufffc" not in text:  # that character stands for a child
                part.value = text
        focused = (part for part in fields if part.states & State.FOCUSED and part.value)
        for part, span in self._ask(focused, lambda to: method(to, "Text", "GetSelection", "i", 0)):
            if span and span[0] != span[1]:
                whole = abs(span[1] - span[0]) >= len(part.value.rstrip("\n"))
                part.states |= State.HAS_SELECTION | (State.ALL_SELECTED if whole else 0)

    def _descend(self, described: list[tuple[WalkedPart, int]]) -> list[WalkedPart]:
        hurried = self._count > MOST_PARTS or time.monotonic() - self._started > READING_SECONDS
        parents = [part for part, _ in described if _has_children(part)]
        large = (part for part, bits in described if bits & roles.MANAGES_CHILDREN or part.role in ("table", "list"))
        counts = self._ask(large, lambda to: attribute(to, "Accessible", "ChildCount"))
        skipped = {part for part, count in counts if not 0 <= (count or 0) <= MOST_CHILDREN}
        skipped |= {part for part in parents if hurried and part.states & State.OUT_OF_VIEW}
        for part in skipped:
            part.states |= State.PARTIAL
        asked = (part for part in parents if part not in skipped)
        return [
            WalkedPart((child[0], child[1]), part, in_page=part.in_page or part.kind.number == roles.WEB_PAGE)
            for part, children in self._ask(asked, lambda to: method(to, "Accessible", "GetChildren"))
            for child in (children or ())[:MOST_CHILDREN]
        ]


def read_whole(bus: Bus, kinds: dict[Address, PartKind], toolkit: str, top: Address) -> WalkedPart:
    """Read the tree, and once more if it was torn. A page that never rests is torn each time, so twice must do."""
    root = (walk := TreeWalk(bus, kinds, toolkit)).read(top)
    return TreeWalk(bus, kinds, toolkit).read(top) if walk.is_torn else root


def _count_rows(part: WalkedPart) -> int:
    return sum(map(_count_rows, part.children)) or int(part.role == "row")


def _may_be_out_of_view(part: WalkedPart, bits: int) -> bool:
    """Whether a part that does not show is merely scrolled away, and not on a hidden tab or in a closed menu."""
    if (parent := part.parent) is None:
        return True
    if part.in_page:
        return bool(bits & roles.VISIBLE) and parent.role != "dropdown"
    return parent.role in (*_COLLECTIONS, "cell") and not parent.states & State.PARTIAL


def _is_writable(part: WalkedPart, bits: int) -> bool:
    is_a_paragraph = part.kind.number in (roles.PARAGRAPH, roles.HEADING) and not part.in_page
    return bool(bits & roles.EDITABLE and part.states & State.MULTILINE and (part.role == "field" or is_a_paragraph))


def _is_closed_list(part: WalkedPart) -> bool:
    """Whether this is the list of a closed drop-down. Qt reports its entries as showing even then."""
    is_folded = part.parent and part.parent.role == "dropdown" and not part.parent.states & State.EXPANDED
    return bool(is_folded) and part.role in ("list", "menu") and not part.in_page


def _role_of(part: WalkedPart, bits: int) -> Role:
    number = part.kind.number
    if number == roles.MENU and part.role == "group":  # GTK's menu is its own title as well
        return "option" if part.name and not part.in_page else "menu"
    if bits & roles.EDITABLE and part.role in ("dropdown", "group", "document") and part.in_page:
        return "group" if part.parent and part.parent.role == "field" else "field"
    if number == roles.LABEL and part.in_page:
        return "group"
    return part.role


def _has_children(part: WalkedPart) -> bool:
    if part.role == "field":  # its children repeat its text, unless that could not be read whole
        return part.value is None and not part.states & State.MASKED
    return part.kind.number != roles.STATIC or not part.name
