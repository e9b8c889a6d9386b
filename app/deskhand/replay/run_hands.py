"""Lends a run's eyes and hands to the control of the step at hand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

from deskhand.controls.control import Container, kinds
from deskhand.controls.hands import ANSWER_SECONDS, Spot
from deskhand.locate.outcome import Found, Missing, Outcome
from deskhand.locate.resolve import Admits
from deskhand.replay.acting.mouse import HOVER_SECONDS, first_target
from deskhand.replay.finding.actionable import UNSETTLED, free_point, hindrance
from deskhand.replay.finding.revealing import reveal
from deskhand.replay.finding.search import BEFORE_LOOKING, LOOK_EVERY, RESTLESS_SECONDS, FoundTwice, NotThere
from deskhand.replay.gesture_runner import GestureRunner, StepContext
from deskhand.replay.lists.list_view import ListView
from deskhand.replay.lists.record_search import RecordSearch
from deskhand.replay.observer import PAINTED
from deskhand.screen.contents.displayed import name_of
from deskhand.screen.element import Element
from deskhand.screen.lists.page_marks import ON
from deskhand.screen.lists.record_lists import is_whole, records_like
from deskhand.screen.matching import LONGEST_QUOTE
from deskhand.screen.screen import Screen
from deskhand.screen.sheets.grid import Grid
from deskhand.screen.signs.covers import nuisance_on
from deskhand.task import step_risk
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import AreaLocator, Locator, TextLocator, slots_sought
from deskhand.task.model.steps import Hover, Place, Pointed, Step
from deskhand.task.run import Run, StepTrace
from deskhand.task.wording import words_on

T = TypeVar("T")
MOST_COVERS = 3  # in one run


@dataclass
class CurrentStep:
    """The step at hand, with what the run knows around it."""

    trace: StepTrace
    following: Sequence[Step | None]
    ends_step: bool = True  # False in the middle of another way
    has_entries: bool = False  # earlier steps filled something in that is not saved yet
    has_picks: bool = False  # or ticked records, which turning a page may lose
    gives_up: Callable[[], bool] = lambda: False  # whether something else than the target shows the way


class UniqueNames(NamedTuple):
    """Whether the user has said that the names in the task's lists are unique, and how to ask that."""

    is_known: Callable[[], bool] = lambda: False
    is_confirmed: Callable[[str], bool] = lambda question: False


