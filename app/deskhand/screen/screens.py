"""Builds the screen of a window from the best sense that the frame has for it."""

from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.screen import Screen
from deskhand.screen.senses.pixel_screen import PixelScreen
from deskhand.screen.senses.tree_screen import TreeScreen
from deskhand.task.display.accessible import Tree
from deskhand.task.display.frame import Frame, Window

KEPT_SCREENS = 6


def screen_of(frame: Frame, window: Window) -> Screen:
    canvas = Canvas(frame, window)
    return TreeScreen(canvas, tree) if (tree := frame.trees.get(window.id)) else PixelScreen(canvas)


def picture_of(frame: Frame, window: Window) -> Screen:
    """Return the window as its pixels alone show it."""
    return PixelScreen(Canvas(frame, window))


def with_tree(picture: Screen, tree: Tree, last: Screen | None) -> Screen:
    """Return the screen with this tree. That is `last` if nothing differs, so that what is known of it is kept."""
    if isinstance(last, TreeScreen) and last.canvas is picture.canvas and last.tree == tree:
        return last
    return TreeScreen(picture.canvas, tree) if tree else picture


class Screens:
    """A cache of the last few screens, because building one takes time."""

    def __init__(self, most: int = KEPT_SCREENS) -> None:
        self._most = most
        self._kept: list[Screen] = []

    def __call__(self, frame: Frame, window: Window) -> Screen:
        kept = (one for one in self._kept if one.frame is frame and one.window == window)
        screen = next(kept, None) or screen_of(frame, window)
        self._kept = [screen, *(other for other in self._kept if other is not screen)][: self._most]
        return screen
