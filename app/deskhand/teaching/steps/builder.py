"""Turns the moments of a lesson into steps, one by one while the lesson goes on, so that saving is quick."""

import dataclasses
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from msgspec.structs import replace

from deskhand.controls.lesson_view import Scene
from deskhand.screen.contents.displayed import begins_with
from deskhand.screen.contents.echo import focused_field, focused_list, only_broke_a_line
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.pixels.canvas import MARGIN
from deskhand.screen.pixels.change import differs, scrolled_by
from deskhand.screen.pointing.subject import subject_at
from deskhand.screen.screen import Screen
from deskhand.screen.screens import KEPT_SCREENS, Screens
from deskhand.screen.signs.line_marks import mark_brought
from deskhand.screen.signs.messages import LONGEST_MESSAGE, question_around
from deskhand.screen.transition import Transition, transition
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.input_events import SELECT_ALL
from deskhand.task.model.locators import Hiding, Locator, TextLocator, is_one_line, slots_sought
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import gives_an_order, slots_of, understood
from deskhand.task.model.steps import Click, Clicking, Drag, Hover, Place, Press, Read, Scroll, Step, Type, Typing
from deskhand.task.step_risk import plainly_commits
from deskhand.task.text.template import escape, slots_in
from deskhand.task.wording import label_of
from deskhand.teaching.files.file_sources import FileSources
from deskhand.teaching.files.lesson_files import LessonFiles
from deskhand.teaching.locators.describer import Describer
from deskhand.teaching.locators.focused_fields import described_field
from deskhand.teaching.locators.sound_locators import Context, first_sound, place_of
from deskhand.teaching.locators.value_locators import ValueDescriber, value_at
from deskhand.teaching.logs.lesson_logs import LessonLogs
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.sheets.cell_locators import CellDescriber
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.slots.widening import with_bare_names
from deskhand.teaching.sources.lesson_sources import LessonSources
from deskhand.teaching.sources.seen_values import seen_screens
from deskhand.teaching.sources.tested_sources import read_for_the_clause
from deskhand.teaching.sources.typed_sources import with_sources
from deskhand.teaching.steps import effects
from deskhand.teaching.steps.acts import SeenGesture, approach_in, ending_of, is_left_for, reaction_time, was_ahead
from deskhand.teaching.steps.approach import REACTION_SECONDS, Approach
from deskhand.teaching.steps.late_answers import with_late_answers
from deskhand.teaching.steps.recognition import StepRecogniser
from deskhand.teaching.steps.typed_text import EDITING_CHORDS, TypedText, selects_all

_COPYING_CHORDS = {"ctrl+c", "super+c", "ctrl+x", "super+x", "ctrl+insert"}
_AT_THE_CARET = re.compile(r"(?:shift\+)?(?:up|down|left|right|home|end)|backspace|delete|enter|(?:ctrl|super)\+v")
# A popup that is less than this many pixels tall shows a link's address, and is not a menu.
LOWEST_MENU = 60
# A drag over this share of a value's width selects the value.
SWEPT = 0.8