class RunHands:
    """See `controls.hands.Hands` for what each method promises."""

    def __init__(
        self,
        gestures: GestureRunner,
        steps: Sequence[Step],
        run: Run,
        values: dict[str, str],
        was_in_lesson: Callable[[str, str], bool],
        unique_names: UniqueNames,
    ) -> None:
        self._gestures, self._run, self.values, self._was_in_lesson = gestures, run, values, was_in_lesson
        self._unique_names, self._labels = unique_names, {words_on(step).casefold() for step in steps} - {""}
        self._covers_met: set[str] = set()
        self._executor, self._search = gestures.executor, gestures.search
        self._search.uncover = self._uncover
        self.begin(CurrentStep(StepTrace(0, ""), [None]))

    def begin(self, job: CurrentStep) -> None:
        self._job = job
        self._vetted: set[Locator] = set()  # targets that have no namesake

    def do(self, gesture: Step, then: Step | None = None, checked: bool = False, admits: Admits | None = None) -> str:
        job, search = self._job, self._search
        following = [then] if then else job.following
        if isinstance(gesture, Hover) and then and search.shows([then]):
            return "not needed: what it brings up is showing"
        job.trace.id = gesture.id
        try:
            return self._gestures.do(
                gesture,
                StepContext(job.trace, following, job.ends_step and not then, checked),
                lambda one: self._target_of(one, admits),
            )
        except (NotThere, FoundTwice):
            if not then or not (way := search.open_way(gesture)):
                raise
        finally:
            search.hints.admits = None
        self.note("It was not there, so I took another way that I was shown.")
        return [self.do(one, later) for one, later in zip(way, [*way[1:], then], strict=True)][-1]

    def _target_of(self, gesture: Pointed, admits: Admits | None) -> Found:
        self._search.hints.admits = admits
        picks = not admits and step_risk.picks_a_record(gesture, self._gestures.previous)
        gives_up = self._job.gives_up
        target = first_target(gesture, self.values)
        return self._find(target, gesture.place, picks, lambda: gives_up() or bool(self._search.open_way(gesture)))

    def find(self, target: Locator, place: Place) -> Found:
        picks = bool(slots_sought(target)) and place.kind != "popup"
        return self._find(target, place, picks, self._job.gives_up)

    def _find(self, target: Locator, place: Place, picks: bool, gives_up: Callable[[], bool]) -> Found:
        job, search = self._job, self._search
        minds_namesakes = picks and target not in self._vetted and not self._unique_names.is_known()
        may_turn = bool(slots_sought(target)) and not search.hints.admits and not job.has_picks
        view = self._list_of(target, place)
        records = RecordSearch(self, view, target, place)
        on_this_page = partial(search.find, target, place, self._gestures.patience, job.trace)

        def may_be_elsewhere() -> bool:
            return may_turn and (view.has_pages or view.may_grow or bool(self._hiding(target, place)))

        def is_revealed() -> bool:
            if (view.has_pages or view.may_grow) and records.on_other_pages(False, minds_namesakes):
                return True
            return any(container.reveal(target, place, self) for container in self._hiding(target, place))

        search.hints.lanes.clear()
        try:
            found = on_this_page(lambda: gives_up() or may_be_elsewhere())
        except NotThere:
            if gives_up() or not (may_turn and is_revealed()):
                raise
            found = on_this_page()
        else:
            if minds_namesakes and may_turn and not job.has_entries and view.has_pages:
                records.on_other_pages(True, True)
                found = on_this_page()
        if minds_namesakes and not _has_shown_any_namesake(found):
            if other := records.namesake_of(found, partial(search.locate, target, place)):
                raise search.ambiguous(target, *other, job.trace)
            self.note("Looked through the rest of the pane: there is no namesake.")
            found = on_this_page()
        self._vetted.add(target)
        return found

    def _list_of(self, sample: Locator, place: Place) -> ListView:
        return ListView(self, self._executor, sample, place)

    def _hiding(self, target: Locator, place: Place) -> list[Container]:
        return [kind for kind in kinds().values() if isinstance(kind, Container) and kind.may_hide(target, place, self)]

    def turn_page(self, sample: Locator, place: Place) -> bool:
        return self._list_of(sample, place).turn(ON)

    def _uncover(self, target: Locator, place: Place) -> bool:
        """Closes a consent notice or a tip, once. What a lesson showed, and the user left open, is neither."""

        def find() -> tuple[Spot | None, str]:
            outcome = self.glance(target, place)
            nuisance = outcome and nuisance_on(outcome.screen, outcome.element if isinstance(outcome, Found) else None)
            return (Spot(outcome.screen, nuisance.button), nuisance.words) if outcome and nuisance else (None, "")

        def button() -> Spot | None:
            again, says = find()
            return again if says == words else None

        first, words = find()
        if not first or words in self._covers_met or len(self._run.closed) == MOST_COVERS:
            return False
        self._covers_met.add(words)
        if self._was_in_lesson(place.app, words):
            return False
        was_sent = self._job.trace.sent
        self.click(button, "the button that closes the notice")
        self._job.trace.sent = was_sent  # the step itself has not been sent by that
        said = f'I closed "{words[:LONGEST_QUOTE]}" with "{name_of(first.element)}".'
        self._run.closed.append(said)
        self.note(said)
        self.until(lambda: not button(), ANSWER_SECONDS)
        return True

    def glance(self, target: Locator, place: Place) -> Outcome | None:
        return self._search.glance(target, place)

    def sees(self, target: Locator, place: Place) -> Found | None:
        return self._search.sees(target, place)

    def has(self, target: Locator, place: Place) -> bool:
        self._executor.settle(BEFORE_LOOKING, LOOK_EVERY)
        if not isinstance(outcome := self.glance(target, place), Missing):
            return outcome is not None
        screen = outcome.screen
        rows = records_like(target, screen)
        if screen.can_confirm(target.traits) and not outcome.container and (not rows or is_whole(rows[0], screen)):
            return False
        try:
            self._search.find(target, place, self._gestures.patience, StepTrace(0, ""), lambda: True)
        except NotThere:
            return False
        return True

    def next_shows(self) -> bool:
        return self._search.shows(self._job.following)

    def screens(self, place: Place) -> list[Screen]:
        return [self._executor.screen(one) for one in self._gestures.places.candidates(place, self._executor.frame)]

    def grid(self, place: Place) -> Grid | None:
        for screen in self.screens(place):
            if sheet := self._executor.accessibility.sheet(screen.window):
                self._gestures.places.use(screen.window)
                return Grid(sheet)
        return None

    def selection(self, element: Element) -> tuple[int, int] | None:
        return self._executor.accessibility.selection(element.handle)

    def begin_input(self, place: Place) -> None:
        self._gestures.begin_keys(StepContext(self._job.trace, self._job.following, self._job.ends_step), place)

    def is_pressed_by_the_task(self, label: str) -> bool:
        return label.casefold() in self._labels

    def need_unique_names(self) -> None:
        doubt = "The list is too long for me to look through all of it for a second record of that name."
        if not self._unique_names.is_confirmed(f"{doubt} Does each name stand in it only once?"):
            raise Stuck(f"{doubt} Narrow it down with a search, or run this once where I can ask you about it.")

    def keep(self, name: str, value: str) -> None:
        self.values[name] = self._run.outputs[name] = value

    def until(self, happened: Callable[[], T | None], seconds: float | None = None) -> T | None:
        executor = self._executor
        deadline = executor.now() + (self._gestures.patience if seconds is None else seconds)
        while True:
            executor.settle(BEFORE_LOOKING, LOOK_EVERY)
            is_late = executor.now() > deadline
            if (result := happened()) or is_late:
                return result
            executor.wait()

    def settle(self) -> None:
        executor = self._executor
        executor.wait(PAINTED)
        executor.settle(PAINTED, RESTLESS_SECONDS)
        self.until(lambda: executor.is_current(screen := executor.screen(executor.frame.active), [screen.box]), 1)

    def click(self, pick: Callable[[], Spot | None], what: str) -> None:
        executor, problems = self._executor, ["did not show"]
        self._gestures.pass_gate()

        def try_it() -> bool:
            if not (spot := pick()):
                return False
            screen, element = spot
            kind = TextLocator if element.is_text and not element.control else AreaLocator
            found = Found(screen, kind(element.box), element, (), "", 0)
            if not element.is_in_view:
                problems.append("could not be scrolled into view")
                reveal(executor, screen, element)
                self.settle()
                return False
            point, problem = (
                (None, hindered) if (hindered := hindrance(executor, found)) else free_point(executor, found)
            )
            problems.append(problem or UNSETTLED)
            if point:
                executor.move(point)
                executor.wait(HOVER_SECONDS)
                if self._gestures.acts.is_still_on(found, point):
                    self._job.trace.sent = True
                    executor.click(point, "left", 1, ())
                    return True
            return False

        if not self.until(try_it):
            raise Stuck(f"I needed {what}, but it {problems[-1]}.")
        self._gestures.previous = None

    def press(self, chord: str, place: Place, times: int = 1) -> None:
        self._gestures.places.focused(place, self._gestures.patience)
        for _ in range(times):
            self._executor.press(chord)

    def write(self, text: str, place: Place) -> None:
        self._executor.write(text, lambda: self._gestures.places.focused(place, self._gestures.patience))

    def note(self, line: str) -> None:
        self._job.trace.looked.append(line)


def _has_shown_any_namesake(found: Found) -> bool:
    record = next((one.record for one in (*found.keys, found.element) if one.record), None)
    return is_whole(record, found.screen) if record else found.screen.sees_beyond_view
