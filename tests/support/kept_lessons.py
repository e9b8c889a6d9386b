"""Keeps a real lesson as a file, and learns its task again without a screen.

.venv/bin/python tests/support/kept_lessons.py DATA_FOLDER TASK "THE TAUGHT SENTENCE" NAME

That writes tests/lessons/NAME.zip, and NAME.txt with the sentence and the steps as they are learnt now. Correct those
steps to what a person would write down.
"""

import itertools
import sys
import zipfile
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from deskhand.screen.screens import screen_of
from deskhand.service.library.library import Library
from deskhand.task.model.tasks import Launch
from deskhand.task.wording import describe_step, outline
from deskhand.teaching.finishing.finish import finished
from deskhand.teaching.recording import lesson_format
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps.builder import StepBuilder

LESSONS = Path(__file__).parents[1] / "lessons"


def moments_of(lesson):
    with zipfile.ZipFile(lesson) as archive:
        for body in archive.read("moments").decode().split("\n"):
            yield lesson_format.unpack(body, archive.read)


def screen_before(name, gesture):
    """The window in front, just before the gesture with this index."""
    frame = next(itertools.islice(moments_of(LESSONS / f"{name}.zip"), gesture, None)).views[-1]
    return screen_of(frame, frame.active)


def steps_learnt(lesson, said, changed=lambda moment: moment):
    sentence = Sentence(said)
    builder = StepBuilder(sentence, lambda step: None, lambda doubt: None)
    for moment in moments_of(lesson):
        builder.feed(changed(moment))

    task = finished("task", sentence, builder.result(), Launch(), {}, builder.scenes)
    steps = outline(task.steps)
    return [task.sentence, *(": ".join([*dict(groups).values(), describe_step(step, {})]) for step, groups in steps)]


def _smallest(png):
    """Lossless WebP is a fifth of the size, and OpenCV reads it just the same."""
    image = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    return cv2.imencode(".webp", image, [cv2.IMWRITE_WEBP_QUALITY, 101])[1].tobytes()


def keep(folder, task, said, name):
    store, file = Library(Path(folder)).store, LESSONS / f"{name}.zip"
    (lesson,) = store.lessons(task, 1)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:

        def keep_picture(picture, png):
            if picture not in archive.namelist():
                archive.writestr(picture, _smallest(png()))

        moments = (lesson_format.unpack(body, partial(store.picture, lesson)) for body in store.moments(lesson))
        archive.writestr("moments", "\n".join(lesson_format.pack(moment, keep_picture) for moment in moments))
    file.with_suffix(".txt").write_text("\n".join([said, *steps_learnt(file, said), ""]))


if __name__ == "__main__":
    keep(*sys.argv[1:])
