"""A desktop and a clock that play screens, so that teaching and replay can be tested in milliseconds.

An application here is anything with `frame()`, `tree()`, `move(point)`, `click(point)`, `type(character)` and
`press(chord)`. `Slides` plays stored screens, and `support.fakes.paper.Paper` draws its own.
"""

import contextlib
import dataclasses

from deskhand.papers.finding import located
from deskhand.replay.interpreter import Options, replay
from deskhand.task.display.input_events import MODIFIERS
from deskhand.task.model.tasks import Launch
from deskhand.task.plan import plan
from deskhand.task.run import Run
from deskhand.task.validation import check
from deskhand.teaching.files.lesson_files import LessonFiles
from deskhand.teaching.finishing.finish import finished
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.recording.sheet_watcher import SheetWatcher
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps.builder import StepBuilder
from support.systems.through import SYSTEMS, tree_through


class FakeClock:
    def __init__(self):
        self.time, self.limit, self._due = 100.0, 400, []

    def now(self):
        return self.time

    def after(self, seconds, action):
        self._due.append((self.time + seconds, action))

    def sleep(self, seconds, stop=None):
        self.time += max(seconds, 0.001)
        assert self.time < self.limit, "the run never ends"
        for entry in [entry for entry in self._due if entry[0] <= self.time]:
            self._due.remove(entry)
            entry[1]()
        return bool(stop and stop.is_set())

    def is_busy(self):
        return False


class Slides:
    """Each click shows the next stored frame."""

    def __init__(self, *frames):
        self.frames, self.clicks, self.clock = list(frames), [], FakeClock()

    def frame(self):
        return self.frames[min(len(self.clicks), len(self.frames) - 1)]

    def tree(self):
        return self.frame().trees[self.frame().active.id]

    def move(self, point):
        pass

    def click(self, point):
        self.clicks.append(point)


class FakeDesktop:
    """It is its own `Accessibility` as well. `accessible` may name a system whose back end is to read the trees."""

    def __init__(self, app, accessible=True):
        self.app, self.accessible, self.clock = app, accessible, app.clock
        self.pointer, self.hear, self._held = (0, 0), lambda event: None, []

    def grab(self):
        return dataclasses.replace(self.app.frame(), trees={}, pointer=self.pointer, time=self.clock.time)

    def described(self):
        frame = self.grab()
        return dataclasses.replace(frame, trees={frame.active.id: self.tree(frame.active)})

    def accessibility(self):
        return self

    def tree(self, window, meanwhile=None):
        if self.accessible in SYSTEMS:
            return tree_through(self.accessible, self.app.tree())
        return self.app.tree() if self.accessible else ()

    def handle_at(self, window, point):
        return next((part.handle for part in self.tree(window)[::-1] if part.box.holds(point)), "")

    def sheet(self, window):
        return getattr(self.app, "sheet", None) if self.accessible else None

    def selection(self, handle):
        return self.app.selection_in(handle)

    def page(self, window):
        return ""

    def scroll_to(self, handle):
        return False

    def move(self, point):
        self.pointer = point
        self.app.move(point)

    def click(self, button, count):
        self.app.click(self.pointer)

    def key(self, name, down):
        self._held.append(name)
        if name not in MODIFIERS:
            self.app.press("+".join(self._held))

    def write(self, text):
        for character in text:
            yield
            self.clock.sleep(0.01)
            self.app.type(character)

    @contextlib.contextmanager
    def clipboard_holding(self, text):
        self.app.clipboard = text
        yield
        self.app.clipboard = ""

    def release_all(self):
        self._held = []

    @contextlib.contextmanager
    def listen(self, listener):
        self.hear = listener
        yield

    def wheel(self, notches):
        pass

    def hidden_windows(self):
        return []

    def _nothing(self, *_):
        return None

    close = focus = obstacle = opens_afresh = keep_only = _nothing


def teach(app, said, *script, **options):
    sentence, scenes, doubts = Sentence(said), {}, options.setdefault("doubts", [])
    files, built = LessonFiles(sentence, lambda path: located(path, "", ()), doubts.append), options.pop("built", [])
    steps = show(app, sentence, *script, scenes=scenes, files=files, built=built, **options)
    task = finished("task", sentence, steps, Launch(), {}, scenes, doubts.append, built[0].file_sources)
    check(task)
    return task


def show(app, sentence, *script, accessible=True, doubts=None, scenes=None, files=None, built=None):
    """Each entry of the script is ("click", where), ("read", where), ("type", text) or ("press", chord).

    A place is a point, or a function that gives one when its turn has come.
    """
    desktop = FakeDesktop(app, accessible)
    builder = StepBuilder(sentence, lambda step: None, (doubts if doubts is not None else []).append)
    (built if built is not None else []).append(builder)
    views, sheets, began = [desktop.described()], SheetWatcher(app.clock.now), 0

    def glimpse(pointer):
        if sheet := desktop.sheet(None):
            sheets.look(app.frame().active.id, sheet, pointer)
            app.clock.sleep(0.01)

    for kind, what in script:
        glimpse(what() if callable(what) and kind != "press" else (0, 0))
        now, what = app.clock.time, what() if callable(what) else what
        gesture = Gesture(kind, now, now, **{"point" if kind in ("click", "read") else "text": what})
        builder.feed(Moment(tuple(views), gesture, sheets=sheets.between(began, now)))
        began = now
        if kind == "click":
            app.click(what)
        elif kind == "press":
            app.press(what)
        for character in what if kind == "type" else ():
            app.type(character)
        views = [views[-1]]
        for _ in range(5):
            desktop.pointer = getattr(app, "pointer", desktop.pointer)
            app.clock.sleep(0.3)
            views.append(desktop.grab())
        views.append(desktop.described())
    glimpse((0, 0))
    builder.feed(Moment(tuple(views), None, sheets=sheets.between(began, app.clock.time)))
    if scenes is not None:
        scenes |= builder.scenes
    return builder.result(files=files)


def perform(task, app, accessible=True, run=None, desktop=None, options=None, **values):
    """Its `seconds` are those of the fake clock."""
    run, started = run or Run(task.name, values), app.clock.time
    options = Options(clock=app.clock, **{"approve": lambda step: True} | (options or {}))
    replay(plan(task, run.values), run, {}, desktop or FakeDesktop(app, accessible), options)
    run.seconds = app.clock.time - started
    return run
