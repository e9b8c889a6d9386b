"""Walks through the menus, tabs and dialogs of the corpus's applications, and labels their windows by their trees."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from build import CorpusStage, each_look
from catalogue import Application
from filler import Filler

from deskhand.screen.element import CONTROLS, Element
from deskhand.screen.screen import Screen
from deskhand.screen.screens import screen_of
from deskhand.task.display.accessible import State
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box
from labels import COVER, MAYBE_TEXT, UNKNOWN, Label, save_labels, states
from support.kept_lessons import moments_of

STEPS = 9
_STATES = {"checked": State.CHECKED, "disabled": State.DISABLED, "focused": State.FOCUSED, "selected": State.SELECTED}
_DROPDOWN = frozenset(("dropdown",))


def walk(application: Application, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for look, stage in each_look(application):
        dice = Filler(f"{application.name}/{look.name}")
        frame = stage.at_rest(application.ready)
        for step in range(STEPS):
            front = next((one for one in frame.windows if one.kind == "popup"), frame.active)
            if not frame.trees.get(front.id):
                break
            screen, picture = screen_of(frame, front), folder / f"{look.name}-{step}.png"
            cv2.imwrite(str(picture), screen.canvas.image)
            save_labels(picture, labels_of(screen))
            frame = _move_on(stage, screen, dice)


def from_lesson(lesson: Path, folder: Path) -> None:
    """The lessons that the tests keep show two dozen more applications."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, moment in enumerate(moments_of(lesson)):
        frame = moment.views[-1]
        if frame.trees.get(frame.active.id):
            screen = screen_of(frame, frame.active)
            cv2.imwrite(str(picture := folder / f"{number}.png"), screen.canvas.image)
            save_labels(picture, labels_of(screen))


def _move_on(stage: CorpusStage, screen: Screen, dice: Filler) -> Frame:
    ways = [one for one in screen.told if one.is_all_in_view and _only_shows_more(one)]
    if ways and dice.chance(0.85):
        stage.executor.click(screen.to_screen(dice.choice(ways).visible).centre, "left", 1, ())
    else:
        stage.executor.press(dice.choice(("escape", "tab", "pagedown")))
    stage.executor.wait(0.7)  # a tree can lag behind the pixels
    frame = stage.executor.settle(0.3, 3)
    return stage.executor.described(frame, [one for one in frame.windows if one.kind != "border"])


def _only_shows_more(element: Element) -> bool:
    """Buttons and links are left alone, and so is the help, which may lead to the network."""
    if State.DISABLED in element.states or element.name == "Help":
        return False
    if element.role == "option":
        return bool(element.children) or element.name.endswith(("…", "...", "Preferences", "Properties"))
    return element.role in ("tab", "field", "dropdown", "checkbox", "cell")


def labels_of(screen: Screen) -> Iterator[Label]:
    yield Label(MAYBE_TEXT, *screen.box)
    for element in (one for one in screen.told if one.visible.area):
        holds = states(**{name: state in element.states for name, state in _STATES.items()})
        if element.role == "checkbox":
            yield Label("checkbox", *_mark_in(screen, element.visible), holds)
        elif element.role in CONTROLS | {"header"}:
            if not (element.parent and element.parent.nearest(_DROPDOWN) and screen.window.kind != "popup"):
                yield Label(element.role, *element.visible, holds)
        elif element.role in ("row", "item"):
            chosen = any(State.SELECTED in one.states for one in (element, *element.children))
            yield Label("row", *element.visible, states(selected=chosen))
        elif element.role in ("dialog", "menu") and element.style and element.parent:
            yield Label("dialog" if element.role == "dialog" else COVER, *element.visible)
            yield Label(MAYBE_TEXT, *element.visible)
    for box in screen.canvas.covered:
        yield Label(UNKNOWN, *box)


def _mark_in(screen: Screen, box: Box) -> Box:
    """GTK and Qt count a check box's words into its box. The mark is the first ink in it."""
    grey = screen.canvas.grey[box.slices].astype(np.int16)
    inked = np.flatnonzero(np.abs(grey - grey[0, -1]).max(axis=0) > 12)
    if box.w < 2.2 * box.h or not inked.size:
        return box
    side = min(box.h, 18)
    return Box(box.x + int(inked[0]) - 1, box.y + (box.h - side) // 2, side, side)
