"""What a model gets to see: the window in front, and a numbered list of its elements."""

import dataclasses
import difflib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote_plus

import cv2
import numpy as np

from deskhand.agent.reply import Mistake
from deskhand.desktop.protocol import Sheet
from deskhand.screen.element import ACTIONS, INPUTS, Element
from deskhand.screen.matching import tidy
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.screen.relations import is_level, labels_of
from deskhand.screen.screen import Screen
from deskhand.screen.screens import screen_of
from deskhand.task.display.accessible import State
from deskhand.task.display.frame import Frame, Image, Window
from deskhand.task.display.geometry import Box, Point

# These limit the cost: a line takes about 40 ms to read the first time, and 12 tokens in every request.
MOST_PHRASES, MOST_ICONS, MOST_FIELDS = 200, 60, 40
SMALLEST_ICON = 8  # pixels
LONGEST_TEXT = 400  # characters
HIDDEN = "•••"
# A line is hidden if it has more than this share of a secret's characters, since it may be misread or cut off.
SECRET_SHARE = 0.6
_STATES = {
    State.CHECKED: "ticked",
    State.SELECTED: "selected",
    State.EXPANDED: "open",
    State.DISABLED: "disabled",
    State.FOCUSED: "focused",
}


@dataclass(frozen=True)
class ListedElement:
    """One element of the numbered list that the model gets."""

    kind: str  # text, field or icon; or a role that the application gave
    text: str  # for a field or an icon, this is the label beside it
    box: Box  # on screen
    value: str = ""  # what a field holds
    states: str = ""  # such as "ticked, focused"


@dataclass(frozen=True)
class ScreenView:
    frame: Frame
    screens: list[Screen]  # one for each window that is shown, the topmost first
    box: Box
    image: Image
    title: str
    elements: list[ListedElement]  # numbered from 1
    others: list[str]  # the titles of the windows that are not shown
    is_whole: bool = True
    address: str = ""
    sheet: Sheet | None = None
    cells: list[str] = dataclasses.field(default_factory=list)  # lines about the sheet

    def screen_at(self, point: Point) -> Screen:
        window = self.frame.window_at(point)
        if screen := next((screen for screen in self.screens if screen.window.id == window.id), None):
            if screen.to_screen(screen.box).holds(point):
                return screen
        raise Mistake("That point is outside the window that you see.")

    def named(self, label: str, prefer_fields: bool) -> ListedElement:
        """Find the one element with this label. As in a replay, several matches are an error."""
        wanted = blurred(label).rstrip(":")
        found = [one for one in self.elements if wanted and blurred(one.text).rstrip(":") == wanted]
        fields = [one for one in found if one.kind == "field"]
        texts = [one for one in found if one.kind in ACTIONS] or [one for one in found if one.kind == "text"]
        found = (fields or texts or found) if prefer_fields else (texts or found)
        if len(found) != 1:
            numbers = " and ".join(str(self.elements.index(one) + 1) for one in found[:8])
            raise Mistake(f"That label fits items {numbers}. Give one." if found else "Nothing has that label.")
        return found[0]

    def signature(self, with_digits: bool = True) -> int:
        icons = [
            s.canvas.fingerprint(item)
            for s in self.screens
            for item in s.canvas.items
            if item.is_icon and item.box.w > 4
        ]
        texts = "|".join([self.title, *(one.text for one in self.elements)])
        return hash((texts if with_digits else re.sub(r"\d+", "", texts), *icons))

    def picture(self, size: Point) -> bytes:
        if not self.screens:
            return b""
        return cv2.imencode(".png", cv2.resize(self.image, size, interpolation=cv2.INTER_AREA))[1].tobytes()


def shown_windows(frame: Frame, may_see: Callable[[Window], bool]) -> list[Window]:
    """The front window and its open menus, the topmost first."""
    front = _front(frame)
    popups = [window for window in frame.windows if window.kind == "popup" and window.app == front.app]
    return [*popups, front] if front.id and may_see(front) else []


def _front(frame: Frame) -> Window:
    return (
        frame.active
        if frame.active.id
        else next((w for w in frame.windows if w.kind in ("main", "dialog")), frame.active)
    )


def view_of(
    frame: Frame, may_see: Callable[[Window], bool], secrets: Collection[str], heed_stop: Callable[[], object]
) -> ScreenView:
    """Build the model's view of the frame, with other windows and any line that shows a secret blacked out."""
    real = [window for window in frame.windows if window.kind in ("main", "dialog")]
    front, shown = _front(frame), shown_windows(frame, may_see)
    screens = [screen for window in shown if (screen := screen_of(frame, window)).box.area]
    box = Box.around(screen.to_screen(screen.box) for screen in screens) if screens else frame.box
    image, elements = np.zeros_like(frame.image), []
    for screen in reversed(screens):
        image[screen.to_screen(screen.box).slices] = screen.canvas.image
        for covered in screen.canvas.covered:
            image[screen.to_screen(covered.clipped(screen.box)).slices] = 0
    for screen in screens:
        for one in (*screen.elements, *screen.pixels.texts) if secrets else ():
            heed_stop()
            if holds_secret(f"{one.name if one.is_text else ''} {one.value or ''}", secrets):
                image[screen.to_screen(one.visible).grown(3).slices] = 0
        items = _in_reading_order(list(_items(screen, heed_stop)))
        elements += [
            replace(one, text=shown_as(one.text, secrets), value=shown_as(one.value, secrets)) for one in items
        ]
    titles = [HIDDEN if holds_secret(unquote_plus(w.title), secrets) else w.title for w in (front, *real)]
    others = [title for title, window in zip(titles[1:], real, strict=True) if window not in shown and may_see(window)]
    is_whole = not any(map(_has_more, screens))
    return ScreenView(frame, screens, box, image[box.slices], titles[0] * bool(screens), elements, others, is_whole)


