"""Clicks away the banners and tips that the task was once shown, whenever they come."""

from collections import Counter
from collections.abc import Sequence

from deskhand.locate.outcome import Found
from deskhand.replay.acting.mouse import HOVER_SECONDS
from deskhand.replay.executor import Executor
from deskhand.replay.finding.actionable import hindrance, is_still_there
from deskhand.replay.finding.search import Search
from deskhand.replay.observer import PAINT_SECONDS, PAINTED
from deskhand.screen.relations import line_height
from deskhand.screen.signs.messages import CUE_REACH, find_sign
from deskhand.task.errors import Stuck
from deskhand.task.model.steps import Clicking
from deskhand.task.run import Path, Run
from deskhand.task.step_risk import may_dismiss
from deskhand.task.wording import describe_interruption

GONE_SECONDS = 3.0
MOST_TIMES_IN_A_STEP = 2
# A banner that is still sliding in is looked at again so many times.
MOST_LOOKS = 20
# A banner may have been laid out anew, so its words are looked for further off than in the lesson.
WIDER_REACH = 1.5 * CUE_REACH
GONE_STILL = 0.2


class Interruptions:
    def __init__(self, clicks: Sequence[Clicking], executor: Executor, search: Search, run: Run) -> None:
        self._clicks = [click for click in clicks if may_dismiss(click)]
        self._executor, self._search, self._run = executor, search, run
        self._times: Counter[tuple[int, Path]] = Counter()

    def clear_away(self, only_windows: bool = False) -> bool:
        """Whether there was one. A click in the page would take the focus from a field, hence `only_windows`."""
        for click in self._clicks:
            if (click.place.kind == "dialog" or not only_windows) and self._showing(click):
                self._dismiss(click)
                return True
        return False

    def came_with_the_focus(self) -> bool:
        """Clears away what a click on a field has brought up."""
        if self._clicks:
            self._executor.wait(PAINT_SECONDS)
            self._executor.settle(PAINT_SECONDS, 1)
            self._executor.until(
                lambda frame: self._executor.is_current(screen := self._executor.screen(frame.active), [screen.box]), 1
            )
        return self.clear_away()

    def _showing(self, click: Clicking) -> Found | None:
        """The button alone is not enough: another question may have an OK as well."""
        found, cue = self._search.sees(click.target, click.place), click.effect.cue
        if found is None or cue is None or not found.element.is_in_view:
            return None
        near = [
            text for text in found.screen.texts if text.box.gap_y(found.element.box) <= WIDER_REACH * line_height(text)
        ]
        return (
            found
            if find_sign(found.screen, near, cue, {})
            or find_sign(
                found.screen.pixels, found.screen.pixels.texts if not click.target.traits.exact else [], cue, {}
            )
            else None
        )

    def _dismiss(self, click: Clicking) -> None:
        executor, key = self._executor, (click.id, self._run.at)
        self._times[key] += 1
        if self._times[key] > MOST_TIMES_IN_A_STEP:
            raise Stuck(f"It keeps coming back: {describe_interruption(click)}.")
        for _ in range(MOST_LOOKS):
            executor.settle(PAINTED, 1)
            if not (found := self._showing(click)):
                return
            executor.move(found.point)
            executor.wait(HOVER_SECONDS)
            executor.look()
            if not hindrance(executor, found) and is_still_there(executor, found, found.point):
                executor.click(found.point, click.button, click.count, ())
                executor.until(lambda _: not self._showing(click), GONE_SECONDS)
                executor.settle(GONE_STILL, GONE_SECONDS)
                self._run.steps[-1].looked.append(f"{describe_interruption(click)}. Done.") if self._run.steps else None
                executor.tell({"event": "dismissed", "message": describe_interruption(click)})
                return
