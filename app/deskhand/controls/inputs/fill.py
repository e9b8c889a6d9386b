"""Fills a field, whatever mix of typing and correcting the lesson used."""

import difflib
from dataclasses import dataclass

from msgspec.structs import replace

from deskhand.controls.control import Control
from deskhand.controls.hands import Hands
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage, Scene, WorkedControl
from deskhand.screen.contents.displayed import read_in
from deskhand.screen.contents.echo import content_of, field_typed_in, focused_field, still_holds
from deskhand.screen.element import INPUTS
from deskhand.screen.matching import LONGEST_QUOTE
from deskhand.screen.pixels.ocr import recogniser
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.display.input_events import SELECT_ALL
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import by_a_click
from deskhand.task.model.steps import Click, Clicking, Drag, Fill, Gesture, Keying, Press, Step, Type, Typing
from deskhand.task.text.template import fill
from deskhand_resources import vocabulary

_EDITS = {"backspace", "delete", "left", "right", "home", "end", "shift+home", "shift+end", "ctrl+a", "super+a"}
# This character stands for the text that the field held before, which no edit may touch.
_FOREIGN = "\0"
TRIPLE_CLICK = 3
LEAST_ALIKE = 0.75
FIELD_BORDER = 3  # pixels


@dataclass(frozen=True)
class _Draft:
    """What the lesson has put into a field so far."""

    step: Type
    lead: tuple[Gesture, ...]  # the click into the field, and the keys before the text
    label: str
    text: str
    selection: tuple[int, int] | None  # both ends are equal for a caret; None if the position is not known
    last: int  # the id of the latest gesture in the field
    was_empty: bool

    @property
    def is_whole(self) -> bool:
        return _FOREIGN not in self.text


class TextField(Control):
    """Reduces the work in one field to a click and a text. `with_fills` then makes a `Fill` of those."""

    name, order, steps = "fill", 30, (Fill,)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        scene = lesson.recent[-1].scene
        if not _edits(scene.step):
            return None
        run = _run_before(lesson)
        subject, drafts = _subject(scene, run), [one for one in lesson.unsaved() if isinstance(one.state, _Draft)]
        for earlier in drafts if _may_have_come_back(lesson) else ():
            goes_on = earlier.state.last == scene.step.id - 1
            if goes_on or (subject and earlier.subject and earlier.subject.is_same(subject)):
                return _mended(lesson, earlier, None if goes_on else run[-1] if run else None)
        return _begun(lesson, scene.step, run, subject) if isinstance(scene.step, Type) else None

    def operate(self, step: Step, hands: Hands) -> str:
        """Tab is the quicker way there, but only where it can be seen whether the focus has arrived."""
        assert isinstance(step, Fill)
        if step.tabs and not any(screen.focus for screen in hands.screens(step.place)):
            step = by_a_click(step)
        return super().operate(step, hands)

    def changed(self, step: Step, hands: Hands) -> str:
        """The ledger reads a field whose application tells its text. This reads one that is only drawn."""
        assert isinstance(step, Fill)
        found = hands.sees(step.field, step.place) if step.field.kind == "field" else None
        if not found or found.element.handle or not found.element.is_in_view:
            return ""
        typed, seen = fill(step.text, hands.values), read_in(found.screen, found.element.box.grown(-FIELD_BORDER))
        if not seen or not recogniser.can_read(typed) or still_holds(seen, typed):
            return ""
        # A long text shows only in part, and a letter or two may be misread.
        same = difflib.SequenceMatcher(None, blurred(typed), blurred(seen)).get_matching_blocks()
        is_alike = sum(block.size for block in same) >= LEAST_ALIKE * min(len(blurred(typed)), len(blurred(seen)))
        return "" if is_alike else f'it is now "{seen[:LONGEST_QUOTE]}"'


def _edits(step: Step) -> bool:
    return isinstance(step, Typing) or (isinstance(step, Keying) and step.chord in _EDITS)