class StepBuilder:
    def __init__(self, sentence: Sentence, on_step: Callable[[Step], None], on_doubt: Callable[[str], None]) -> None:
        self.sentence, self._on_step, self._on_doubt = sentence, on_step, on_doubt
        self.steps: list[Step] = []  # one for each gesture; `meaning` has them as the user meant them
        self._screen_of = Screens(2 * KEPT_SCREENS)
        self.meaning = StepRecogniser(sentence, self._screen_of, self._doubt_the_last)
        self._scene: dict[str, Any] = {}  # what is known so far of the current gesture
        self._clicked_in: Place | None = None
        self._pending: SeenGesture | None = None  # a gesture can be understood only once the next one has come
        self._earlier: Screen | None = None
        self._wheel: SeenGesture | None = None
        self._filled: list[Box] = []  # in screen coordinates
        self._unseen: set[int] = set()  # the steps whose result had not yet shown at the next gesture
        self._glances: list[Frame] = []  # they wait for a step to stand before
        self._last_commits = False
        self._logs = LessonLogs(sentence)
        self.scenes = self._logs.views.scenes
        self.file_sources: FileSources | None = None
        self._doubts: list[tuple[int, str]] = []  # each with its gesture, which may yet turn out to need no step
        self._gesture = Gesture("hover", 0, 0)  # the one that is being understood

    def result(
        self, dropped: Collection[int] = (), notes: Mapping[int, str] | None = None, files: LessonFiles | None = None
    ) -> list[Step]:
        """Return the steps as the user meant them, without the gestures that they took back."""
        steps = with_late_answers(self._logs.fields.marked(self.meaning.steps(dropped, notes)))
        steps = [replace(one, effect=Effect(repaints=True)) if one.id in self._unseen else one for one in steps]
        steps, replaced = self._logs.entries(steps, dropped, files)
        for gesture, doubt in self._doubts:
            if gesture not in replaced:
                self._on_doubt(doubt)
        self._doubts = []
        detours = [[understood(step) for step in detour] for detour in self.meaning.detours]
        first_free_id = max((step.id for step in (*steps, *self.steps)), default=0) + 1
        glances = self._logs.views.glances
        if files:
            glances = [one for one in glances if not files.viewers.is_named(escape(one.screen.window.title))]
            steps, self.file_sources = files.first_round(steps), FileSources(files, self.sentence)
            for number in [number for number, scene in self.scenes.items() if files.viewers.show(scene.step)]:
                del self.scenes[number]
        screens = seen_screens(self.scenes.values(), glances, self._logs.sheets, self.sentence)
        steps = with_bare_names(steps, self.sentence, lambda name: any(one.has_a_cell(name) for one in screens))
        sources = LessonSources(self.sentence, self.scenes, screens, first_free_id, self.file_sources)
        steps = with_sources(steps, self.sentence, sources)
        read_for_the_clause(steps, self.sentence, sources)
        return sources.with_readings(steps, detours)

    def _doubt_the_last(self, doubt: str) -> None:
        self._doubts.append((len(self.steps), doubt))

    def feed(self, moment: Moment, last_commits: bool = False) -> None:
        """Take the next moment. `last_commits` says that the gesture before this moment is known to commit."""
        self._last_commits = last_commits
        self._logs.sheets.add(moment.sheets)
        pending, gesture, views = self._pending, moment.gesture, moment.views
        approach = approach_in(moment, pending, self._screen_of)
        self._pending = SeenGesture(gesture, approach, views[-1], moment.released, moment.glances) if gesture else None
        types_on = gesture and gesture.kind == "type" and self._has_just_clicked()
        if pending and types_on and was_ahead(pending, views[-1], self._screen_of):
            pending = dataclasses.replace(pending, approach=Approach(views[-1], [], views[-1]), last_view=views[-1])
            self._unseen.add(len(self.steps))
        if pending:
            after = approach.settled if gesture else ending_of(pending, views, self.sentence, self._screen_of)
            if after.time < pending.gesture.start:  # the pointer has not left the place since
                after = views[-1]
            # Another window may cover the result by now.
            after = next((one for one in moment.glances if one.active.id == pending.window.id), after)

            known = len(self.steps)
            self._understand(pending, after, reaction_time(pending.gesture, views))
            self._glances += pending.glances
            if len(self.steps) > known:
                for frame in self._glances:
                    self._logs.views.note_glance(self._screen_of(frame, frame.active), self.steps[known])
                self._glances = []
        if not gesture:  # the lesson pauses while the user switches to another application
            self._glances.append(views[-1])

    def _understand(self, act: SeenGesture, after: Frame, seconds: float) -> None:
        gesture, following = act.gesture, self._pending
        screen = self._screen_of(act.approach.resting, act.window)
        change = transition(act.last_view, after, act.window, self._screen_of)
        if gesture.kind == "wheel" and self._only_searches(act, change):
            self._wheel = self._wheel or act
            return
        # A run hovers over a row by itself if the row's button does not show, so that needs no step.
        for frame, point in act.approach.hovers:
            hovered = self._screen_of(frame, frame.window_at(point))
            under, clicked = hovered.at(hovered.local(point)), screen.at(screen.local(gesture.point))
            is_on_row = (row := clicked.record) and row.role != "option" and row.box.holds(screen.local(point))
            only_lit_up = under.is_text and (under.box, under.name) == (clicked.box, clicked.name)
            if not (is_on_row or only_lit_up or self._came_of_typing(under)):
                self._hover(hovered, point)
        self._gesture = gesture
        keys_follow = following is not None and not following.gesture.points
        self._scene = {"change": change, "point": screen.local(gesture.point), "keys_follow": keys_follow}
        if gesture.kind == "read":
            self._read(screen, gesture.point)
        elif gesture.kind == "hover":
            self._hover(screen, gesture.point)
        elif gesture.kind == "type" and (choice := focused_list(screen)) and not self._has_just_clicked():
            self._type_into_list(gesture, change, screen, choice)
        elif gesture.kind == "type":
            self._type(gesture, screen, change, seconds)
        else:
            effect = effects.effect_of(change, self.sentence, self._popup_matters(), seconds)
            if gesture.kind == "press":
                self._press(gesture, screen, change, effect)
            else:
                self._point(act, screen, change, effect, following)
        self._earlier, self._wheel = screen, None

    def _came_of_typing(self, under_pointer: Element) -> bool:
        """Return whether typing, not hovering, caused the change.

        Suggestions can come late, while the pointer is leaving the field.
        """
        may_open_a_menu = under_pointer.is_text or under_pointer.control or under_pointer.role == "image"
        has_typed = bool(self.steps) and isinstance(self.steps[-1], Typing)
        return has_typed and bool(under_pointer.nearest(INPUTS) or not may_open_a_menu)

    def _only_searches(self, act: SeenGesture, change: Transition) -> bool:
        """Return whether the wheel only scrolled, which a run does by itself as far as it must.

        The wheel is a step only where it zooms or sets a value.
        """
        zooms, canvas = bool(set(act.gesture.modifiers) - {"shift"}), change.after.canvas
        small = bool(change.changes) and is_one_line(Box.around(change.changes), canvas.text_height)
        sets_a_value = small and not scrolled_by(change.before.canvas, canvas)
        return not zooms and not sets_a_value and bool(self._pending or self.steps)

    def _popup_matters(self) -> bool:
        """Return whether the next gesture uses the popup.

        Browsers also pop up suggestions and link addresses, which may not come again.
        """
        following = self._pending
        return bool(following and (following.window.kind == "popup" or following.gesture.text in ("down", "up")))

    def _context(
        self, screen: Screen, change: Transition | None = None, following: SeenGesture | None = None
    ) -> Context:
        next_gesture = following.gesture if following and not is_left_for(screen.window, following) else None
        edits = bool(next_gesture and (next_gesture.kind == "type" or next_gesture.text in EDITING_CHORDS))
        stays = bool(change and change.after.window.id == screen.window.id)
        lists = following and following.window.kind == "popup" and screen.window.kind != "popup"
        previous = self.steps[-1] if self.steps else None
        is_list = isinstance(previous, Clicking) and previous.target.role == "dropdown"
        return Context(
            self.sentence,
            earlier=self._earlier,
            unscrolled=self._screen_of(self._wheel.last_view, self._wheel.window) if self._wheel else None,
            after=change.after if change and stays else None,
            listing=self._screen_of(following.approach.resting, following.window) if following and lists else None,
            types_next=edits and stays,
            uses_caret=bool(next_gesture and stays and _uses_the_caret(next_gesture)),
            filled=[screen.canvas.from_screen(box) for box in self._filled],
            list_label=label_of(previous.target) if is_list and isinstance(previous, Clicking) else "",
        )

    def _describe(self, screen: Screen, point: Point, context: Context) -> Locator:
        describer = Describer(screen, screen.local(point), context)
        return self._kept(screen, *first_sound(describer.locators(), describer.screen, context))

    def _kept(self, screen: Screen, target: Locator, sound: bool) -> Locator:
        if not sound:
            number = len(self.steps) + 1
            self._doubts.append(
                (number, f"Step {number}: I cannot tell this place from others, so a run may stop here.")
            )
        if self._wheel and self._wheel.window.id == screen.window.id:
            return replace(target, hiding=Hiding(wheel=screen.local(self._wheel.gesture.point)))
        return target

    def _hover(self, screen: Screen, point: Point) -> None:
        self._scene = {"change": Transition(screen, screen, [], False), "point": screen.local(point)}
        self._add(Hover, screen, Effect(), target=self._describe(screen, point, self._context(screen)))

    def _value(self, screen: Screen, point: Point, whole: bool) -> tuple[ValueDescriber, Locator] | None:
        if not (found := value_at(screen, screen.local(point))):
            return None
        describer = ValueDescriber(*found, screen.local(point), context := self._context(screen))
        return describer, self._kept(screen, *first_sound(describer.locators(whole), describer.screen, context))

    def _read(self, screen: Screen, point: Point) -> None:
        if not self.sentence.quantifier and (landing := self._logs.sheets.pointed_at(screen.window.id, self._gesture)):
            cell = CellDescriber(landing, Box.at(screen.local(point)).grown(MARGIN), self.sentence)
            in_sheet, value = cell.locator(()), landing.glimpse.text(landing.cell) or ""
            name = self.sentence.add_reading(cell.heading, value)
            self._add(Read, screen, Effect(), target=in_sheet, name=name)
            return
        if not (found := self._value(screen, point, whole=False)):
            self._on_doubt("There was no text under the pointer when you tapped Ctrl twice, so nothing is read there.")
            return
        describer, target = found
        if (
            (earlier := self._earlier)
            and self.steps
            and earlier.window == screen.window
            and not isinstance(self.steps[-1], Read)
        ):
            has_changed = differs(earlier.canvas, screen.canvas, target.box.clipped(screen.box))
            target = replace(target, traits=replace(target.traits, fresh=target.traits.fresh or has_changed))
        hole = describer.hole(target)
        name = self.sentence.add_reading(describer.name_hint(target), describer.value(target))
        self._add(Read, screen, Effect(), target=target, name=name, hole=hole)

    def _type(self, gesture: Gesture, screen: Screen, change: Transition, seconds: float) -> None:
        typing = TypedText(gesture, screen, change, self.steps, self.sentence)
        effect = Effect(repaints=bool(change.changes), seconds=round(seconds, 2))
        if change.closed or any(window.kind != "popup" or self._popup_matters() for window in change.opened):
            effect = effects.effect_of(change, self.sentence, self._popup_matters(), seconds)
        details = typing.details(self._is_hurried())
        self._filled += typing.boxes
        self._logs.fields.note_typing(len(self.steps) + 1, screen, gesture.text, typing.field, details["into"])
        self._scene |= {"typed": gesture.text, "label": typing.label}
        self._add(Type, screen, effect, **details)

    def _has_just_clicked(self) -> bool:
        """A click on a list opens it, and its tree may not show that yet."""
        return bool(self.steps) and isinstance(self.steps[-1], Clicking)

    def _type_into_list(self, gesture: Gesture, change: Transition, screen: Screen, choice: Element) -> None:
        """People type only the first letters. They mean the words of their sentence that the list then shows."""
        into, sentence = described_field(screen, choice, self.sentence), self.sentence
        said = sorted((sentence[span] for span in sentence.runs if sentence.may_be_chosen(span)), key=len, reverse=True)
        longer = (one for one in said if one.casefold().startswith(gesture.text.casefold()) and one[-1].isalnum())
        text = next((one for one in longer if begins_with(change.after, choice, one)), gesture.text)
        label = label_of(into)
        self._scene |= {"typed": text, "label": label}
        self._add(Type, screen, Effect(), text=sentence.typed(text, label), into=into if label else None)

    def _is_hurried(self) -> bool:
        """Return whether the next gesture came before the screen could show what this one did."""
        return self._pending is not None and self._pending.gesture.start - self._gesture.end < REACTION_SECONDS

    def _is_between_fields(self) -> bool:
        following = self._pending
        return following is not None and bool(focused_field(self._screen_of(following.last_view, following.window)))

    def _press(self, gesture: Gesture, screen: Screen, change: Transition, effect: Effect) -> None:
        if (
            gesture.text in ("backspace", "delete")
            and self._filled
            and gesture.count > 1
            and not selects_all(self.steps)
        ):
            field = screen.canvas.from_screen(self._filled[-1]).grown(-MARGIN)
            held = [any(i.box.w > i.box.h / 2 for i in s.canvas.inside(field)) for s in (change.before, change.after)]
            if held == [True, False] and effect.new_items <= 2:  # the old text will have another length next time
                self._add(Press, screen, Effect(), chord=SELECT_ALL)
                self._add(Press, screen, Effect(), chord="backspace")
                return
        if gesture.text in (EDITING_CHORDS | _COPYING_CHORDS) - {"delete"}:  # what these show depends on the old text
            effect = Effect(repaints=effect.repaints and gesture.text.endswith("+v"))
        only_tabs = gesture.text in ("tab", "shift+tab") and not (effect.opens or effect.closes)
        if only_tabs and (self._is_hurried() or self._is_between_fields()):
            effect = Effect()  # what came with it is the end of the last text, or the start of the next
        if gesture.text == "enter" and only_broke_a_line(change):
            effect = Effect()  # whatever moved with it was pushed down by the text
        last = self.steps[-1] if self.steps else None
        if isinstance(last, Click) and isinstance(last.target, TextLocator) and gives_an_order(gesture.text):
            effect = replace(effect, mark=mark_brought(change, last.target) if last.place.kind != "popup" else None)
        self._add(Press, screen, effect, chord=gesture.text, times=gesture.count)

    def _point(
        self, act: SeenGesture, screen: Screen, change: Transition, effect: Effect, following: SeenGesture | None
    ) -> None:
        gesture, context = act.gesture, self._context(screen, change, following)
        held = {"button": gesture.button, "modifiers": gesture.modifiers}
        copies = bool(following and following.gesture.text in _COPYING_CHORDS)
        if gesture.kind == "drag":
            self._drag(act, screen, effect, copies, held, context)
            return
        target = self._describe(screen, gesture.point, context)
        if gesture.kind == "wheel":
            self._add(Scroll, screen, effect, target=target, notches=gesture.to, modifiers=gesture.modifiers)
            return
        is_fixed_text = target.kind == "text" and not slots_in(target.text)
        if copies and gesture.count > 1 and is_fixed_text and (value := self._value(screen, gesture.point, True)):
            target, effect = value[1], Effect()
        stays = not (effect.opens or effect.closes)
        if target.kind in ("field", "area", "cell", "spot", "passage") and stays and context.types_next:
            # In a run the focus, or a spreadsheet's cursor, may be there already, so the click may change little.
            effect = Effect(repaints=effect.repaints and target.kind in ("cell", "spot"))
        if target.role == "checkbox" and stays and following and following.gesture.points:
            effect = Effect(repaints=True)  # the tick is the effect; a count of ticks may be scrolled out of view
        if target.kind in ("text", "icon"):
            cue = None if slots_sought(target) else effects.cue_of(screen, target.box, change)
            effect = replace(effect, cue=cue, removes=effects.removes(target.box, change))
        if target.kind == "field":
            self._filled.append(screen.to_screen(target.box))
        question = _question(screen, target) if effect.closes or effect.removes else ""
        self._add(Click, screen, effect, target=target, count=gesture.count, answers=question, **held)

    def _drag(
        self, act: SeenGesture, screen: Screen, effect: Effect, copies: bool, held: dict[str, Any], context: Context
    ) -> None:
        gesture, resting = act.gesture, act.approach.resting
        stroke = Box.around(Box.at(screen.local(point)) for point in (gesture.point, gesture.to))
        swept = value_at(screen, stroke.centre) if copies else None
        if swept and stroke.h < swept[1].box.h and stroke.w > SWEPT * swept[1].box.w:
            if value := self._value(screen, screen.to_screen(stroke).centre, whole=True):
                start, end = (replace(value[1], at=(side, 0.5), shift=(2 * side - 1, 0)) for side in (0, 1))
                self._add(Drag, screen, Effect(), target=start, to=end, to_place=place_of(screen), **held)
                return
        selects = context.uses_caret and stroke.h < screen.canvas.text_height  # some words, to type over them
        source = self._describe(screen, gesture.point, context if selects else self._context(screen))
        landing = (act.released or resting).window_at(gesture.to)
        if act.released and landing.kind == "popup" and not resting.window(landing.id) and landing.box.h > LOWEST_MENU:
            # Pressing on a menu and releasing on one of its entries is stored as two clicks.
            menu = self._screen_of(act.released, landing)
            self._add(Click, screen, Effect(opens="popup"), target=source, **held)
            self._scene["point"] = menu.local(gesture.to)
            self._add(Click, menu, effect, target=self._describe(menu, gesture.to, Context(self.sentence)))
            return
        there = self._screen_of(dataclasses.replace(resting, pointed=""), resting.window_at(gesture.to))
        to = _exactly(
            self._describe(there, gesture.to, context if selects else self._context(there)), there, gesture.to
        )
        source = _exactly(source, screen, gesture.point)
        self._add(Drag, screen, effect, target=source, to=to, to_place=place_of(there), **held)

    def _add(self, kind: Callable[..., Step], screen: Screen, effect: Effect, **details: Any) -> None:
        place = place_of(screen, focused_field(screen) if kind is Type else None)
        if kind is Click and screen.site_of():
            self._clicked_in = place_of(screen, screen.at(details["target"].box.centre))
        elif kind is Type and not place.site and (clicked := self._clicked_in) and clicked.title == place.title:
            # Typing that follows its click at once has no tree, and a secret must still know its site.
            place = replace(place, site=clicked.site)
        step = kind(id=len(self.steps) + 1, place=place, effect=effect, **details)
        commits = plainly_commits(step) or (self._last_commits and kind is not Hover)
        self.steps.append(step := replace(step, commits=commits))
        self.sentence.keep_only(slots_of(step) | self.meaning.slots)
        self._on_step(step)
        self.meaning.add(scene := Scene(step, screen, **self._scene))
        self._logs.note(scene, self._gesture)
        while self.sentence.doubts:
            self._on_doubt(self.sentence.doubts.pop())


def _uses_the_caret(gesture: Gesture) -> bool:
    return gesture.kind == "type" or bool(_AT_THE_CARET.fullmatch(gesture.text))


def _question(screen: Screen, button: Locator) -> str:
    """Return the question in the button's dialog as plain text. It becomes a template once all slots are known."""
    asked = question_around(screen, subject_at(screen, button.box.centre)[1])
    return asked if len(asked) <= LONGEST_MESSAGE else ""


def _exactly(target: Locator, screen: Screen, point: Point) -> Locator:
    """Keep the pointer's vertical offset, because in a drag it matters which half of a row the pointer was in."""
    offset = round(screen.local(point)[1] - target.box.cy)
    is_on_its_row = target.kind in ("text", "icon") and abs(offset) < 2 * target.box.h
    return replace(target, shift=(0, offset)) if is_on_its_row else target
