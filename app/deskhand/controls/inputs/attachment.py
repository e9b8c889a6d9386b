"""Attaches a file by typing its path into the system's file chooser, whichever folder that opens at."""

import itertools
import re
from pathlib import Path, PureWindowsPath

from msgspec.structs import replace

from deskhand.controls.control import Control
from deskhand.controls.displayed import words_on
from deskhand.controls.hands import Hands
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage
from deskhand.task.errors import Stuck
from deskhand.task.model import Click, Effect, Goal, Press, Step, Type, gestures_of
from deskhand.task.text.template import fill
from deskhand_resources import vocabulary

# The file choosers of GTK, Qt and Windows all take a typed path. This chord shows GTK's path field, and does no harm in
# the others.
PATH_CHORD = "ctrl+l"
_IN_THE_CHOOSER = 3  # gestures: the chord, the path and the button
_PATH = re.compile(r"""(?<=["“'])(?:~?/|[A-Z]:\\)[^"”']+(?=["”'])|(?<!\S)(?:~?/|[A-Z]:\\)\S*[^\s.,;]""")


class Attachment(Control):
    name, order = "attachment", 60

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        last = lesson.recent[-1]
        place = last.step.place
        if place.kind != "dialog" or not last.step.effect.closes or not vocabulary("file_choosers").search(place.title):
            return None
        inside = list(itertools.takewhile(lambda one: _is_in(one, last), lesson.recent[::-1]))
        opener = lesson.recent[-1 - len(inside)] if len(lesson.recent) > len(inside) else None
        if not opener or opener.step.effect.opens != "dialog" or opener.step.commits:
            return None
        is_other_key = isinstance(last.step, Press) and last.step.chord != "enter"
        if is_other_key or vocabulary("retreats").fullmatch(words_on(last.step)):
            return None
        typed = [one.state.text.strip("\0") for one in inside if isinstance(one.step, Type) and one.state]
        names = {words_on(one.step) for one in inside} | {PureWindowsPath(text).name for text in typed}
        paths = [path for path in _PATH.findall(lesson.sentence.text) if PureWindowsPath(path).name in names]
        if not (path := next(iter(paths or [text for text in typed if _PATH.match(text)]), "")):
            return None  # without a path, the lesson's own clicks find the file by its name in a fixed folder
        lesson.release(*inside)
        template, number = lesson.sentence.typed(path, "file"), last.step.id
        lead = (
            *opener.gestures,
            Press(id=number, place=place, chord=PATH_CHORD),
            Type(id=number, place=place, text=template, effect=Effect(repaints=True), echoes=True, alone=True),
        )
        is_opening = bool(last.step.effect.title)
        goal = Goal(
            self.name, "Open the file {what}" if is_opening else "Attach {what}", lead, template, enters=not is_opening
        )
        return Interpretation(
            len(inside) + 1, [replace(_closing(lesson, last), id=number, effect=last.step.effect, goal=goal)]
        )

    def operate(self, step: Step, hands: Hands) -> str:
        assert step.goal
        path = fill(step.goal.value, hands.values)
        # A chooser would complete a missing file's path to that of another file. Paths with "~" are not checked,
        # because the desktop may have a different home folder from ours.
        if not path.startswith("~") and Path(path).is_absolute() and not Path(path).is_file():
            raise Stuck(f"There is no file {path}.")
        gestures = gestures_of(step)
        if any(screen.window.title == fill(step.place.title, hands.values) for screen in hands.screens(step.place)):
            gestures = gestures[-_IN_THE_CHOOSER:]  # a stopped run left the chooser open
        for gesture, following in itertools.pairwise(gestures):
            hands.do(gesture, then=following)
        return hands.do(step)


def _is_in(passage: Passage, last: Passage) -> bool:
    is_its_list = passage.step.place.kind == "popup" and passage.step.effect.opens != "dialog"
    return passage.scenes[0].screen.window.id == last.scene.screen.window.id or is_its_list


def _closing(lesson: LessonView, last: Passage) -> Step:
    """Return the gesture that confirms the chooser.

    A double click on the file is replaced by the chooser's button, because Enter would cancel Chromium's chooser.
    """
    screen = last.scene.screen
    if not (isinstance(last.step, Click) and last.step.count > 1):
        return last.step
    buttons = (one for words in ("Open", "Select", "OK") for one in screen.find_text(words, screen.root, False))
    button = next((one for one in buttons if one.control), None)
    return lesson.click_at(screen, button.box.centre) if button else Press(id=0, place=last.step.place, chord="enter")
