"""Looks for a target until it is found or patience runs out: waiting, scrolling, and watching for namesakes."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass

from deskhand.replay.executor import Executor, in_background
from deskhand.replay.places import Places, name_of
from deskhand.replay.scrolling import DOWN, LEFT, RIGHT, UP, Pane, wheel_points
from deskhand.sight.change import differs, is_same_row, scrolled_by
from deskhand.sight.locate import Ambiguous, Bearings, Found, Missing, Outcome, locate
from deskhand.sight.recogniser import can_read
from deskhand.sight.scene import Scene
from deskhand.task.errors import Stuck
from deskhand.task.geometry import Box, Point
from deskhand.task.model import Mark, Picture, Place, Target
from deskhand.task.run import StepTrace
from deskhand.task.template import Values, fill, slots_in
from deskhand.task.wording import describe_target

# A target must stand still this long, and a screen this long before it is scrolled or called ambiguous.
TARGET_STILL = 0.06
AREA_STILL = 0.35  # empty room is there before the page is ready
BEFORE_SCROLLING = 0.3
BEFORE_GIVING_UP = 1.0
MOST_SWEEPS = 2


class NotThere(Stuck):
    """The target was missing, and not merely in doubt."""


@dataclass(frozen=True)
class Sighting:
    scene: Scene
    found: Found

    @property
    def point(self) -> Point:
        return self.scene.to_screen(Box.at(self.found.point))[:2]


class Search:
    def __init__(self, executor: Executor, places: Places, values: Values, recent: dict[Mark, Picture]) -> None:
        self._executor, self._places, self._values = executor, places, values
        self._bearings = Bearings(recent=recent)
        self.clear_away: Callable[[], bool] = lambda: False  # puts away a known interruption
        self.earlier: Scene | None = None  # the window before the last step

    def glance(self, target: Target, place: Place) -> tuple[Scene, Outcome] | None:
        """One look, without waiting or scrolling. None if the window is not there."""
        frame, results = self._executor.frame, []
        self._bearings.looks.clear()
        for window in self._places.candidates(place, frame):
            scene = self._executor.scene_of(frame, window)
            results.append((scene, self._locate(target, place, scene)))
            if not isinstance(results[-1][1], Missing):
                return results[-1]
        return results[0] if results else None

    def sees(self, target: Target, place: Place) -> Sighting | None:
        seen = self.glance(target, place)
        return Sighting(seen[0], seen[1]) if seen and isinstance(seen[1], Found) else None

    def find(
        self,
        target: Target,
        place: Place,
        patience: float,
        trace: StepTrace,
        whole_pane: bool,
        give_up: Callable[[], bool] = lambda: False,
    ) -> Sighting:
        """With `whole_pane`, the rest of the pane is searched for a namesake. `give_up` is asked on a still screen."""
        self._bearings.headings.clear()
        sighting = self._wait_for(target, place, patience, trace, give_up)
        if whole_pane:
            self._rule_out_namesakes(target, place, sighting, trace)
            sighting = self._wait_for(target, place, patience, trace)
        elif self._is_cut_off(target, sighting) and self._pane_of(sighting).turn(DOWN, 1):
            trace.looked.append("It stood at the very edge, so I scrolled a little.")
            sighting = self._wait_for(target, place, patience, trace)
        self._places.use(sighting.scene.window)
        trace.chose, trace.why = sighting.scene.to_screen(sighting.found.box), sighting.found.why
        return sighting

    def _locate(self, target: Target, place: Place, scene: Scene) -> Outcome:
        return locate(target, scene, self._values, first_bearings(target, place, scene, self._bearings), self.earlier)

    def _wait_for(
        self,
        target: Target,
        place: Place,
        patience: float,
        trace: StepTrace,
        give_up: Callable[[], bool] = lambda: False,
    ) -> Sighting:
        executor = self._executor
        deadline, sweeps, raised = executor.now() + patience, 0, False
        judged = swept = seen = asked = None
        while True:
            frame = executor.settle(AREA_STILL if target.mark.kind == "area" else TARGET_STILL, 0.6)
            behind = [w for w in self._places.candidates(place, frame) if self._places.is_behind(w, frame)]
            if behind and not raised:
                self._places.bring_forward(behind[0])
                raised = True
                continue
            if frame is not judged:
                if self.clear_away():
                    continue
                judged, seen = frame, self.glance(target, place)
                _note(trace, seen, place, self._values)
            late = executor.now() > deadline
            if seen and isinstance(seen[1], Found):
                if self._stands_still(sighting := Sighting(seen[0], seen[1])):
                    return sighting
            elif seen and isinstance(seen[1], Ambiguous):
                if executor.still_for >= BEFORE_GIVING_UP or late:
                    raise self._ambiguous(target, [seen[0].to_screen(box) for box in seen[1].boxes], trace)
            elif seen and frame is not swept and sweeps < MOST_SWEEPS:
                if executor.still_for >= (BEFORE_GIVING_UP if sweeps else BEFORE_SCROLLING) or late:
                    missing, sweeps = seen[1], sweeps + 1
                    if self._clear_the_view(seen[0]) or self._sweep(target, place, seen[0], trace):
                        deadline = max(deadline, executor.now() + 2 * BEFORE_GIVING_UP)
                        continue
                    swept = judged = executor.settle(BEFORE_SCROLLING, BEFORE_GIVING_UP)
                    seen = seen[0], missing
            if (sweeps or not seen) and frame is not asked and executor.still_for >= BEFORE_GIVING_UP:
                asked, late = frame, late or give_up()
            if late:
                raise self._missing(target, place, seen, trace)
            executor.wait()

    def _stands_still(self, sighting: Sighting) -> bool:
        """Finding takes time, in which the list may have moved on."""
        scene, found, frame = sighting.scene, sighting.found, self._executor.look()
        window = frame.window(scene.window.id)
        if window is None or window.box != scene.window.box or frame.window_at(sighting.point).id != window.id:
            return False
        now = self._executor.scene_of(frame, window)
        boxes = (
            *found.support,
            found.box if found.box.h < 4 * scene.box.h / 100 + 40 else Box.at(found.point).grown(9),
        )
        return not any(differs(scene, now, box) for box in boxes)

    def _clear_the_view(self, scene: Scene) -> bool:
        """Close a list of suggestions that the lesson did not have and that may hide the target."""
        frame = self._executor.frame
        lists = [w for w in frame.windows if w.kind == "popup" and w.app == scene.window.app and w.box.h > 30]
        if scene.window.kind == "popup" or not scene.window.active or not lists:
            return False
        self._executor.press("escape")
        return self._executor.until(lambda now: not now.window(lists[0].id), BEFORE_GIVING_UP)

    def _sweep(self, target: Target, place: Place, scene: Scene, trace: StepTrace) -> bool:
        """Scroll each likely pane until the target shows."""
        self._executor.tell({"event": "searching", "message": f"Scrolling to find {self._name(target)}."})
        tried: list[Box] = []
        for point in wheel_points(target, place, scene, self._bearings.zoom):
            if any(box.holds(point) for box in tried):
                continue
            pane = Pane(self._executor, scene, point)
            headings = set(self._bearings.headings)
            for turn, way in enumerate((DOWN, UP, DOWN, RIGHT, LEFT)):
                # Rows can be judged only with their column's heading, which may have been above the view.
                if (turn == 2 and set(self._bearings.headings) == headings) or (way[0] and len(tried) > 0):
                    continue
                for count, page in enumerate(pane.pages(way), 1):
                    if way[0]:
                        self._bearings.headings.clear()
                    if not isinstance(outcome := self._locate(target, place, page), Missing):
                        trace.looked.append(f"Scrolled {_WAYS[way]}: it showed on page {count}.")
                        return True
                    _note_nearest(trace, outcome)
            if pane.box:
                trace.looked.append(_SCROLLED)
            scene = pane.scene
            tried.append(pane.box or Box.at(point).grown(8 * scene.text_height))
        return False

    def _pane_of(self, sighting: Sighting) -> Pane:
        return Pane(self._executor, sighting.scene, sighting.found.box.centre)

    def _rule_out_namesakes(self, target: Target, place: Place, sighting: Sighting, trace: StepTrace) -> None:
        origin = sighting.scene
        pane = Pane(self._executor, origin, sighting.found.box.centre, thorough=True)
        own = Box.around(
            [sighting.found.box, *(box for box in sighting.found.support if box.same_row(sighting.found.box))]
        )

        def check(page: Scene, way: str, shown: Box) -> None:
            outcome = self._locate(target, place, page)
            boxes = (outcome.box,) if isinstance(outcome, Found) else getattr(outcome, "boxes", ())
            for box in boxes:
                shift = box.x - sighting.found.box.x, box.y - sighting.found.box.y
                if len(boxes) > 1 or not is_same_row(origin, own, page, shift, shown):
                    trace.looked.append(f"Scrolled {way}, and found another.")
                    both = boxes if len(boxes) > 1 else (sighting.found.box, box)
                    raise self._ambiguous(target, [page.to_screen(box) for box in both], trace, len(boxes) == 1)

        def pages() -> Iterator[tuple[Scene, str]]:
            yield from ((page, "down") for page in pane.pages(DOWN))
            # Going back a notch too far shows at once whether there is anything above.
            if pane.turn(UP, pane.notches + 1) and scrolled_by(origin, pane.scene):
                yield pane.scene, "up"
                yield from ((page, "up") for page in pane.pages(UP))

        reading: Future[None] | None = None
        try:
            for page, way in pages():  # each is read while the next is being turned to
                reading.result() if reading else None
                reading = in_background(check, page, way, pane.box or page.box)
        finally:
            reading.result() if reading else None
        trace.looked.append("Looked through the rest of the pane: there is no namesake.")

    @staticmethod
    def _is_cut_off(target: Target, sighting: Sighting) -> bool:
        """Half a row can be misread: a comma loses its tail."""
        scene, box = sighting.scene, sighting.found.box
        if scene.window.kind == "popup" or not (target.mark.kind == "value" or slots_in(target.mark.text)):
            return False
        border = scene.enclosure(box)
        return scene.box.bottom - box.bottom < scene.text_height or bool(border and border.bottom < box.bottom)

    def _name(self, target: Target) -> str:
        return describe_target(target, self._values)

    def _ambiguous(self, target: Target, boxes: list[Box], trace: StepTrace, scrolled: bool = False) -> Stuck:
        trace.others = boxes[1:] if scrolled else boxes
        places = " and ".join(f"({box.x}, {box.y})" for box in boxes[:4])
        where = "again further along the list" if scrolled else f"{len(boxes)} times, at {places}"
        return Stuck(f'I found "{self._name(target)}" {where}, and will not guess which one you mean.')

    def _missing(self, target: Target, place: Place, seen: tuple[Scene, Outcome] | None, trace: StepTrace) -> Stuck:
        if seen is None:
            return NotThere(f"{name_of(place, self._values)} did not open.")
        scene, outcome = seen
        if not isinstance(outcome, Missing):
            return Stuck(f'"{self._name(target)}" kept moving or stayed covered.')
        what = f'"{outcome.what}"' if outcome.what else self._name(target)
        message = f"I could not find {what}" + (", and scrolled to the end" if _SCROLLED in trace.looked else "") + "."
        if outcome.nearest:
            trace.others = [scene.to_screen(outcome.nearest[0])]
        if nearest := next((line for line in trace.looked if line.startswith(_NEAREST)), None):
            message += f" {nearest}"
        elif outcome.what and not can_read(outcome.what):
            message += " I cannot read that script."
        elif outcome.what and outcome.what != fill(target.mark.text, self._values):
            message += f" I needed it to find {self._name(target)}."
        return NotThere(message)


def first_bearings(target: Target, place: Place, scene: Scene, known: Bearings | None = None) -> Bearings:
    """Until a text has been measured, the zoom is guessed from the height of the window's lines."""
    bearings = known or Bearings()
    if not bearings.measured and target.mark.kind != "text" and place.text_height:
        guess = scene.text_height / place.text_height
        bearings.zoom = guess if abs(guess - 1) > 0.12 else 1.0
    return bearings


_WAYS = {DOWN: "down", UP: "up", RIGHT: "right", LEFT: "left"}
_SCROLLED = "Scrolled a pane to its ends: not there."
_NEAREST = "The nearest was"


def _note(trace: StepTrace, seen: tuple[Scene, Outcome] | None, place: Place, values: Values) -> None:
    if seen is None:
        line = f"{name_of(place, values)} was not open."
    else:
        where = f'"{seen[0].window.title}"' if seen[0].window.title else "the open menu or list"
        result = {Found: "one match", Missing: "no match", Ambiguous: "several matches"}[type(seen[1])]
        line = f"Looked in {where}: {result}."
    if line not in trace.looked[-2:]:
        trace.looked.append(line)
    if seen:
        _note_nearest(trace, seen[1])


def _note_nearest(trace: StepTrace, outcome: Outcome) -> None:
    if isinstance(outcome, Missing) and outcome.nearest:
        if (line := f'{_NEAREST} "{outcome.nearest[1]}".') not in trace.looked:
            trace.looked.append(line)
