"""Finds a window's tree on the accessibility bus, and converts its boxes to the frame's pixels."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from deskhand.desktop.atspi import roles
from deskhand.desktop.atspi.bus import Address, Bus, Call, Unanswered, attribute, method, pid_of
from deskhand.desktop.atspi.sheets import AtSpiSheet
from deskhand.desktop.atspi.toolkits import CHROMIUM, GTK_4
from deskhand.desktop.atspi.walk import NOWHERE, PartKind, TreeWalk, WalkedPart, read_whole
from deskhand.desktop.protocol import Sheet
from deskhand.task.display.accessible import Accessible, State, Tree
from deskhand.task.display.frame import Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.sheet import cell_named
from deskhand.task.errors import Stuck

REGISTRY = "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"
_ANYWHERE = 6  # the ScrollTo type that accepts any position in view
# An application that hung is not asked again for this long, so that it costs one wait and not one for each look.
REST_SECONDS = 20.0
# Chromium builds a page's tree only once it is asked for one, which took up to a second.
WAKING_SECONDS = 2.0
# A top-level object matches a window if they overlap by this share of their area. Some toolkits count the title bar.
SAME_WINDOW = 0.6
OTHER_SCALE = 0.08  # widths that differ by a larger share mean another scale, not just a window border
MOST_KINDS = 100_000
DEEPEST_HIT = 40
MOST_TRIES = 10


class _Units(NamedTuple):
    """Converts a toolkit's coordinates to the frame's. Some toolkits count in points, or from the window's corner."""

    scale: float = 1
    x: float = 0
    y: float = 0

    def to_frame(self, box: Box) -> Box:
        left, top = self.x + box.x * self.scale, self.y + box.y * self.scale
        return Box.spanning(left, top, left + box.w * self.scale, top + box.h * self.scale) if box.area else NOWHERE

    def from_frame(self, point: Point) -> Point:
        return round((point[0] - self.x) / self.scale), round((point[1] - self.y) / self.scale)


class _Top(NamedTuple):
    address: Address
    name: str
    box: Box


@dataclass
class _Application:
    root: Address
    pid: int
    toolkit: str | None = None
    resting_until: float = 0
    kinds: dict[Address, PartKind] = field(default_factory=dict)


