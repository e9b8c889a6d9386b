"""Picks an entry of a list by its position, as in "the 5th result", on whichever page that is."""

import itertools
import re

from msgspec.structs import replace

from deskhand.controls.control import Control
from deskhand.controls.hands import Hands
from deskhand.controls.lesson_view import Interpretation, LessonView
from deskhand.controls.navigation.paged_list import turns_a_page
from deskhand.screen.element import Element
from deskhand.screen.lists.record_lists import texts_like
from deskhand.screen.screen import Screen
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator, TextLocator
from deskhand.task.model.step_parts import recast
from deskhand.task.model.steps import PickNth, Step
from deskhand.task.text.template import ANY_TEXT, Hole, fill

_WORDS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ORDINAL = re.compile(rf"(?<=the )(?:(\d{{1,3}})(?:st|nd|rd|th)|{'|'.join(_WORDS)})\b", re.IGNORECASE)


class Ordinal(Control):
    """This control needs an accessibility tree, as pixels cannot count the entries that are out of view."""

    name, order, steps = "ordinal", 18, (PickNth,)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        last, said = lesson.recent[-1], _ORDINAL.search(lesson.sentence.text)
        if not said or not (click := last.click) or click.target.kind != "text":
            return None
        if click.target.scopes and click.target.scopes[0].key.text != click.target.scopes[0].key.shown:
            return None  # the sentence names the record itself
        entry = TextLocator(click.target.box, str(Hole(ANY_TEXT)), role=click.target.role, traits=click.target.traits)
        entries = _entries(entry, last.scene.screen)
        index = next((n for n, one in enumerate(entries) if one.box.same_place(click.target.box)), None)
        if index is None or len(entries) < 2 or turns_a_page(last, entry):
            return None
        turns = list(itertools.takewhile(lambda one: turns_a_page(one, entry), lesson.recent[-2::-1]))
        skipped = _place_of(said[0]) - 1 - index
        page = len(_entries(entry, turns[-1].scenes[0].screen)) if turns else 0
        if not (skipped > 0 and page and skipped % page == 0 if turns else skipped == 0):
            return None
        lesson.release(last)
        hole = lesson.sentence.slot_for(said[0], "place")
        # The new title and texts depend on the entry, which no request names, so a run cannot expect them.
        effect = replace(click.effect, title="", signs=tuple(sign for sign in click.effect.signs if sign.announced))
        return Interpretation(
            len(turns) + 1, [recast(click, PickNth, target=entry, value=str(hole or said[0]), effect=effect)]
        )

    def operate(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, PickNth)
        said = fill(step.value, hands.values)
        if (index := _place_of(said) - 1) < 0:
            raise Stuck(f'"{said}" is no place in a list. Write it as "3rd" or "third".')

        def entries() -> list[Element]:
            return [entry for screen in hands.screens(step.place) for entry in _entries(step.target, screen)]

        if not hands.until(entries):
            raise Stuck("I could not find the list, or this application does not tell me its entries.")
        hands.settle()
        while index >= (count := len(entries())):
            if not hands.turn_page(step.target, step.place):
                raise Stuck(f"The list has no {said} entry.")
            index -= count
        return hands.do(
            step,
            admits=lambda screen, one: any(one.box == e.box for e in _entries(step.target, screen)[index : index + 1]),
        )


def _entries(target: Locator, screen: Screen) -> list[Element]:
    alike = (text for text in texts_like(target, screen, exactly=True) if text.record or text.control)
    return list({text.record or text.control: text for text in reversed(list(alike))}.values())[::-1]


def _place_of(said: str) -> int:
    number = re.fullmatch(r"(\d{1,3})(?:st|nd|rd|th)?", said := said.strip().lower())
    return int(number[1]) if number else _WORDS.index(said) + 1 if said in _WORDS else 0
