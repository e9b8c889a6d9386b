"""Gets the desktop to where the task begins, whatever was left on it."""

from deskhand.replay.executor import Executor
from deskhand.replay.places import Places, name_of
from deskhand.replay.search import Search
from deskhand.task.errors import Stuck
from deskhand.task.frame import Window
from deskhand.task.model import Pointed, Press, marks_of
from deskhand.task.plan import Plan

# A large application on a cold disk.
LAUNCH_SECONDS = 60.0
# How long a window that is there may take to get its title, and a new one to finish painting.
TITLE_SECONDS = 3.0
# These do the same whichever document is open, and nothing to it.
OPENING_CHORDS = ("ctrl+o", "super+o")


def reach_start(plan: Plan, executor: Executor, places: Places, search: Search, patience: float) -> None:
    task, values, place, first = plan.task, plan.values, plan.task.start.place, plan.steps[0]
    if not place.app or place.kind == "popup":
        return None
    leaves_it = isinstance(first, Press) and first.chord in OPENING_CHORDS
    named = leaves_it or (isinstance(first, Pointed) and any(mark.kind == "text" for mark in marks_of(first.target)))

    def titled(windows: list[Window]) -> Window | None:
        return next((window for window in windows if places.has_title(place, window)), None)

    def settle_in(window: Window) -> None:
        places.use(window)
        if not window.active and (places.is_behind(window, executor.frame) or not executor.frame.window(window.id)):
            places.bring_forward(window)

    def shows_first_target() -> bool:
        return search.sees(first.target, first.place) is not None if isinstance(first, Pointed) else leaves_it

    shown = places.of_app(place, executor.frame.windows)
    if window := titled(shown) or titled(places.of_app(place, executor.desktop.hidden_windows())):
        return settle_in(window)
    if shown and named:  # another page of the application, which may offer the same way in
        settle_in(shown[0])
        if executor.until(lambda frame: titled(places.of_app(place, frame.windows)) or shows_first_target(), 1):
            return None
    if not task.start.command:
        raise Stuck(f"{name_of(place, values)} is not open, and I do not know how to open it. Open it, and try again.")

    executor.tell({"event": "opening", "message": f"Opening {place.app}."})
    places.forget()
    known = {window.id for window in executor.frame.windows}
    executor.desktop.launch(task.start.command, task.start.folder)

    def candidates() -> list[Window]:
        windows = places.of_app(place, executor.frame.windows)
        return [window for window in windows if window.id not in known or places.has_title(place, window)]

    if executor.until(lambda _: candidates(), patience if shown else max(LAUNCH_SECONDS, patience)):
        executor.until(lambda _: titled(candidates()), TITLE_SECONDS if named else patience)
    # Only a step that names its target may go ahead in a window that is not known to be the taught one.
    if not (window := titled(candidates()) or (next(iter(candidates() or shown), None) if named else None)):
        raise Stuck(f"{name_of(place, values)} did not come up when I started {place.app}. Open it, and try again.")
    settle_in(window)
    executor.settle(0.5, TITLE_SECONDS)
    return None
