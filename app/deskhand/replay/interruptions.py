"""Clicks away the banners and tips that the task was once shown, whenever they come."""

from collections import Counter
from collections.abc import Sequence

from deskhand.replay.executor import Executor
from deskhand.replay.search import Search, Sighting
from deskhand.sight.change import differs
from deskhand.sight.signs import find_sign
from deskhand.task.errors import Stuck
from deskhand.task.frame import Frame
from deskhand.task.model import Click
from deskhand.task.run import Run
from deskhand.task.wording import describe_interruption

GONE_SECONDS = 3.0
MOST_TIMES_IN_A_STEP = 2


class Interruptions:
    def __init__(self, clicks: Sequence[Click], executor: Executor, search: Search, run: Run) -> None:
        self._clicks, self._executor, self._search, self._run = clicks, executor, search, run
        self._clear: Frame | None = None
        self._times: Counter[tuple[int, int]] = Counter()

    def clear_away(self, only_windows: bool = False) -> bool:
        """Whether there was one. A click in the page would take the focus from a field, hence `only_windows`."""
        executor = self._executor
        if not self._clicks or executor.frame is self._clear:
            return False
        for click in self._clicks:
            if (click.place.kind == "dialog" or not only_windows) and (seen := self._showing(click)):
                self._dismiss(click, seen)
                return True
        self._clear = self._clear if only_windows else executor.frame
        return False

    def came_with_the_focus(self) -> bool:
        """Clears away what a click on a field has brought up."""
        if self._clicks:
            self._executor.wait(0.1)
            self._executor.settle(0.1, 1)
        return self.clear_away()

    def _showing(self, click: Click) -> Sighting | None:
        """The button alone is not enough: another question may have an OK as well."""
        seen, cue = self._search.sees(click.target, click.place), click.effect.cue
        if seen is None or cue is None:
            return None
        near = [item for item in seen.scene.phrases if item.box.gap_y(seen.found.box) <= 14 * seen.scene.text_height]
        return seen if find_sign(seen.scene, near, cue, {}) else None

    def _dismiss(self, click: Click, seen: Sighting) -> None:
        executor, scene, key = self._executor, seen.scene, (click.id, self._run.position)

        def moved(frame: Frame) -> bool:
            window = frame.window(scene.window.id)
            return (
                not window
                or window.box != scene.window.box
                or differs(scene, executor.scene_of(frame, window), seen.found.box)
            )

        if moved(executor.settle(0.15, 1)):  # it is still sliding in, so look again
            return
        self._times[key] += 1
        if self._times[key] > MOST_TIMES_IN_A_STEP:
            raise Stuck(f"It keeps coming back: {describe_interruption(click)}.")
        executor.move(seen.point)
        executor.wait(0.04)
        executor.click(seen.point, click.button, click.count, ())
        executor.until(lambda _: not self._showing(click), GONE_SECONDS)
        executor.settle(0.2, GONE_SECONDS)
        self._run.steps[-1].looked.append(f"{describe_interruption(click)}. Done.")
        executor.tell({"event": "dismissed", "message": describe_interruption(click)})
