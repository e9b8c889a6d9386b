"""Works out which row of which list each step of a lesson was in, and cuts the lesson into a round for each row."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from deskhand.controls.lesson_view import Scene
from deskhand.controls.navigation.paged_list import leads_on, may_turn_pages
from deskhand.screen.element import Element
from deskhand.screen.lists.row_cells import ShownRow
from deskhand.screen.lists.row_identity import identity_of, rows_showing
from deskhand.screen.lists.shown_lists import ShownList, build_of_row, lists_around
from deskhand.screen.pointing.subject import subject_at
from deskhand.screen.screen import Screen
from deskhand.task.model.locators import Locator
from deskhand.task.model.step_parts import gestures_of
from deskhand.task.model.steps import Clicking, Pointed, Read, Step, Typing
from deskhand.teaching.locators.value_locators import REACH

Scenes = Mapping[int, Scene]  # by the id of each gesture


@dataclass
class Sighting:
    """One gesture in one row."""

    scene: Scene
    element: Element
    shown: ShownList
    row: ShownRow

    @property
    def title(self) -> str:
        return self.shown.name_cell(self.row, self.shown.naming).text


@dataclass
class Round:
    """The steps that a lesson did for one row."""

    first: Sighting
    steps: list[Step] = field(default_factory=list)
    sightings: dict[int, Sighting] = field(default_factory=dict)  # by the id of each gesture that was in the row


@dataclass
class Rounds:
    before: list[Step]
    rounds: list[Round]  # the last one also has the steps that follow the loop
    pager: Locator | None = None


def _subject_of(scene: Scene) -> tuple[Screen, Element]:
    return (
        subject_at(scene.screen, scene.point, REACH)
        if isinstance(scene.step, Read)
        else subject_at(scene.screen, scene.point)
    )


def sightings_of(scene: Scene, known: Sequence[Sighting]) -> list[Sighting]:
    if not isinstance(scene.step, Pointed) or scene.step.place.kind == "popup":
        return []
    screen, element = _subject_of(scene)
    if screen is not scene.screen and (told := scene.screen.at(scene.point)).record:
        screen, element = scene.screen, told
    found = [
        Sighting(scene, element, shown, row)
        for shown in lists_around(screen, element)
        if (row := shown.row_of(element))
    ]
    # The last card of a list does not repeat, so only the earlier ones show that it is a row.
    builds = {build_of_row(one.row.element) for one in known} - {build_of_row(one.row.element) for one in found}
    for card in (one for one in element.lineage() if one.handle and build_of_row(one) in builds):
        shown = ShownList(screen, [card])
        if (row := shown.row_of(element)) and any(row.shape == one.row.shape for one in known):
            found.append(Sighting(scene, element, shown, row))
    return found


def rounds_of(steps: Sequence[Step], scenes: Scenes) -> list[Rounds]:
    """Cut the steps once for each list that they touch. The list with the most rows touched comes first."""
    by_list: dict[object, dict[int, Sighting]] = defaultdict(dict)
    known: list[Sighting] = []
    for gesture in (one for step in steps for one in gestures_of(step) if one.id in scenes):
        known += (found := sightings_of(scenes[gesture.id], known))
        for sighting in found:
            kind = build_of_row(sighting.row.element), sighting.shown.sure_headings
            by_list[sighting.scene.screen.window.id, kind][gesture.id] = sighting
    cuts = [_cut(steps, sightings) for sightings in by_list.values()]
    return sorted(cuts, key=lambda cut: (-len(cut.rounds), len(cut.before)))


def _cut(steps: Sequence[Step], sightings: dict[int, Sighting]) -> Rounds:
    cut = Rounds([], [])
    for step in steps:
        own = {one.id: sightings[one.id] for one in gestures_of(step) if one.id in sightings}
        if own and (not cut.rounds or not _is_same_row(cut.rounds[-1], next(iter(own.values())))):
            cut.rounds.append(Round(next(iter(own.values()))))
            if len(cut.rounds) > 1:
                cut.pager = _without_page_turns(*cut.rounds[-2:]) or cut.pager
        (cut.rounds[-1].steps if cut.rounds else cut.before).append(step)
        if own:
            cut.rounds[-1].sightings |= own
        cut.pager = cut.pager or next(
            (one.target.hiding.pager for one in gestures_of(step) if one.id in own and isinstance(one, Pointed)), None
        )
    return cut


def _is_same_row(current: Round, new: Sighting) -> bool:
    first = current.first
    if len(equals := rows_showing(first.shown.rows, identity_of(new.row))) == 1:
        return equals[0] is first.row
    if equals:  # of rows that look the same, only the place tells one from another
        return len(new.shown.rows) == len(first.shown.rows) and new.shown.rows.index(new.row) == first.shown.rows.index(
            first.row
        )
    was_edited = (
        any(isinstance(step, Typing) for step in current.steps) and new.row.element.handle == first.row.element.handle
    )
    return first.title in new.row.texts.values() or was_edited


def _without_page_turns(earlier: Round, later: Round) -> Locator | None:
    """Take the page turns off the end of a round, and return the pager's button."""
    pager = None
    is_new = not rows_showing(earlier.first.shown.rows, identity_of(later.first.row))
    while is_new and len(earlier.steps) > 1 and isinstance(last := earlier.steps[-1], Clicking):
        if last.id in earlier.sightings or last.commits or last.effect.closes or not may_turn_pages(last):
            break
        pager = last.target if leads_on(last) else pager
        earlier.steps.pop()
    return pager