def _may_have_come_back(lesson: LessonView) -> bool:
    """Tab and a click on other words lead on to another place, even if a tree that lags still has the old focus."""
    before = lesson.recent[-2].step if len(lesson.recent) > 1 else None
    if isinstance(before, Keying):
        return before.chord != "tab"
    return not (isinstance(before, Clicking) and before.target.kind == "passage")


def _focuses(passage: Passage) -> bool:
    """Return whether the passage put the focus in a field. A drag within a field counts, as it selects the text."""
    step = passage.step
    if isinstance(step, Drag):
        return step.target.kind == "field" and step.target.box == step.to.box
    click = passage.click
    return click is not None and click.target.kind in ("field", "cell") and click.target.role != "dropdown"


def _run_before(lesson: LessonView) -> list[Passage]:
    """Return the click into the field, and the editing keys that were pressed since."""
    run: list[Passage] = []
    for passage in lesson.recent[-2::-1]:
        is_key = isinstance(passage.step, Keying) and _edits(passage.step)
        if passage.state or not (is_key or _focuses(passage)):
            break
        if run and _focuses(run[0]) and not (_focuses(passage) and _box_of(passage).same_place(_box_of(run[0]))):
            break
        run.insert(0, passage)
    return run


def _box_of(passage: Passage) -> Box:
    assert isinstance(passage.step, Clicking | Drag)
    return passage.step.target.box


def _subject(scene: Scene, run: list[Passage]) -> WorkedControl | None:
    if run and isinstance(first := run[0].step, Clicking | Drag):
        # A spreadsheet has one editor for all its cells, so the editor cannot identify a cell.
        field = run[0].scenes[0].element.nearest(INPUTS) if first.target.kind == "field" else None
        return WorkedControl.of(scene.screen, first.target.box, field, first.target)
    if field := field_typed_in(scene.change, scene.typed) or focused_field(scene.screen):
        return WorkedControl.of(scene.screen, field.box, field)
    return WorkedControl.of(scene.screen, Box.around(scene.change.changes)) if scene.change.changes else None


def _begun(lesson: LessonView, step: Type, run: list[Passage], subject: WorkedControl | None) -> Interpretation:
    scene = lesson.recent[-1].scene
    lead = [gesture for passage in run for gesture in passage.gestures]
    field = lead[0].target if lead and isinstance(lead[0], Clicking | Drag) else None
    was_empty = field is not None and field.kind == "field" and not field.was_filled
    selects_all = any(isinstance(key, Keying) and key.chord.endswith("+a") for key in lead)
    is_whole = step.is_alone or was_empty or selects_all
    if field and field.kind == "field" and is_whole:
        # However the lesson cleared the old text, a run selects all, because its old text may be longer.
        # A multi-line field that was empty in the lesson may hold someone's notes, so it is cleared only if the
        # sentence says so.
        has_lines = any(State.MULTILINE in one.states for one in run[0].scenes[0].element.lineage())
        replaces = not was_empty or (has_lines and vocabulary("replacing").match(lesson.sentence.text))
        clears = [] if not replaces else [Press(id=lead[-1].id, place=step.place, chord=SELECT_ALL)]
        lead = [Click(id=lead[0].id, place=lead[0].place, target=field, effect=_effect_of(lead[0])), *clears]
    lead = lead if field else []
    text = scene.typed if is_whole else f"{_FOREIGN}{scene.typed}{_FOREIGN}"
    caret = len(text.removesuffix(_FOREIGN))
    draft = _Draft(
        step, tuple(lead), scene.label, text, (caret, caret), step.id, was_empty or (step.is_alone and not run)
    )
    return Interpretation(1 + len(run) * bool(lead), [*lead, step], subject, draft)


def _effect_of(click: Step) -> Effect:
    """Keep the click's effect only if it opens a window. The keys that follow show whether the field got the focus."""
    return click.effect if click.effect.opens else Effect()


