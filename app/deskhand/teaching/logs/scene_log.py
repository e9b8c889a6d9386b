"""Keeps the scenes of a lesson that are needed when it has ended: to find its loop, and the sources of its texts."""

import dataclasses

from deskhand.controls.lesson_view import Scene
from deskhand.screen.element import INPUTS
from deskhand.screen.screen import Screen
from deskhand.screen.transition import Transition
from deskhand.task import step_risk
from deskhand.task.model.step_parts import is_on_field
from deskhand.task.model.steps import Keying, Step, Typing
from deskhand.teaching.slots.sentence import Sentence

MOST_SCENES = 80  # each holds two screens of about 10 MB
MOST_VIEWS, MOST_GLANCES = 20, 6  # each holds one


class SceneLog:
    def __init__(self, sentence: Sentence) -> None:
        self.scenes: dict[int, Scene] = {}  # by the id of each gesture
        self.glances: list[Scene] = []  # of windows that the user left, each with the gesture that came next
        self._keeps_all = sentence.may_be_about_rows
        self._previous: Step | None = None
        self._shown: frozenset[str] = frozenset()

    def note_glance(self, screen: Screen, following: Step) -> None:
        self.glances = [*self.glances, Scene(following, screen, Transition(screen, screen, [], False))][-MOST_GLANCES:]

    def note(self, scene: Scene) -> None:
        screen, previous = scene.screen, self._previous
        shown = frozenset(one.name for one in screen.told if one.is_text and not one.nearest(INPUTS))
        is_moving = isinstance(previous, Keying) and previous.chord in step_risk.MOVING_CHORDS
        stays = isinstance(previous, Typing) or is_on_field(previous) or is_moving
        scene.is_a_new_view = not stays or bool(shown - self._shown)
        self._previous, self._shown = scene.step, shown or self._shown
        if self._keeps_all:
            self.scenes |= {scene.step.id: scene} if len(self.scenes) < MOST_SCENES else {}
        elif scene.is_a_new_view:
            self.scenes[scene.step.id] = dataclasses.replace(scene, change=Transition(screen, screen, [], False))
            if len(self.scenes) > MOST_VIEWS:
                del self.scenes[min(self.scenes)]
