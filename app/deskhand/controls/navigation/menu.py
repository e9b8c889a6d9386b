"""Chooses a menu entry by its path. The path is a slot if the sentence spells it out, as in "File > Print"."""

import itertools
import re

from msgspec.structs import replace

from deskhand.controls.control import Control
from deskhand.controls.hands import Hands
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage
from deskhand.task.model.locators import Locator, TextLocator, Traits
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import gestures_of, recast, slots_of
from deskhand.task.model.steps import Click, Clicking, Hover, MenuPath, Step
from deskhand.task.text.template import escape, fill

_SEPARATOR = r"\s*(?:->|[>›»→])\s*"


class Menu(Control):
    name, order, steps = "menu", 45, (MenuPath,)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        last = lesson.recent[-1]
        if not (click := last.click) or not _is_entry(last) or click.effect.opens == "popup" or _opens_submenu(last):
            return None
        path: list[Passage] = []
        for passage in lesson.recent[-2::-1]:
            if not _opens_menu(passage):
                break
            path.insert(0, passage)
            if not _is_entry(passage):
                break
        if path and path[-1].click and path[-1].click.target.box.same_place(click.target.box) and _only_closed(last):
            return None
        lead = [gesture for passage in path for gesture in passage.gestures]

        if said := _said_path(lesson.sentence.text, _label(click)):
            lesson.release(*path, last)
            hole = lesson.sentence.slot_for(said, "path")
            opens_by_click = any(isinstance(gesture, Clicking) for gesture in lead)
            entry = _any_entry(click.target)
            first = (
                replace(_any_entry(lead[0].target), role=lead[0].target.role)
                if lead and isinstance(lead[0], Clicking | Hover)
                else entry
            )
            top = (Click if opens_by_click else Hover)(id=click.id, place=(lead or [click])[0].place, target=first)
            effect = replace(click.effect, signs=tuple(sign for sign in click.effect.signs if sign.announced))
            step = recast(click, MenuPath, target=entry, effect=effect, opening=(top,), value=str(hole or escape(said)))
            return Interpretation(len(path) + 1, [step])
        if not lead or any(map(slots_of, lead)):
            return None
        return Interpretation(len(path) + 1, [recast(click, MenuPath, opening=tuple(lead))])

    def operate(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, MenuPath)
        gestures = _spelt_out(step, fill(step.value, hands.values)) if step.value else gestures_of(step)
        for gesture, following in itertools.pairwise(gestures):
            # A click on the title of a menu that is open would close it.
            is_popup = isinstance(following, Clicking | Hover) and following.place.kind == "popup"
            if not (
                is_popup and isinstance(following, Clicking | Hover) and hands.sees(following.target, following.place)
            ):
                hands.do(gesture, then=following)
        return hands.do(gestures[-1])


def _label(step: Step) -> str:
    return step.target.shown or step.target.name if isinstance(step, Clicking | Hover) else ""


def _only_closed(passage: Passage) -> bool:
    """A second click on a menu's title closes it. A list may open with an entry over that place."""
    return passage.scene.screen.window.kind != "popup"


def _is_entry(passage: Passage) -> bool:
    scene = passage.scene
    in_menu = scene.screen.window.kind == "popup" or scene.element.nearest(frozenset(("menu",))) is not None
    return in_menu and bool(_label(passage.step))


def _opens_submenu(passage: Passage) -> bool:
    return passage.scene.screen.window.kind != "popup" and _opens_menu(passage)


def _opens_menu(passage: Passage) -> bool:
    step, change = passage.last_input, passage.scene.change
    if isinstance(step, Hover):
        return bool(_label(step))
    if (
        not isinstance(step, Clicking)
        or step.button != "left"
        or step.target.kind != "text"
        or len(passage.gestures) > 1
    ):
        return False
    is_in_page = any(one.nearest(frozenset(("menu",))) for one in change.new)
    return not step.commits and not step.effect.removes and (step.effect.opens == "popup" or is_in_page)


def _said_path(sentence: str, last: str) -> str:
    """Return the menu path in the sentence. Each entry but the last must be one word, or capitalised words."""
    entry = r"(?:[A-Z][\w'-]* )*?[\w'-]+"
    found = re.search(rf"(?<=\s)(?:{entry}{_SEPARATOR})+{re.escape(last.rstrip('.…'))}(?!\w)", sentence)
    return found[0] if found else ""


def _any_entry(target: Locator) -> Locator:
    traits = Traits(exact=target.traits.exact, region=target.traits.region, fresh=True)
    return TextLocator(target.box, "…", role=target.role, traits=traits, shares_control=True)


def _spelt_out(step: Clicking, path: str) -> list[Step]:
    top = gestures_of(step)[0]
    assert isinstance(top, Clicking | Hover)
    *menus, last = re.split(_SEPARATOR, path)
    inner = replace(top, place=step.place, target=step.target, effect=Effect())
    openers = [top, *[inner] * len(menus)]
    lead = [
        replace(one, target=replace(one.target, text=escape(menu))) for one, menu in zip(openers, menus, strict=False)
    ]
    return [*lead, replace(step, target=replace(step.target, text=escape(last)))]