def shown_as(text: str, secrets: Collection[str]) -> str:
    return HIDDEN if holds_secret(text, secrets) else text


def _has_more(screen: Screen) -> bool:
    shown = _shown_texts(screen)
    lowest = max((one.box.y for one in shown), default=0)
    return len(shown) > MOST_PHRASES or any(one.box.y > lowest and not one.is_in_view for one in screen.texts)


def _states_of(element: Element | None) -> str:
    words = [word for state, word in _STATES.items() if element and element.seems(state)]
    is_unticked = element and element.role == "checkbox" and element.seems(State.CHECKED) is False
    return ", ".join(["not ticked"] * bool(is_unticked) + words)


def _in_reading_order(elements: list[ListedElement]) -> list[ListedElement]:
    rows: list[list[ListedElement]] = []
    for one in sorted(elements, key=lambda one: one.box.cy):
        if rows and one.box.cy - (first := rows[-1][0].box).cy <= min(first.h, one.box.h) / 2:
            rows[-1].append(one)
        else:
            rows.append([one])
    return [one for row in rows for one in sorted(row, key=lambda one: one.box.x)]


def holds_secret(text: str, secrets: Collection[str]) -> bool:
    seen = blurred(text)
    for secret in map(blurred, secrets):
        blocks = difflib.SequenceMatcher(None, secret, seen, autojunk=False).get_matching_blocks()
        if secret and (
            secret in seen or sum(b.size for b in blocks if b.size > 2) > max(SECRET_SHARE * len(secret), 3)
        ):
            return True
    return False


def label_of(screen: Screen, field: Element) -> str:
    """The field's accessible name, or else the text beside it or inside it."""
    return tidy(field.told_name or next((text.name for text in (*labels_of(screen, field), *field.texts())), ""))


def words_beside(screen: Screen, icon: Element) -> str:
    level = (text for text in screen.texts if is_level(text.box, icon.box) and not text.box.overlaps(icon.box))
    return tidy(
        next((text.name for text in sorted(level, key=lambda one: one.box.distance(icon.box))[:2] if text.name), "")
    )


def _shown_texts(screen: Screen) -> list[Element]:
    """List the visible texts, each followed by the links inside it. Text under another window is left out."""
    texts = [
        one
        for text in screen.texts
        for one in (text, *(part for part in text.walk() if part.control is not text.control and part.is_text))
    ]
    return [
        one
        for one in texts
        if one.is_in_view and not any(box.holds(one.visible.centre) for box in screen.canvas.covered)
    ]


def _items(screen: Screen, heed_stop: Callable[[], object]) -> Iterator[ListedElement]:
    worded: set[Element | None] = set()
    for text in _shown_texts(screen)[:MOST_PHRASES]:
        heed_stop()
        control = text.control
        if words := tidy(text.name)[:LONGEST_TEXT]:
            worded |= {text, control} - {None}
            kind = control.role if control and control.role in ACTIONS else "text"
            yield ListedElement(kind, words, screen.to_screen(text.visible), "", _states_of(control) * (kind != "text"))
    shown = [
        one for one in screen.elements if one.is_in_view and one not in worded and min(one.box[2:]) >= SMALLEST_ICON
    ]
    for field in [one for one in shown if one.role in INPUTS][:MOST_FIELDS]:
        is_a_list = field.role == "dropdown"  # the tree of a closed one may not have its choice
        drawn = (one.name for one in (screen.pixels.texts if is_a_list else ()) if field.box.holds(one.box.centre))
        value = tidy(field.value or next(drawn, ""))[:LONGEST_TEXT]
        states = ", ".join(filter(None, ["a drop-down list" * is_a_list, _states_of(field)]))
        yield ListedElement("field", label_of(screen, field), screen.to_screen(field.visible), value, states)
    pictures = (one for one in shown if one.is_text or one.role == "image" or (one.handle and one.role in ACTIONS))
    for icon in [one for one in pictures if one.box.w < 4 * one.box.h and not worded & set(one.lineage())][:MOST_ICONS]:
        box, states = screen.to_screen(icon.visible), _states_of(icon.control)
        if not (name := tidy((icon.told_control or icon).told_name)):
            is_a_mark = icon.control and icon.control.role == "checkbox" and not icon.handle
            yield ListedElement("checkbox" if is_a_mark else "icon", words_beside(screen, icon), box, "", states)
        elif icon.control in (None, icon):
            yield ListedElement(icon.role, name, box, "", states)
