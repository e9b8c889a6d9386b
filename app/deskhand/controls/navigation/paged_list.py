"""Finds a record on whichever page of its list holds it, or behind "Load more"."""

import itertools

from msgspec.structs import replace

from deskhand.controls.control import Container
from deskhand.controls.hands import Hands
from deskhand.controls.lesson_view import Interpretation, LessonView
from deskhand.controls.navigation.pager import BACK, MORE, ON, Pager, leads_on, turns_a_page
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator, slots_sought, with_pager
from deskhand.task.model.step_parts import is_plain
from deskhand.task.model.steps import Place, Pointed
from deskhand.task.wording import describe_target

MOST_PAGES = 100
# A page takes about a second. Past this many, the user is asked whether the list's names are unique.
NAMESAKE_PAGES = 30


class PagedList(Container):
    name, order = "pages", 20

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        step = lesson.recent[-1].step
        if not isinstance(step, Pointed) or not is_plain(step) or not slots_sought(step.target):
            return None
        turns = list(itertools.takewhile(lambda one: turns_a_page(one, step.target), lesson.recent[-2::-1]))
        if not turns:
            return None
        pager = next((one.click.target for one in turns if one.click and leads_on(one.click)), None)
        return Interpretation(len(turns) + 1, [replace(step, target=with_pager(step.target, pager))])

    def may_hide(self, target: Locator, place: Place, hands: Hands, is_found: bool) -> bool:
        pager = Pager(hands, target, place)
        return any(pager.button(way) for way in (MORE, ON, BACK))

    def reveal(self, target: Locator, place: Place, hands: Hands, is_found: bool, minds_namesakes: bool) -> bool:
        pager = Pager(hands, target, place)
        if pager.button(MORE):
            return self._load(pager, target, place, hands, is_found, minds_namesakes)
        hits, seen = {0} if is_found else set[int](), {0}
        for way in (ON, BACK):
            while (
                (minds_namesakes or not hits)
                and len(seen) < (NAMESAKE_PAGES if hits else MOST_PAGES)
                and pager.turn(way)
            ):
                if pager.at not in seen and hands.has(target, place):
                    hits.add(pager.at)
                seen.add(pager.at)
                if len(hits) > 1:
                    name = describe_target(target, hands.values, quoted=True)
                    raise Stuck(f"I found {name} on two pages of the list, and will not guess which one you mean.")
        hands.note(f"Looked through {len(seen)} pages.")
        if hits and minds_namesakes and len(seen) >= NAMESAKE_PAGES:
            hands.need_unique_names()
        for hit in hits:
            if not pager.go_to(hit) and not hands.has(target, place):
                raise Stuck("I could not get back to the page with the record.")
        return bool(hits)

    @staticmethod
    def _load(pager: Pager, target: Locator, place: Place, hands: Hands, is_found: bool, minds_namesakes: bool) -> bool:
        """Load more rows until the record shows. The earlier rows stay, so a namesake shows along with the record."""
        loads = 0
        while (minds_namesakes or not is_found) and loads < (NAMESAKE_PAGES if is_found else MOST_PAGES):
            if not pager.turn(MORE):
                break
            loads, is_found = loads + 1, is_found or hands.has(target, place)
        hands.note(f"Loaded more rows {loads} times.")
        if is_found and minds_namesakes and loads >= NAMESAKE_PAGES:
            hands.need_unique_names()
        return is_found
