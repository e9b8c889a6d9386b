"""Puts a value into a passage of a text document, such as a placeholder in a letter."""

from collections.abc import Iterator
from typing import NamedTuple

from deskhand.controls.control import Control
from deskhand.controls.hands import ANSWER_SECONDS, Hands, Spot
from deskhand.locate.passages import Extent, extents_in, writables_on
from deskhand.screen.element import Element
from deskhand.screen.matching import LONGEST_QUOTE, is_same
from deskhand.task.display.accessible import State
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator, slots_sought
from deskhand.task.model.steps import FillPassage, Step
from deskhand.task.text.template import fill
from deskhand.task.wording import describe_target

MOST_SCREENFULS, MOST_MOVES = 60, 40


class _Sighted(NamedTuple):
    holder: Element
    extent: Extent


class _Caret(NamedTuple):
    holder: str  # its handle
    selection: tuple[int, int]


class TextPassage(Control):
    """`teaching.texts` learns these steps from the whole lesson, so this control recognises nothing."""

    name, order, steps = "passage", 71, (FillPassage,)

    def operate(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, FillPassage)
        text, passage = fill(step.text, hands.values), step.passage
        if not text.isprintable():
            raise Stuck("I cannot type a line break or a tab into the middle of a text. Give the value in one line.")
        document = _OpenText(step, passage, hands)
        holder, extent = document.find()
        before = holder.value or ""
        old, wanted = before[extent.start : extent.end], before[: extent.start] + text + before[extent.end :]
        if old == text:
            return "it was so already"
        if not passage.shown and old.strip():
            raise Stuck(f'That place was empty in the lesson, and now holds "{old[:LONGEST_QUOTE]}". I typed nothing.')
        document.select(holder, extent)
        hands.begin_input(step.place)
        if text:
            hands.write(text, step.place)
        else:
            hands.press("backspace", step.place)
        if not hands.until(lambda: is_same(document.text_of(holder) or "", wanted, True)):
            raise Stuck("I typed it, but the text is not as it should be. Please check.")
        return f'the text now has "{text[:LONGEST_QUOTE]}"'


class _OpenText:
    """The text in a step's window, of which a word processor tells only the paragraphs that are in view."""

    def __init__(self, step: Step, passage: Locator, hands: Hands) -> None:
        self._place, self._passage, self._hands = step.place, passage, hands

    def _holders(self) -> list[Element]:
        return [one for screen in self._hands.screens(self._place) for one in writables_on(screen)]

    def _now(self, holder: Element) -> Element | None:
        return next((one for one in self._holders() if one.handle == holder.handle), None)

    def text_of(self, holder: Element) -> str | None:
        return now.value if (now := self._now(holder)) else None

    def _in_view(self) -> list[_Sighted]:
        holders = self._holders()
        extents = extents_in([one.value or "" for one in holders], self._passage, self._hands.values)
        return [_Sighted(holders[extent.holder], extent) for extent in extents]

    def find(self) -> _Sighted:
        hands, name = self._hands, describe_target(self._passage, self._hands.values)
        if not hands.until(self._holders):
            raise Stuck("The application does not tell me its text. `deskhand doctor` says how to allow that.")
        hands.settle()
        found, holders = self._in_view(), self._holders()
        is_whole = all(one.role == "field" for one in holders)
        if not is_whole and len(found) < 2 and (not found or slots_sought(self._passage)):
            found = self._in_the_whole_document()
        if not found:
            raise Stuck(f"I could not find {name} in the document.")
        if len(found) > 1 or not found[0].extent.is_sure:
            raise Stuck(f"I found {name} in more than one place, and will not guess which one you mean.")
        return found[0]

    def _in_the_whole_document(self) -> list[_Sighted]:
        """Views overlap, so a line counts once. If there is just one, it is left in view."""
        self._click(next((one for one in self._holders() if one.is_in_view), self._holders()[0]))
        lines: dict[str, list[_Sighted]] = {}
        for view in self._views():
            lines |= {one.extent.line: [same for same in view if same.extent.line == one.extent.line] for one in view}
        found = [one for some in lines.values() for one in some]
        return next(filter(None, self._views()), []) if len(found) == 1 else found

    def _views(self) -> Iterator[list[_Sighted]]:
        hands, last = self._hands, None
        hands.press("ctrl+home", self._place)
        for _ in range(MOST_SCREENFULS):
            hands.settle()
            if (texts := [(one.value, one.box, State.FOCUSED in one.states) for one in self._holders()]) == last:
                return
            yield self._in_view()
            last = texts
            hands.press("pagedown", self._place)
        raise Stuck(f"The document is longer than {MOST_SCREENFULS} screens, so I cannot look through all of it.")

    def _click(self, holder: Element) -> None:
        def spot() -> Spot | None:
            for screen in self._hands.screens(self._place):
                if there := screen.by_handle.get(holder.handle):
                    return Spot(screen, there)
            return None

        self._hands.click(spot, "the text")

    def select(self, holder: Element, extent: Extent) -> None:
        """A click puts the caret somewhere near, and the application tells how far each key then takes it."""
        hands, text = self._hands, holder.value or ""
        self._click(holder)
        hands.settle()
        for _ in range(MOST_MOVES):
            caret = hands.until(self._caret, ANSWER_SECONDS)
            handles = [one.handle for one in self._holders()]
            if not caret or holder.handle not in handles or self.text_of(holder) != text:
                break
            if caret == (holder.handle, (extent.start, extent.end)):
                return
            if caret.holder == holder.handle:
                chord, times = _keys_towards(extent, caret.selection, text)
            else:  # LibreOffice tells the places of its paragraphs a line or two too high
                chord, times = "down" if handles.index(holder.handle) > handles.index(caret.holder) else "up", 1
            hands.press(chord, self._place, times)
            self._until_it_rests(caret)
        raise Stuck("I could not get the caret to that place, so I typed nothing.")

    def _until_it_rests(self, caret: _Caret) -> None:
        """Keys that are still on their way must not move the caret after it was last seen."""
        self._hands.until(lambda: self._caret() != caret, ANSWER_SECONDS)
        self._hands.settle()

    def _caret(self) -> _Caret | None:
        focused = next((one for one in self._holders() if State.FOCUSED in one.states), None)
        selection = self._hands.selection(focused) if focused else None
        return _Caret(focused.handle, selection) if focused and selection else None


def _keys_towards(extent: Extent, selection: tuple[int, int], text: str) -> tuple[str, int]:
    start, end = selection
    if start == extent.start and end < extent.end:
        return "shift+right", extent.end - end
    if start != end:
        return "left", 1  # this ends the selection
    if lines := text.count("\n", 0, extent.start) - text.count("\n", 0, start):
        return "down" if lines > 0 else "up", abs(lines)
    return "right" if extent.start > start else "left", abs(extent.start - start)
