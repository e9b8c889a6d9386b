"""Which window shows what a step did. Teaching and replay must agree on it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from deskhand.sight.change import changed_boxes, new_items
from deskhand.sight.layout import Item
from deskhand.sight.scene import Scene
from deskhand.task.frame import Frame, Window
from deskhand.task.geometry import Box

SceneOf = Callable[[Frame, Window], Scene]


@dataclass(frozen=True)
class Stage:
    before: Scene
    after: Scene
    opened: list[Window]
    closed: bool  # the step's own window is gone

    @cached_property
    def new(self) -> list[Item]:
        return new_items(self.before, self.after)

    @cached_property
    def lost(self) -> list[Item]:
        return new_items(self.after, self.before)

    @cached_property
    def changes(self) -> list[Box]:
        return changed_boxes(self.before.image, self.after.image)


class Scenes:
    """Keeps the last few scenes, as cutting one up is the dearest thing after reading."""

    def __init__(self, most: int = 6) -> None:
        self._most = most
        self._kept: list[Scene] = []

    def __call__(self, frame: Frame, window: Window) -> Scene:
        scene = next((s for s in self._kept if s.frame is frame and s.window == window), None) or Scene(frame, window)
        self._kept = [scene, *(other for other in self._kept if other is not scene)][: self._most]
        return scene


def stage_of(before: Frame, after: Frame, window: Window, scene_of: SceneOf) -> Stage:
    opened = [other for other in after.windows if other.kind not in ("tip", "border") and not before.window(other.id)]
    still_there = after.window(window.id)
    shown = next((other for other in opened if other.kind != "popup"), None)
    shown = shown or (still_there if still_there and window.kind not in ("popup", "border") else after.active)
    return Stage(scene_of(before, before.window(shown.id) or shown), scene_of(after, shown), opened, not still_there)
