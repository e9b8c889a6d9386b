"""Takes the turning of a list's pages out of a lesson. A run looks through the pages by itself."""

import itertools
import re

from msgspec.structs import replace

from deskhand.controls.control import Control
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage
from deskhand.screen.lists.page_marks import BACK, MORE, ON, counts_pages, says_way
from deskhand.screen.lists.record_lists import texts_like
from deskhand.task.model.locators import Locator, slots_sought, with_pager
from deskhand.task.model.step_parts import is_plain, slots_of
from deskhand.task.model.steps import Clicking, Pointed
from deskhand.task.wording import words_on


class PagedList(Control):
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


def turns_a_page(passage: Passage, record: Locator) -> bool:
    """Return whether the click only brought other rows into a list that was there already."""
    click, scene = passage.click, passage.scene
    if not click or click.commits or click.effect.opens or click.effect.closes or slots_of(click):
        return False
    if scene.screen.can_confirm(record.traits) and not texts_like(record, scene.screen):
        return False
    if says_way(MORE, words_on(click)):
        return True
    return may_turn_pages(click) and click.effect.lost_items > 0 and counts_pages(scene.screen, scene.element)


def may_turn_pages(click: Clicking) -> bool:
    """Return whether the click's target looks like a part of a pager."""
    words = words_on(click)
    is_arrow = says_way(ON, words) or says_way(BACK, words) or (click.target.kind == "icon" and not click.target.name)
    return is_arrow or says_way(MORE, words) or bool(re.fullmatch(r"(?:page )?\d{1,3}|[«»]", words, re.IGNORECASE))


def leads_on(click: Clicking) -> bool:
    """Return whether this click on a pager leads to further rows from any page, as a page's number does not."""
    return not re.fullmatch(r"(?:page )?\d+|[«»]", words := words_on(click), re.IGNORECASE) and not says_way(
        BACK, words
    )
