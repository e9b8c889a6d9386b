"""Gets the desktop to where the task begins, whatever was left on it."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

from deskhand.desktop.documents import bare_name_in, document_in, names_file
from deskhand.replay.acting.effect_check import is_marked
from deskhand.replay.executor import Executor
from deskhand.replay.finding.places import Places, window_name
from deskhand.replay.finding.search import Search
from deskhand.task.display.frame import Frame, Window
from deskhand.task.errors import DesktopError, Stuck
from deskhand.task.model.locators import with_keys
from deskhand.task.model.step_parts import gestures_of
from deskhand.task.model.steps import Clicking, Keying, Place, Pointed, Step
from deskhand.task.model.tasks import Start
from deskhand.task.plan import Plan
from deskhand.task.text.template import escape, fill, open_numbers, slots_in
from deskhand_resources import vocabulary

# A large application on a cold disk.
LAUNCH_SECONDS = 60.0
# How long a window that is there may take to get its title, and a new one to finish painting.
TITLE_SECONDS = 3.0
# These do the same whichever document is open, and nothing to it.
OPENING_CHORDS = ("ctrl+o", "super+o")
STARTED_STILL = 0.5


class Starts:
    def __init__(self, plan: Plan, executor: Executor, places: Places, search: Search, patience: float) -> None:
        self._plan, self._executor, self._places, self._search = plan, executor, places, search
        self._patience, self._desktop = patience, executor.desktop
        self._fresh: set[int] = set()
        self._others: Sequence[Start] = plan.task.others
        self._span, self._opened = range(len(plan.steps)), set[Start]()
        self.is_way_in: Callable[[], bool] = lambda: False  # whether a sign-in shows that leads to the start

    def reach_first(self) -> None:
        self._reach(self._plan.task.start, self._first_from(0))

    def begin_task(self, starts: Sequence[Start], span: range) -> None:
        """Get to the start of a called task, whose steps have these indices in the plan."""
        self._others, self._span, self._opened = starts[1:], span, set()
        self._fresh.clear()
        self._places.forget()
        for start in starts[:1] if span else ():
            self._reach(start, self._first_from(span.start))

    def _first_from(self, index: int) -> Step:
        """Return the gesture that decides which window will do. A click that only gives it the focus does not."""
        first, *rest = (gestures_of(step)[0] for step in self._plan.steps[index : index + 2])
        is_idle = isinstance(first, Clicking) and first.target.kind == "area" and not is_marked(first.effect)
        return rest[0] if is_idle and rest and _leads_elsewhere(rest[0]) else first

    def _reach(self, start: Start, first: Step) -> None:
        if not start.place.app or start.place.kind == "popup":
            return
        if not self._is_afresh(start) and self._take_open_one(start, first):
            return
        self._places.forget()
        self._open(start, first)

    def reach_other(self, index: int) -> None:
        """Open another of the task's windows, if the step with this index is the first in it."""
        steps = self._plan.steps
        for start in self._others:
            first_index = next((n for n in self._span if start.is_for(gestures_of(steps[n])[0].place)), None)
            if first_index != index or start in self._opened:
                continue
            self._opened.add(start)
            windows, first = self._executor.look().windows, self._first_from(index)
            is_any_one_enough = not _document_of(start, first) and self._places.of_app(start.place, windows)
            if self._is_afresh(start) or not (is_any_one_enough or self._take_open_one(start, first)):
                self._open(start, first)

    def close(self) -> None:
        with contextlib.suppress(DesktopError):
            self._desktop.keep_only(self._fresh)

    def _is_afresh(self, start: Start) -> bool:
        """A window that is open would show the page of other values."""
        return bool(start.address) or self._desktop.opens_afresh(start.command)

    def _take_open_one(self, start: Start, first: Step) -> bool:
        executor, places, place, document = self._executor, self._places, start.place, _document_of(start, first)

        def is_way_in(frame: Frame) -> bool:
            if self._titled(place, frame.windows) or not isinstance(first, Pointed):
                return True
            past_sign_in = [step for step in self._plan.steps if not step.signs_in][: first.signs_in]
            return (
                self._search.sees(first.target, first.place) is not None
                or self._search.shows(past_sign_in)
                or self.is_way_in()
            )

        shown = places.of_app(place, executor.frame.windows)
        if window := self._titled(place, [*shown, *self._desktop.hidden_windows()], document):
            self._settle_in(window)
            return True
        if shown and _names_its_target(first) and not document:  # another page may offer the same way in
            self._settle_in(shown[0])
            return executor.until(is_way_in, 1)
        return False

    def _open(self, start: Start, first: Step) -> None:
        executor, places, place, document = self._executor, self._places, start.place, _document_of(start, first)
        named = _names_its_target(first) and not document
        if document and not document.is_file():
            raise Stuck(f"{document} is not there. Put it back, or open it from its new place, and try again.")
        name, afresh = window_name(place, self._plan.values), self._is_afresh(start)
        if not start.command:
            raise Stuck(f"{name} is not open, and I do not know how to open it. Open it, and try again.")
        executor.tell({"event": "opening", "message": f"Opening {place.app}."})
        shown = [] if afresh or document else places.of_app(place, executor.frame.windows)
        known = {window.id for window in executor.frame.windows}
        address = fill(start.address, {slot: quote(value, safe="") for slot, value in self._plan.values.items()})
        self._desktop.launch((*start.command[:-1], address) if address else start.command, start.folder)

        def candidates() -> list[Window]:
            windows = places.of_app(place, executor.frame.windows)
            return [w for w in windows if w.id not in known or (not afresh and places.has_title(place, w))]

        if executor.until(lambda _: candidates(), self._patience if shown else max(LAUNCH_SECONDS, self._patience)):
            for fresh in candidates() if afresh else ():
                self._fresh.add(fresh.id)
                self._desktop.claim(fresh, for_run=True)
            executor.until(
                lambda _: self._titled(place, candidates(), document), TITLE_SECONDS if named else self._patience
            )
        # Only a step that names its target may go ahead in a window that is not known to be the taught one.
        other = next(iter(candidates() or shown), None) if named else None
        if not (window := self._titled(place, candidates(), document) or other):
            raise Stuck(f"{name} did not come up when I started {place.app}. Open it, and try again.")
        self._settle_in(window)
        executor.settle(STARTED_STILL, TITLE_SECONDS)

    def _titled(self, place: Place, windows: Iterable[Window], document: Path | None = None) -> Window | None:
        own = self._places.of_app(place, windows)
        if document:  # its title may have a mark for unsaved changes
            return next((window for window in own if _shows(window, document)), None)
        return next((window for window in own if self._places.has_title(place, window)), None)

    def _settle_in(self, window: Window) -> None:
        places, frame = self._places, self._executor.frame
        places.use(window)
        if not window.active and (places.is_behind(window, frame) or not frame.window(window.id)):
            places.bring_forward(window)


