"""Looks for a target until it is found or patience runs out. Every wait here has a bound."""

import difflib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from deskhand.locate.outcome import Ambiguous, Found, Missing, Outcome
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.replay.executor import Executor
from deskhand.replay.finding.actionable import (
    HIDDEN,
    PALE_SECONDS,
    UNSETTLED,
    hindrance,
    looks_disabled,
    modal_on,
    words_of_cover,
)
from deskhand.replay.finding.places import Places, window_name
from deskhand.replay.finding.revealing import reveal, scroll_clear, sweep
from deskhand.replay.finding.scrolling import DOWN, Pane
from deskhand.screen.element import Element
from deskhand.screen.lists.record_lists import is_whole, records_like
from deskhand.screen.matching import tidy
from deskhand.screen.screen import Screen
from deskhand.screen.signs.progress import is_busy, progress_notes
from deskhand.screen.structure import is_fresh
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator, slots_sought
from deskhand.task.model.step_parts import gestures_of
from deskhand.task.model.steps import Place, Pointed, Step
from deskhand.task.run import StepTrace
from deskhand.task.text.template import Values, fill
from deskhand.task.wording import describe_target

# How long a screen must be still before it is looked at, before it is scrolled, and before its answer is final.
BEFORE_LOOKING, BEFORE_SCROLLING, BEFORE_GIVING_UP = 0.06, 0.3, 0.8
AREA_STILL = 0.35  # empty room is there before the page is ready
# A screen that never rests is taken as it is after so long.
RESTLESS_SECONDS = 3.0
# A page that has been still for this share of the patience, and has all but the target, is not going to bring it.
STILL_SHARE = 0.25
MOST_SWEEPS, MOST_REVEALS = 2, 60
_SCROLLED = "Scrolled to the end: not there."
LOOK_EVERY = 0.6
# A value that has not changed after this long, in a window that is not at work, is the same for this record.
SAME_VALUE_SECONDS = 5.0
MOST_POINTINGS, MOST_NAMED, RECENT_NOTES = 8, 4, 3
TALLEST_TIP = 30  # pixels


class NotThere(Stuck):
    """The target was missing, and not merely in doubt."""


class FoundTwice(Stuck):
    """The target has a twin that is no record's namesake, so another way may tell the two apart."""


@dataclass
class _Quest:
    """One search, with what has been tried in it."""

    target: Locator
    place: Place
    trace: StepTrace
    started: float
    deadline: float
    sweeps: int = 0
    reveals: int = 0
    swept: object = None  # the frame at which the last sweep ended
    tried: set[object] = field(default_factory=set)
    nearest: str = ""
    uncovered: Screen | None = None  # the last screen on which a cover was looked for