def _mended(lesson: LessonView, earlier: Passage, return_click: Passage | None) -> Interpretation | None:
    last, draft = lesson.recent[-1], earlier.state
    scene, selection = last.scene, draft.selection
    if draft.last != scene.step.id - 1:
        selection = _selection_on_return(draft, scene, return_click)
    text, selection = _after(scene, draft.text, selection)
    seen = _content(scene, earlier.subject) if draft.is_whole and not draft.step.secret else None
    # An input mask moves the caret by itself, and a tree can be a few keys behind. So the sentence decides between the
    # text that was worked out and the text that was seen.
    if seen is not None and (text is None or (lesson.sentence.has(seen) and not lesson.sentence.has(text))):
        text, selection = seen, None
        if not (focused_field(scene.change.after) or scene.keys_follow or lesson.sentence.has(seen)):
            lesson.doubt(f'You mended a field, and I read it as "{seen}". Please check that in the review.')
    if text is None:
        earlier.state = None
        lesson.doubt("I could not follow how you mended that text, so a run will press the same keys.")
        return None
    lesson.release(earlier, last)
    own, said = text.replace(_FOREIGN, ""), lesson.sentence
    is_secret = draft.step.secret or (isinstance(scene.step, Typing) and scene.step.secret)
    template = said.secret(own, draft.label) if is_secret and own else said.typed(own, draft.label) if own else ""
    step = replace(draft.step, text=template, secret=is_secret)
    mended = _Draft(step, draft.lead, draft.label, text, selection, scene.step.id, draft.was_empty)
    if return_click and return_click.click:
        return_click.is_idle = True
    if own:
        return Interpretation(1, [*draft.lead, step], earlier.subject, mended, corrects=earlier)
    lead = draft.lead
    emptied = [] if draft.was_empty or not lead else [Press(id=step.id, place=step.place, chord="backspace")]
    nothing: list[Step] = [*lead, *emptied] or [Press(id=step.id, place=step.place, chord="end")]
    return Interpretation(1, nothing, earlier.subject, mended, corrects=earlier, is_idle=not emptied)


def _selection_on_return(draft: _Draft, scene: Scene, return_click: Passage | None) -> tuple[int, int] | None:
    whole, field = (0, len(draft.text)), focused_field(scene.screen)
    if not draft.is_whole:
        return None
    if field and State.ALL_SELECTED in field.states:
        return whole
    if not return_click or not (click := return_click.click):
        return None
    words = return_click.scene.screen.canvas.words_in(click.target.box.grown(-FIELD_BORDER))
    is_past_the_end = click.count == 1 and all(box.right <= return_click.scene.point[0] for box in words)
    return whole if click.count == TRIPLE_CLICK else (whole[1], whole[1]) if is_past_the_end else None


def _after(scene: Scene, text: str, selection: tuple[int, int] | None) -> tuple[str | None, tuple[int, int] | None]:
    """Return the text and the selection after the gesture. Each is None if it cannot be worked out."""
    step, is_whole = scene.step, _FOREIGN not in text
    chord, times = (step.chord, step.times) if isinstance(step, Keying) else ("", 1)
    ends = {"home": (0, 0), "end": (len(text), len(text)), "ctrl+a": (0, len(text)), "super+a": (0, len(text))}
    if chord in ends:
        return (text, ends[chord]) if is_whole else (None, None)
    if selection is None:
        return (text if is_whole and chord.endswith(("left", "right", "home", "end")) else None), None
    start, end = selection
    further = times - (start != end)  # the first press acts on the selection alone
    if chord.startswith("shift+"):
        return (text, (0, end) if chord == "shift+home" else (start, len(text))) if is_whole else (None, None)
    if chord in ("left", "right"):
        caret = min(max(start - further if chord == "left" else end + further, 0), len(text))
        return (text, (caret, caret)) if is_whole or 0 < caret < len(text) else (None, None)
    start, end = max(start - further * (chord == "backspace"), 0), end + further * (chord == "delete")
    if _FOREIGN in text[start:end]:
        return None, None
    caret = start + len(scene.typed)
    return text[:start] + scene.typed + text[end:], (caret, caret)


def _content(scene: Scene, subject: WorkedControl | None) -> str | None:
    if not (after := scene.after):
        return None
    if field := after.by_handle.get(subject.handle if subject else "") or focused_field(after):
        return content_of(field)
    return read_in(after, subject.box.grown(-FIELD_BORDER)) if subject and subject.described else None