class AtSpi:
    """The `Accessibility` back end for an X display. `address` returns the bus address, or "" while there is no bus."""

    def __init__(self, address: Callable[[], str], windows: Callable[[], list[Window]]) -> None:
        self._address, self._windows, self._lock = address, windows, threading.Lock()
        self._bus: Bus | None = None
        self._resting_until = 0.0
        self._applications: dict[Address, _Application] = {}
        # A hit test starts at one of these: the window itself or a web page in it. The innermost comes last.
        self._surfaces: dict[int, list[tuple[Address, Box, _Units]]] = {}

        self._sheets: dict[int, AtSpiSheet] = {}
        self._pages: dict[int, str] = {}

    def tree(self, window: Window, meanwhile: Callable[[], None] = lambda: None) -> Tree:
        with self._connected(meanwhile) as bus:
            for application in self._applications_of(bus, window) if bus else ():
                try:
                    if bus and (tree := self._read(bus, application, window)):
                        return tree
                except Unanswered:
                    application.resting_until = time.monotonic() + REST_SECONDS
        return ()

    def handle_at(self, window: Window, point: Point) -> str:
        with self._connected() as bus:
            starts = [(address, units) for address, box, units in self._surfaces.get(window.id, ()) if box.holds(point)]
            if bus and starts and not self._is_resting(starts[-1][0]):
                (address, units), seen = starts[-1], set[Address]()
                while address not in seen and len(seen) < DEEPEST_HIT:
                    seen.add(address)
                    hit = method(address, "Component", "GetAccessibleAtPoint", "iiu", *units.from_frame(point), 0)
                    if (inner := bus.ask([hit])[0]) and not inner[1].endswith("/null"):
                        address = inner[0], inner[1]
                return " ".join(address)
        return ""

    def scroll_to(self, handle: str) -> bool:
        name, _, path = handle.partition(" ")
        with self._connected() as bus:
            if bus and path and not self._is_resting((name, path)):
                return bool(bus.ask([method((name, path), "Component", "ScrollTo", "u", _ANYWHERE)])[0])
        return False

    def selection(self, handle: str) -> tuple[int, int] | None:
        name, _, path = handle.partition(" ")
        with self._connected() as bus:
            if bus and path:
                asked = (
                    attribute((name, path), "Text", "CaretOffset"),
                    method((name, path), "Text", "GetSelection", "i", 0),
                )
                caret, span = bus.ask(asked)
                if span and span[0] != span[1]:
                    return min(span), max(span)
                return None if caret is None or caret < 0 else (caret, caret)
        return None

    def page(self, window: Window) -> str:
        return self._pages.get(window.id, "")

    def sheet(self, window: Window) -> Sheet | None:
        return self._sheets.get(window.id)

    def _ask_patiently(self, calls: Sequence[Call]) -> list[Any]:
        """A sheet has no pixels to fall back on, and its program is silent while it saves or recalculates."""
        for _ in range(MOST_TRIES):
            with self._connected() as bus:
                if bus:
                    return bus.ask(calls)
        raise Stuck("The spreadsheet program does not answer. Wait until it does, and try again.")

    def close(self) -> None:
        with self._lock:
            if self._bus:
                self._bus.close()
            self._bus = None

    def _is_resting(self, address: Address) -> bool:
        now = time.monotonic()
        return any(one.root[0] == address[0] and one.resting_until > now for one in self._applications.values())

    @contextlib.contextmanager
    def _connected(self, meanwhile: Callable[[], None] = lambda: None) -> Iterator[Bus | None]:
        with self._lock:
            if not self._bus and time.monotonic() > self._resting_until and (address := self._address()):
                try:
                    self._bus = Bus(address)
                except Unanswered:
                    self._resting_until = time.monotonic() + REST_SECONDS
            if self._bus:
                self._bus.meanwhile = meanwhile
            with contextlib.suppress(Unanswered):
                yield self._bus

    def _applications_of(self, bus: Bus, window: Window) -> list[_Application]:
        try:
            roots = [(name, path) for name, path in bus.ask([method(REGISTRY, "Accessible", "GetChildren")])[0] or ()]
            new = [root for root in roots if root not in self._applications]
            asked = [pid_of(root) for root in new]
            known = {root: _Application(root, pid or 0) for root, pid in zip(new, bus.ask(asked), strict=True)}
        except Unanswered:
            bus.close()
            self._bus, self._resting_until = None, time.monotonic() + REST_SECONDS
            raise
        self._applications = {root: (self._applications | known)[root] for root in roots}
        awake = [one for one in self._applications.values() if one.resting_until < time.monotonic()]
        return [one for one in awake if one.pid == window.pid or not window.pid]

    def _read(self, bus: Bus, application: _Application, window: Window) -> Tree:
        is_new = application.toolkit is None
        if is_new:
            application.toolkit = bus.ask([attribute(application.root, "Application", "ToolkitName")])[0] or ""
        if len(application.kinds) > MOST_KINDS:
            application.kinds.clear()
        toolkit, tops = application.toolkit or "", _tops(bus, application.root)
        is_chromium = toolkit == CHROMIUM
        if not (found := _top_of(tops, window, self._windows, toolkit == GTK_4)):
            return self._menu_in(bus, application, tops, window) if window.kind == "popup" and not is_chromium else ()
        top, units = found
        if is_new and is_chromium:
            bus.ask([method(top, "Accessible", "GetAttributes")])
        deadline = time.monotonic() + (WAKING_SECONDS if is_new and is_chromium else 0)
        while True:
            root = read_whole(bus, application.kinds, toolkit, top)
            if time.monotonic() > deadline or _has_page(root):
                return self._flattened(root, units, window)
            time.sleep(0.05)

    def _menu_in(self, bus: Bus, application: _Application, tops: list[_Top], window: Window) -> Tree:
        """Find an open menu or list that is part of its parent window's tree, and not a top-level object."""
        for top in tops:
            waiting = [TreeWalk(bus, application.kinds, application.toolkit or "").read(top.address)]
            while waiting:
                waiting += (part := waiting.pop()).children
                entries = [one.box for one in part.children if one.box.area and not one.states & State.OUT_OF_VIEW]
                if (
                    part.role in ("option", "menu", "list")
                    and entries
                    and _shared(Box.around(entries), window.box) >= SAME_WINDOW
                ):
                    part.role, part.name = "menu", ""
                    return self._flattened(part, _Units(), window)
        return ()

    def _note_sheet(self, root: WalkedPart, own_units: dict[WalkedPart, _Units], window: Window) -> None:
        parts = list(_parts_of(root))
        books = (part for part in parts if part.kind.number == roles.SPREADSHEET)
        known = self._sheets.pop(window.id, None)
        if table := next((one for book in books for one in book.children if one.role == "table"), None):
            units = own_units[table]
            boxes = (part.address for part in parts if part.role == "field" and cell_named(part.value or ""))
            self._sheets[window.id] = AtSpiSheet(
                table.name,
                units.to_frame(table.box),
                table.address,
                (known and known.name_box) or next(boxes, None),
                self._ask_patiently,
                units.scale,
            )

    def _flattened(self, root: WalkedPart, units: _Units, window: Window) -> Tree:
        tree: list[Accessible] = []
        surfaces = self._surfaces[window.id] = [(root.address, window.box, units)]
        own_units: dict[WalkedPart, _Units] = {}
        self._pages[window.id] = next((part.page for part in _parts_of(root) if part.page.startswith("http")), "")
        waiting = [(root, -1, units)]
        while waiting:
            part, parent, units = waiting.pop()
            if part.kind.number == roles.WEB_PAGE and not part.in_page and parent >= 0:
                if units.scale != 1:  # Chromium counts its own controls in points, and a page's in pixels
                    units = _Units(1, tree[parent].box.x - part.box.x, tree[parent].box.y - part.box.y)
                surfaces.append((part.address, units.to_frame(part.box), units))
            elif _is_displaced(part):
                holder, drawn = tree[parent].box, units.to_frame(part.box)
                units = _Units(units.scale, units.x + holder.x - drawn.x, units.y + holder.y - drawn.y)
                surfaces.append((part.address, holder, units))
            own_units[part] = units
            handle, box, kind = " ".join(part.address), units.to_frame(part.box), part.kind
            tree.append(
                Accessible(handle, parent, part.role, part.name, box, int(part.states), part.value, kind.id, kind.style)
            )
            # LibreOffice tells of a second menu bar, which has no size and whose entries lie over the toolbar.
            is_a_ghost = part.role == "menu" and parent >= 0 and not (part.box.area or part.in_page)
            waiting += [] if is_a_ghost else [(child, len(tree) - 1, units) for child in reversed(part.children)]
        self._note_sheet(root, own_units, window)
        return tuple(tree) if len(tree) > 1 else ()