class Search:
    def __init__(self, executor: Executor, places: Places, values: Values) -> None:
        self._executor, self._places, self._values = executor, places, values
        self.hints = SearchHints()
        self.clear_away: Callable[[], bool] = lambda: False  # puts away a known interruption
        self.uncover: Callable[[Locator, Place], bool] = lambda target, place: False  # and an unknown one
        self._idle_notes: set[str] = set()
        self._known: tuple[tuple[object, ...], Outcome] | None = None

    def glance(self, target: Locator, place: Place, thorough: bool = False) -> Outcome | None:
        """Look once, without waiting or scrolling. Return None if the window is not there."""
        outcomes = []
        for window in self._places.candidates(place, self._executor.frame):
            outcomes.append(self.locate(target, place, self._executor.screen(window), thorough))
            if not isinstance(outcomes[-1], Missing):
                return outcomes[-1]
        return outcomes[0] if outcomes else None

    def sees(self, target: Locator, place: Place) -> Found | None:
        return outcome if isinstance(outcome := self.glance(target, place), Found) else None

    def shows(self, steps: Sequence[Step | None], must_be_new: bool = False) -> bool:
        """Whether the target of any of these shows, by any way. One that shows twice does too."""
        ways = [other for one in steps if one for other in (one, *(way[0] for way in one.ways))]
        for step in (gestures_of(one)[0] for one in ways):
            outcome = self.glance(step.target, step.place) if isinstance(step, Pointed) else None
            if outcome and not isinstance(outcome, Missing):
                elements = (outcome.element, *outcome.keys) if isinstance(outcome, Found) else outcome.elements
                if not must_be_new or any(is_fresh(outcome.screen, self.hints.earlier, one) for one in elements):
                    return True
        return False

    def open_way(self, step: Step) -> Sequence[Step]:
        """Return another way to do the step, if its first target shows exactly once."""
        for way in reversed(step.ways):
            if isinstance(first := gestures_of(way[0])[0], Pointed) and self.sees(first.target, first.place):
                return way
        return ()

    def locate(self, target: Locator, place: Place, screen: Screen, thorough: bool = False) -> Outcome:
        asked, known = (target, screen, thorough, self.hints.earlier, self.hints.admits, self.hints.row), self._known
        if known is None or known[0] != asked:
            self.hints.place = place
            self._known = known = asked, resolve(target, screen, self._values, self.hints, thorough)
        return known[1]

    def find(
        self,
        target: Locator,
        place: Place,
        patience: float,
        trace: StepTrace,
        give_up: Callable[[], bool] = lambda: False,
    ) -> Found:
        """`give_up` is asked on a still screen that lacks the target."""
        executor, now = self._executor, self._executor.now()
        quest = _Quest(target, place, trace, now, now + patience)
        while True:
            frame = executor.settle(AREA_STILL if target.kind == "area" else BEFORE_LOOKING, LOOK_EVERY)
            behind = [w for w in self._places.candidates(place, frame) if self._places.is_behind(w, frame)]
            if behind and self._once(quest, "raised"):
                self._places.bring_forward(behind[0])
            elif not self.clear_away() and (found := self._try(quest, give_up)):
                self._places.use(found.screen.window)
                trace.chose, trace.why = found.screen.to_screen(found.element.box), found.why
                return found
            executor.wait()

    def _try(self, quest: _Quest, give_up: Callable[[], bool]) -> Found | None:
        executor = self._executor
        rested = max(
            min(executor.still_for, executor.now() - quest.started + BEFORE_SCROLLING),
            executor.now() - quest.started - RESTLESS_SECONDS,
        )
        outcome = self.glance(quest.target, quest.place, thorough=rested >= BEFORE_GIVING_UP)
        self._note(quest, outcome)
        late = executor.now() > quest.deadline
        if isinstance(outcome, Found):
            # The scripts of a page that is still loading may yet move the focus, or reset a field.
            if _is_loading(outcome.element) and executor.now() - quest.started < RESTLESS_SECONDS:
                return None
            if self._is_at_work(quest, outcome.screen):
                return None
            if looks_disabled(outcome) and executor.now() - quest.started < PALE_SECONDS and not late:
                return None
            if not outcome.element.is_in_view and (seen := self._in_pixels(quest, outcome, only_there=True)):
                return seen
            if not (problem := self._bring_into_view(quest, outcome) or hindrance(executor, outcome)):
                return outcome
            if problem == HIDDEN and (seen := self._in_pixels(quest, outcome, quest.target.traits.exact)):
                return seen
            if problem != UNSETTLED and rested >= BEFORE_SCROLLING and self.uncover(quest.target, quest.place):
                return None
            if problem == HIDDEN and rested >= BEFORE_SCROLLING and self._once(quest, ("clear", outcome.element.box)):
                scroll_clear(executor, outcome)
            if late:
                raise Stuck(f"I found {self._name(quest.target)}, but it {problem}.")
        elif isinstance(outcome, Ambiguous):
            if rested >= BEFORE_GIVING_UP or late:
                raise self.ambiguous(
                    quest.target, outcome.screen, tuple(one.box for one in outcome.elements), quest.trace
                )
        elif (
            outcome
            and rested >= BEFORE_SCROLLING
            and not (late and quest.sweeps)
            and self._look_further(quest, outcome, rested)
        ):
            if self._once(quest, ("extended", quest.sweeps)):
                quest.deadline = max(quest.deadline, executor.now() + 2 * BEFORE_GIVING_UP)
        elif late or (rested >= BEFORE_GIVING_UP and (self._is_absent(quest, outcome) or give_up())):
            raise self._missing(quest, outcome)
        return None

    def _is_at_work(self, quest: _Quest, screen: Screen) -> bool:
        """Whether the window says that it is still fetching what the last step asked for."""
        notes = progress_notes(screen) - self._idle_notes - set(quest.place.idle_notes)
        if self.hints.earlier is None or self._executor.now() > quest.deadline - BEFORE_GIVING_UP:
            self._idle_notes |= notes  # they were there before the first input, or never go
            return False
        return bool(notes)

    def fresh_value(self, found: Found, place: Place) -> Found:
        """Where the lesson's last step changed a value, wait until it has changed, as it may be the last record's."""
        executor, earlier, target = self._executor, self.hints.earlier, found.locator
        if not target.traits.fresh or earlier is None or earlier.window.id != found.screen.window.id:
            return found
        old = self.locate(target, place, earlier)

        def shown(one: Found) -> tuple[object, ...]:
            return one.element.handle, one.element.name, one.element.value

        def changed() -> Found | None:
            now = self.sees(target, place)
            is_new = now and isinstance(old, Found) and shown(now) != shown(old)
            return now if now and is_new and not progress_notes(now.screen) - self._idle_notes else None

        if not isinstance(old, Found) or shown(old) != shown(found):
            return found
        executor.until(lambda _: changed(), SAME_VALUE_SECONDS)
        return self.sees(target, place) or found

    def _in_pixels(self, quest: _Quest, told: Found, only_there: bool) -> Found | None:
        """A tree can be wrong about whether an element shows, and where. Pixels have the last word on that."""
        screen, box = told.screen, told.element.box
        if not (box.area and screen.box.covers(box)) or not self._executor.is_current(screen, [box]):
            return None
        seen = self.locate(quest.target, quest.place, screen.pixels)
        return seen if isinstance(seen, Found) and (seen.element.box.same_place(box) or not only_there) else None

    @staticmethod
    def _once(quest: _Quest, what: object) -> bool:
        is_new = what not in quest.tried
        quest.tried.add(what)
        return is_new

    def _bring_into_view(self, quest: _Quest, found: Found) -> str:
        """Scroll towards the element, and return why it cannot be used yet. Return "" if it is in view."""
        screen, element = found.screen, found.element
        if not element.is_in_view:
            # The tree lags behind a scroll, and scrolling again meanwhile would overshoot.
            if self._executor.is_current(screen, [screen.box]) or not quest.reveals:
                quest.reveals += 1
                if quest.reveals <= MOST_REVEALS:
                    reveal(self._executor, screen, element)
            return "could not be scrolled into view"
        # Half a row can be misread: a comma loses its tail.
        border = screen.canvas.enclosure(element.box) if element.lines and screen.window.kind != "popup" else None
        is_cut = (
            element.lines
            and min(screen.box.bottom - element.box.h, border.bottom if border else screen.box.bottom)
            < element.box.bottom
        )
        if (
            is_cut
            and (quest.target.kind == "value" or slots_sought(quest.target))
            and screen.window.kind != "popup"
            and self._once(quest, "edge")
        ):
            return UNSETTLED if Pane(self._executor, screen.canvas, element.box.centre).turn(DOWN, 1) else ""
        return ""

    def _look_further(self, quest: _Quest, missing: Missing, rested: float) -> bool:
        """Does the next thing that may make the target show, and says whether there was one."""
        executor, screen = self._executor, missing.screen
        if self._close_suggestions(quest, screen) or (
            screen is not quest.uncovered and self._is_uncovered(quest, screen)
        ):
            return True
        if row := missing.container:
            if not row.is_in_view and quest.reveals < MOST_REVEALS:
                quest.reveals += 1
                reveal(executor, screen, row)
                executor.settle(BEFORE_GIVING_UP, BEFORE_GIVING_UP)
                return True
            if (
                row.visible.area and self._once(quest, ("pointed", row.box)) and len(quest.tried) < MOST_POINTINGS
            ):  # its buttons may show only then
                executor.move(screen.to_screen(row.visible).centre)
                executor.until(lambda frame: frame is not screen.frame, BEFORE_SCROLLING)
                return True
        if (rows := records_like(quest.target, screen)) and is_whole(rows[0], screen):
            quest.trace.looked += [_SCROLLED] * (_SCROLLED not in quest.trace.looked)
            return False
        # A tree knows what is out of view, so there the target is more likely late.
        needed = BEFORE_GIVING_UP if quest.sweeps or screen.can_confirm(quest.target.traits) else BEFORE_SCROLLING
        if quest.sweeps == MOST_SWEEPS or screen.frame is quest.swept or rested < needed:
            return False
        self._sweep(quest, screen)
        return True

    def _is_uncovered(self, quest: _Quest, screen: Screen) -> bool:
        quest.uncovered = screen
        return self.uncover(quest.target, quest.place)

    def _sweep(self, quest: _Quest, screen: Screen) -> None:
        quest.sweeps += 1
        self._executor.tell({"event": "searching", "message": f"Scrolling to find {self._name(quest.target)}."})
        for way, view in sweep(self._executor, quest.target, quest.place, screen, self.hints.lanes):
            outcome = self.locate(quest.target, quest.place, view)
            self._note_nearest(quest, outcome)
            if not isinstance(outcome, Missing) or (
                outcome.container and outcome.container.is_record and quest.sweeps == 1
            ):
                quest.trace.looked.append(f"Scrolled {way} until it showed.")
                return
            quest.trace.looked += [_SCROLLED] * (_SCROLLED not in quest.trace.looked)
        quest.swept = self._executor.settle(BEFORE_SCROLLING, BEFORE_GIVING_UP)

    def _close_suggestions(self, quest: _Quest, screen: Screen) -> bool:
        """A list that the lesson did not have may hide the target."""
        window, frame = screen.window, self._executor.frame
        lists = [w for w in frame.windows if w.kind == "popup" and w.app == window.app and w.box.h > TALLEST_TIP]
        if window.kind == "popup" or not window.active or not lists or not self._once(quest, "escaped"):
            return False
        self._executor.press("escape")
        self._executor.until(lambda now: not now.window(lists[0].id), BEFORE_GIVING_UP)
        return True

    def _is_absent(self, quest: _Quest, outcome: Missing | None) -> bool:
        """A late page looks just like one that lacks the target, unless what stood around that is there already."""
        if not outcome:
            return False
        executor, screen, target = self._executor, outcome.screen, quest.target
        if rows := records_like(target, screen):
            is_complete = bool(quest.sweeps or is_whole(rows[0], screen))
            return is_complete and not is_busy(screen) and executor.is_current(screen, [rows[0].visible])
        rested = min(executor.still_for, executor.now() - quest.started)
        if slots_sought(target) or rested < STILL_SHARE * (quest.deadline - quest.started):
            return False
        if is_busy(screen) or progress_notes(screen) - set(quest.place.idle_notes) or executor.clock.is_busy():
            return False
        neighbour = target.traits.neighbour
        return bool(_in_its_place(target, screen) or (neighbour and screen.find_text(neighbour, screen.root, False)))

    def _name(self, target: Locator) -> str:
        return describe_target(target, self._values, quoted=True)

    def ambiguous(self, target: Locator, screen: Screen, boxes: tuple[Box, ...], trace: StepTrace) -> Stuck:
        trace.others = [screen.to_screen(box) for box in boxes]
        places = " and ".join(f"({box.x}, {box.y})" for box in trace.others[:MOST_NAMED])
        where = f"{len(boxes)} times, at {places}" if len(boxes) > 1 else "again further along the list"
        kind = Stuck if slots_sought(target) else FoundTwice
        return kind(f"I found {self._name(target)} {where}, and will not guess which one you mean.")

    def _missing(self, quest: _Quest, outcome: Missing | None) -> Stuck:
        if outcome is None:
            return NotThere(f"{window_name(quest.place, self._values)} did not open.")
        self._note_nearest(quest, outcome)
        what = f'"{outcome.what}"' if outcome.what else self._name(quest.target)
        has_scrolled = _SCROLLED in quest.trace.looked and not outcome.container
        message = f"I could not find {what}{', and scrolled to the end' * has_scrolled}."
        if (modal := modal_on(outcome.screen)) and quest.target.traits.region != "dialog":
            return NotThere(f'I could not find {what}. "{words_of_cover(modal)}" is in the way.')
        if stand_in := _in_its_place(quest.target, outcome.screen):
            quest.trace.others, quest.trace.has_stand_in = [outcome.screen.to_screen(stand_in.box)], True
            message += f' In its place is "{tidy(stand_in.name)}".'
        elif quest.nearest:
            message += f' The nearest was "{quest.nearest}".'
        elif outcome.what and not outcome.screen.can_read(outcome.what):
            message += " I cannot read that script from pixels, and this application does not tell me its text."
        elif outcome.what and outcome.what != fill(quest.target.text, self._values):
            message += f" I needed it to find {self._name(quest.target)}."
        return NotThere(message)

    def _note(self, quest: _Quest, outcome: Outcome | None) -> None:
        if outcome is None:
            line = f"{window_name(quest.place, self._values)} was not open."
        else:
            title, sense = outcome.screen.window.title, outcome.screen.source
            where = f'"{title}"' if title else "the open menu or list"
            result = {Found: "one match", Missing: "no match", Ambiguous: "several matches"}[type(outcome)]
            line = f"Looked in {where}, by {sense}: {result}."
        if line not in quest.trace.looked[-RECENT_NOTES:]:
            quest.trace.looked.append(line)
            self._note_nearest(quest, outcome) if outcome and not outcome.screen.sees_beyond_view else None

    @staticmethod
    def _note_nearest(quest: _Quest, outcome: Outcome) -> None:
        if isinstance(outcome, Missing) and outcome.what and (text := outcome.screen.nearest_text(outcome.what)):
            names = filter(None, (quest.nearest, tidy(text.name)))
            quest.nearest = max(names, key=lambda name: difflib.SequenceMatcher(None, name, outcome.what).ratio())
            quest.trace.others = [outcome.screen.to_screen(text.box)] if quest.nearest == tidy(text.name) else []


def _in_its_place(target: Locator, screen: Screen) -> Element | None:
    """Returns what a button or a link may have been renamed to. Another record is never offered in place of one."""
    if target.kind != "text" or slots_sought(target) or target.in_row or any(one.needed for one in target.scopes):
        return None
    there = screen.at(target.box.centre).control
    return there if there and there.role == target.role and tidy(there.name) else None


def _is_loading(element: Element) -> bool:
    return any(one.role == "document" and State.BUSY in one.states for one in element.ancestors())
