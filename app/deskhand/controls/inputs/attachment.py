"""Attaches a file by typing its path into the system's file chooser, whichever folder that opens at."""

import itertools
import re
from pathlib import Path, PureWindowsPath

from deskhand.controls.control import Control
from deskhand.controls.hands import Hands
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator
from deskhand.task.model.step_parts import gestures_of, recast
from deskhand.task.model.steps import Attach, Clicking, FileChoice, Keying, OpenFile, Step, Typing
from deskhand.task.text.template import fill
from deskhand.task.wording import words_on
from deskhand_resources import vocabulary

_IN_THE_CHOOSER = 3  # gestures: the chord, the path and the button
_PATH = re.compile(r"""(?<=["“'])(?:~?/|[A-Z]:\\)[^"”']+(?=["”'])|(?<!\S)(?:~?/|[A-Z]:\\)\S*[^\s.,;]""")


class Attachment(Control):
    name, order, steps = "attachment", 60, (Attach, OpenFile)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        last = lesson.recent[-1]
        place = last.step.place
        if place.kind != "dialog" or not last.step.effect.closes or not vocabulary("file_choosers").search(place.title):
            return None
        inside = list(itertools.takewhile(lambda one: _is_in(one, last), lesson.recent[::-1]))
        opener = lesson.recent[-1 - len(inside)] if len(lesson.recent) > len(inside) else None
        if not opener or opener.step.effect.opens != "dialog" or opener.step.commits:
            return None
        is_other_key = isinstance(last.step, Keying) and last.step.chord != "enter"
        if is_other_key or vocabulary("retreats").fullmatch(words_on(last.step)):
            return None
        typed = [one.state.text.strip("\0") for one in inside if isinstance(one.step, Typing) and one.state]
        names = {words_on(one.step) for one in inside} | {PureWindowsPath(text).name for text in typed}
        paths = [path for path in _PATH.findall(lesson.sentence.text) if PureWindowsPath(path).name in names]
        if not (path := next(iter(paths or [text for text in typed if _PATH.match(text)]), "")):
            return None  # without a path, the lesson's own clicks find the file by its name in a fixed folder
        lesson.release(*inside)
        kind: type[FileChoice] = OpenFile if last.step.effect.title else Attach
        file, button = lesson.sentence.typed(path, "file"), _button(lesson, last)
        step = recast(last.step, kind, value=file, opening=tuple(opener.gestures), button=button)
        return Interpretation(len(inside) + 1, [step])

    def operate(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, FileChoice)
        path = fill(step.value, hands.values)
        # A chooser would complete a missing file's path to that of another file. Paths with "~" are not checked,
        # because the desktop may have a different home folder from ours.
        if not path.startswith("~") and Path(path).is_absolute() and not Path(path).is_file():
            raise Stuck(f"There is no file {path}.")
        gestures = gestures_of(step)
        if any(screen.window.title == fill(step.place.title, hands.values) for screen in hands.screens(step.place)):
            gestures = gestures[-_IN_THE_CHOOSER:]  # a stopped run left the chooser open
        for gesture, following in itertools.pairwise(gestures):
            hands.do(gesture, then=following)
        return hands.do(gestures[-1])


def _is_in(passage: Passage, last: Passage) -> bool:
    is_its_list = passage.step.place.kind == "popup" and passage.step.effect.opens != "dialog"
    return passage.scenes[0].screen.window.id == last.scene.screen.window.id or is_its_list


def _button(lesson: LessonView, last: Passage) -> Locator | None:
    """Return the button that confirms the chooser, or None for Enter.

    A double click on the file is replaced by the chooser's button, because Enter would cancel Chromium's chooser.
    """
    screen = last.scene.screen
    if not isinstance(last.step, Clicking):
        return None
    if last.step.count == 1:
        return last.step.target
    buttons = (one for words in ("Open", "Select", "OK") for one in screen.find_text(words, screen.root, False))
    button = next((one for one in buttons if one.control), None)
    return lesson.click_at(screen, button.box.centre).target if button else None