def _is_displaced(part: WalkedPart) -> bool:
    """Whether an only child that is as large as its parent is told at another place.

    LibreOffice leaves the height of the menu bar out of all that it draws itself.
    """
    parent = part.parent
    if not parent or part.in_page or len(parent.children) > 1 or not part.role == parent.role == "group":
        return False
    return (
        bool(part.box.area)
        and part.box[2:] == parent.box[2:]
        and part.box != parent.box
        and part.box.overlaps(parent.box)
    )


def _parts_of(part: WalkedPart) -> Iterator[WalkedPart]:
    yield part
    for child in part.children if part.kind.number != roles.WEB_PAGE else ():
        yield from _parts_of(child)


def _has_page(part: WalkedPart) -> bool:
    is_page = part.kind.number == roles.WEB_PAGE and bool(part.children) and not part.states & State.BUSY
    return is_page or any(map(_has_page, part.children))


def _tops(bus: Bus, root: Address) -> list[_Top]:
    """List an application's visible top-level objects."""
    tops = [(name, path) for name, path in bus.ask([method(root, "Accessible", "GetChildren")])[0] or ()]
    states = bus.ask([method(top, "Accessible", "GetState") for top in tops])
    tops = [top for top, bits in zip(tops, states, strict=True) if bits and bits[0] & (roles.SHOWING | roles.VISIBLE)]
    boxes = bus.ask([method(top, "Component", "GetExtents", "u", 0) for top in tops])
    names = bus.ask([attribute(top, "Accessible", "Name") for top in tops])
    described = zip(tops, names, boxes, strict=True)
    return [_Top(top, name or "", Box(*box)) for top, name, box in described if box and min(box[2:]) > 0]


def _top_of(
    tops: list[_Top], window: Window, windows: Callable[[], list[Window]], is_gtk_4: bool
) -> tuple[Address, _Units] | None:
    """Pick the top-level object that matches the window's position, size and title, or None if that is unclear."""
    real, ranked = window.box, []
    for top, name, own in tops:
        titled, scale = bool(window.title) and name.startswith(window.title), real.w / own.w
        scaled = _Units(scale, real.x - own.x * scale, real.bottom - own.bottom * scale)
        options = [(_Units(), own)]
        if abs(scale - 1) > OTHER_SCALE:
            options.append((scaled, _Units(scale).to_frame(own)))
        if is_gtk_4:  # it counts from inside the window's border, in points
            whole = max(round(scale), 1)
            inset = _Units(whole, real.x + (real.w - whole * own.w) // 2, real.y + (real.h - whole * own.h) // 2)
            options = [(inset, inset.to_frame(own))] if window.kind != "popup" else []
        ranked += [
            (_shared(box, real) + titled, top, units) for units, box in options if _shared(box, real) >= SAME_WINDOW
        ]
    ranked.sort(key=lambda entry: -entry[0])
    best = list({top: (top, units) for score, top, units in ranked if score == ranked[0][0]}.values())
    if len(best) > 1:  # another window's title may begin with this one's, as "Inbox (2)" does with "Inbox"
        longer = tuple(one.title for one in windows() if one.pid == window.pid and len(one.title) > len(window.title))
        taken = {top for top, name, _ in tops if name.startswith(longer)}
        best = [one for one in best if one[0] not in taken]
    if len(best) < 2:
        return next(iter(best), None)
    # A page that is open twice may fill the screen both times. A program lists its windows in the order in which it
    # made them, and their ids rise in that order too.
    twins = sorted(one.id for one in windows() if (one.pid, one.title, one.box) == (window.pid, window.title, real))
    return best[twins.index(window.id)] if len(twins) == len(best) and window.id in twins else None


def _shared(first: Box, second: Box) -> float:
    return first.clipped(second).area / max(first.area, second.area)
