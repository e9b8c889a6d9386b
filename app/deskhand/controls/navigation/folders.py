"""Finds a record behind whichever tab or folder holds it."""

import itertools

from msgspec.structs import replace

from deskhand.controls.control import Container
from deskhand.controls.hands import Hands, Spot
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage
from deskhand.screen.contents.displayed import name_of
from deskhand.screen.element import Element
from deskhand.screen.screen import Screen
from deskhand.screen.structure import trail_of
from deskhand.task.display.accessible import Role, State
from deskhand.task.model.locators import Locator, slots_sought
from deskhand.task.model.step_parts import is_plain, slots_of
from deskhand.task.model.steps import Clicking, Place, Pointed, Unfold
from deskhand.task.risk import risk_of
from deskhand.task.wording import words_on
from deskhand_resources import vocabulary

MOST_DOORS = 60
_TAB: frozenset[Role] = frozenset(("tab",))
_ENTRIES = ("item", "cell", "row")


class Folders(Container):
    """This control needs an accessibility tree.

    It looks through tabs only if the sentence says to look for the record.
    """

    name, order = "folders", 25

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        last = lesson.recent[-1]
        if not isinstance(step := last.step, Pointed) or not is_plain(step) or not slots_sought(step.target):
            return None
        seeks = bool(vocabulary("seeking").search(lesson.sentence.text))
        opened = list(itertools.takewhile(lambda one: _is_door(lesson, one, last, seeks), lesson.recent[-2::-1]))
        has_tabs = any(one.role == "tab" for one in last.scene.screen.told)
        if not (opened or (seeks and has_tabs and len(lesson.recent) == 1)):
            return None
        doors = {one.target.traits.trail: one.target for passage in opened if isinstance(one := passage.step, Clicking)}
        roams = seeks and (not opened or any(one.scene.element.nearest(_TAB) for one in opened))
        target = replace(step.target, hiding=replace(step.target.hiding, doors=tuple(doors.values()), roams=roams))
        return Interpretation(len(opened) + 1, [replace(step, target=target)])

    def may_hide(self, target: Locator, place: Place, hands: Hands) -> bool:
        return any(_doors(target, screen) for screen in hands.screens(place))

    def reveal(self, target: Locator, place: Place, hands: Hands) -> bool:
        tried: set[str] = set()

        def spot(handle: str) -> Spot | None:
            return next(
                (Spot(one, one.by_handle[handle]) for one in hands.screens(place) if handle in one.by_handle), None
            )

        def count() -> int:
            return sum(len(screen.texts) for screen in hands.screens(place))

        for _ in range(MOST_DOORS):
            doors = (door for screen in hands.screens(place) for door in _doors(target, screen))
            if not (door := next((one for one in doors if one.handle not in tried), None)):
                break
            tried.add(door.handle)
            before = count()
            hands.click(lambda: spot(door.handle), "the folder")  # noqa: B023
            hands.settle()
            if (now := spot(door.handle)) and State.FOLDED in now.element.states and door.role != "tab":
                hands.press("right", place)  # a click only selects this kind of folder
                hands.settle()
            elif count() < before and not door.nearest(_TAB):  # the folder was open, and the click closed it
                hands.click(lambda: spot(door.handle), "the folder")  # noqa: B023
                hands.settle()
            if hands.has(target, place):
                hands.note(f"Opened {len(tried)} tabs or folders until it showed.")
                return True
        hands.note(f"Looked behind {len(tried)} tabs or folders.")
        return False


def _is_door(lesson: LessonView, passage: Passage, record: Passage, seeks: bool) -> bool:
    """Return whether the passage opened a tab, or a folder of the tree that the record is in.

    A tab or folder that the sentence names stays a step of its own.
    """
    click, element = passage.step, passage.scene.element
    if not isinstance(click, Clicking) or click.commits or slots_of(click) or click.effect.opens or click.effect.title:
        return False
    if words_on(click) and lesson.sentence.mentions(words_on(click)):
        return False
    if element.nearest(_TAB):
        return seeks
    lists = {one.handle for one in record.scene.element.ancestors() if one.role in ("list", "table")}
    is_in_tree = any(one.handle in lists for one in element.ancestors()) and not click.effect.lost_items
    return is_in_tree and click.effect.new_items > 0 and (seeks or isinstance(click, Unfold))


def _doors(target: Locator, screen: Screen) -> list[Element]:
    """Return the tabs, the collapsed entries, and the elements that are built like a folder of the lesson."""
    if not (target.hiding.doors or target.hiding.roams):
        return []
    taught = {door.traits.trail[:2] for door in target.hiding.doors if door.role != "tab"}

    def is_door(one: Element) -> bool:
        if one.nearest(_TAB):
            return target.hiding.roams and one.role == "tab" and State.SELECTED not in one.states
        if one.role in _ENTRIES and one.states & (State.FOLDED | State.EXPANDED):
            return bool(target.hiding.doors) and State.FOLDED in one.states
        is_stateless = not (one.record and one.record.states & (State.FOLDED | State.EXPANDED))
        return is_stateless and one.role in ("text", "image", "group", "button") and trail_of(one)[:2] in taught

    usable = (one for one in screen.told if one.handle and one.box.area and State.DISABLED not in one.states)
    return [one for one in usable if is_door(one) and risk_of(name_of(one), "link") != "commits"]