def _document_of(start: Start, first: Step) -> Path | None:
    """Return the file that the task works in. A task that begins by opening another has none."""
    if slots_in(start.place.title) or (isinstance(first, Keying) and first.chord in OPENING_CHORDS):
        return None
    files = (Path(start.folder, word) for word in start.command[1:] if not word.startswith("-") and "://" not in word)
    title = start.place.title

    def is_named(file: Path) -> bool:
        return open_numbers(escape(file.name)) in title or open_numbers(escape(file.stem)) == bare_name_in(title)

    return next((file for file in files if file.suffix and is_named(file)), None)


def _shows(window: Window, document: Path) -> bool:
    """A file of that name in another folder is another document, unless the taught one has been moved."""
    if not names_file(window.title, document):
        return False
    shown = document_in(window)
    return shown is None or not document.exists() or shown.samefile(document)


def _names_its_target(step: Step) -> bool:
    if isinstance(step, Pointed):
        return not step.target.in_row and any(one.text or one.name for one in with_keys(step.target))
    return _leads_elsewhere(step)


def _leads_elsewhere(step: Step) -> bool:
    """Return whether the step asks for another document or page, and does nothing to the one that is open."""
    asks_where = step.effect.opens == "dialog" and bool(vocabulary("ways_elsewhere").match(step.effect.title))
    return isinstance(step, Keying) and (step.chord in OPENING_CHORDS or asks_where)
