"""Chooses a suggestion from a list that typing brings up or narrows down."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.controls.hands import Hands
from deskhand.controls.inputs import choice
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage, Scene
from deskhand.locate.outcome import Ambiguous, Found
from deskhand.locate.resolve import Admits
from deskhand.screen.contents.displayed import read_in
from deskhand.screen.contents.echo import content_of, focused_field
from deskhand.screen.element import Element
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Box
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import recast
from deskhand.task.model.steps import Choose, ChooseAny, Click, Clicking, Keying, Step, Type, Typing
from deskhand.task.text.template import ANY_TEXT, Hole, holes_in
from deskhand.task.wording import label_of, words_on
from deskhand_resources import vocabulary

FIELD_BORDER = 3  # pixels


class Suggestion(choice.Choice):
    name, order = "suggestion", 35

    def does(self, step: Step) -> bool:
        return type(step) is Choose and any(isinstance(gesture, Type) for gesture in step.opening)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        *earlier, last = lesson.recent
        by_keys = _is_key(last, "enter") and bool(earlier) and _is_key(earlier[-1], "down", "up")
        by_keys |= _is_key(last, "enter", "tab") and _was_typed_into_an_open_list(earlier)
        while by_keys and earlier and _is_key(earlier[-1], "down", "up"):
            earlier.pop()
        if not earlier or not isinstance(typed := earlier[-1].step, Type) or typed.secret:
            return None
        passages = earlier[-2:] if len(earlier) > 1 and _opens_search(earlier[-2], earlier[-1]) else earlier[-1:]
        opening, typing = passages[0].scenes[0], earlier[-1]
        if not (box := _box_of(passages[0])):
            return None
        scene = _as_click(lesson, last.scene, box) if by_keys else last.scene if choice.option_clicked(last) else None
        if not scene or not isinstance(click := scene.step, Click) or not choice.has_come(scene, opening):
            return None
        is_shown = choice.shows_choice(scene, opening, box, words_on(click))
        is_gone = click.effect.removes or click.effect.closes
        is_row = scene.element.region is not None and scene.element.region.role == "table"
        if not ((choice.is_option(scene) and (is_shown or is_gone)) or (is_shown and is_gone and not is_row)):
            return None
        text = typing.state.text.strip("\0") if typing.state else typing.scene.typed
        lead = [gesture for passage in passages for gesture in passage.gestures]
        if len(passages) > 1 and isinstance(lead[0], Click):
            lead[0] = choice.by_its_label(lesson, lead[0], opening)
        field = lead[0].target if isinstance(lead[0], Clicking) else None
        label = (label_of(field) if field else "") or typing.scene.label
        lesson.release(typing, last)
        click = choice.with_slot_named(lesson, click, scene, label)
        template, click = _typed_for(lesson, text, click, label)
        lead[-1] = replace(typed, text=template)
        kind = ChooseAny if _is_any(lesson, click) else Choose
        step = recast(click, kind, opening=tuple(lead), shows=field if is_shown else None)
        return choice.chosen(lesson, len(lesson.recent) - len(earlier) + len(passages), step, opening, box)


class AnySuggestion(choice.Choice):
    """Takes the first suggestion that fits. That is not a guess, because the sentence asks for any that fits."""

    name, order, steps = "any suggestion", 36, (ChooseAny,)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        return None  # `Suggestion.recognise` recognises this kind too

    def _pick(self, step: Choose, hands: Hands, admits: Admits, option: Found | None) -> str:
        hands.until(lambda: isinstance(hands.glance(step.target, step.place), Found | Ambiguous))
        hands.settle()
        several = hands.glance(step.target, step.place)
        fitting = (
            [one for one in several.elements if admits(several.screen, one)] if isinstance(several, Ambiguous) else []
        )
        first = min(fitting, key=lambda one: one.box.y).name if fitting else None

        def is_first(screen: Screen, element: Element) -> bool:
            return admits(screen, element) and first in (None, element.name)

        return hands.do(step, checked=True, admits=is_first)


def _is_key(passage: Passage, *chords: str) -> bool:
    return isinstance(passage.step, Keying) and passage.step.chord in chords


def _was_typed_into_an_open_list(passages: Sequence[Passage]) -> bool:
    """There, typing moves the highlight as the arrow keys do."""
    if len(passages) < 2 or not isinstance(passages[-1].step, Typing) or not (opener := passages[-2].click):
        return False
    return opener.target.role == "dropdown" and not focused_field(passages[-1].scene.change.after)


def _opens_search(opener: Passage, typing: Passage) -> bool:
    """Return whether the text went into the search field of a list that this click opened."""
    click, first = opener.last_input, typing.first_input
    if (
        not isinstance(click, Clicking)
        or opener.state
        or click.effect.title
        or click.effect.opens in ("dialog", "main")
    ):
        return False
    is_list = click.target.role == "dropdown" or (click.target.kind == "text" and not click.effect.lost_items)
    return is_list and (not isinstance(first, Clicking) or first.target.traits.fresh)


def _box_of(passage: Passage) -> Box | None:
    scene = passage.scenes[0]
    if isinstance(scene.step, Clicking):
        return (
            scene.step.target.box if scene.step.target.kind == "field" else (scene.element.control or scene.element).box
        )
    return passage.subject.box if passage.subject else None


def _as_click(lesson: LessonView, enter: Scene, box: Box) -> Scene | None:
    """Turn a choice made with the arrow keys and Enter into a click, as the option's position will differ next time."""
    if not (after := enter.after):
        return None
    field = focused_field(after)
    words = (content_of(field) if field else read_in(after, box.grown(-FIELD_BORDER))) or ""
    words = words if field else re.sub(r" [^\w\s]$| [vV]$", "", words)  # the list's arrow may be read as a letter
    for screen in lesson.screens_of(enter.screen.frame, enter.step.place) if words.strip() else ():
        is_own = screen.window.id == enter.screen.window.id
        options = [one for one in screen.find_text(words, screen.root, True) if not (is_own and one.box.overlaps(box))]
        if len(options) == 1:
            click = lesson.click_at(screen, point := options[0].box.centre)
            effect = Effect(repaints=True, removes=True) if is_own else Effect(closes=True)
            return Scene(replace(click, id=enter.step.id, effect=effect), screen, enter.change, point)
    return None


def _typed_for(lesson: LessonView, text: str, click: Click, label: str) -> tuple[str, Click]:
    """Return the template to type, and the click that goes with it.

    A few typed letters of a value stand for the whole value, and a value may be only the start of an entry.
    """
    said, words = lesson.sentence, words_on(click)
    for hole in holes_in(click.target.text):
        if text.strip().casefold() in hole.filled(said.values).casefold():
            return str(hole), click
    template = said.typed(text, label)
    if (
        click.target.kind != "text"
        or holes_in(click.target.text)
        or not holes_in(template)
        or not words.casefold().startswith(text.casefold())
    ):
        return template, click
    endings = (one for one in re.findall(r'["“]([^"”]+)["”]', said.text) if words[len(text) :].endswith(one))
    ending = next((str(said.slot_for(one, "ending") or "") for one in endings), "")
    target = replace(click.target, text=f"{template}{Hole(ANY_TEXT)}{ending}", picture=None, scopes=(), among=None)
    return template, replace(click, target=target, effect=replace(click.effect, signs=()))


def _is_any(lesson: LessonView, click: Clicking) -> bool:
    return str(Hole(ANY_TEXT)) in click.target.text and bool(vocabulary("any_that_fits").search(lesson.sentence.text))
