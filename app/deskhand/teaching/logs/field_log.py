"""Follows the texts that a lesson typed: which field came to hold each, and whether it stayed there until a press."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from deskhand.screen.contents.echo import content_of, is_formatted, still_holds
from deskhand.screen.element import Element
from deskhand.screen.screen import Screen
from deskhand.task import step_risk, tree
from deskhand.task.model.locators import FieldLocator
from deskhand.task.model.steps import Step, Type
from deskhand.task.text.template import fill, holes_in
from deskhand.task.wording import label_of
from deskhand.teaching.locators.focused_fields import described_field, is_the_only_match
from deskhand.teaching.slots.sentence import Sentence


@dataclass
class _Typed:
    window: int
    text: str
    earlier: dict[str, str]  # what each field was last seen to hold before, by its handle
    handle: str = ""
    found: FieldLocator | None = None  # the field, if only a later screen showed which one it was
    is_open: bool = True  # no press has acted on it yet


class FieldLog:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._typed: dict[int, _Typed] = {}  # by the id of each step that types
        self._contents: dict[int, dict[str, str]] = {}  # what the fields held before each step
        self._last: dict[str, str] = {}
        self.unique: set[int] = set()  # the steps whose field no other one can be taken for

    def note_typing(
        self, step: int, screen: Screen, text: str, field: Element | None, into: FieldLocator | None
    ) -> None:
        typed = _Typed(screen.window.id, text, self._last | _contents_on(screen), field.handle if field else "")
        self._typed[step] = typed
        typed.is_open = into is None
        if into and (into.name or into.text) and is_the_only_match(into, screen, self._sentence):
            self.unique.add(step)

    def note_gesture(self, step: Step, screen: Screen, after: Screen) -> None:
        self._contents[step.id] = _contents_on(screen)
        self._last |= self._contents[step.id]
        acts = step_risk.acts_on_entries(step)
        for number, typed in self._typed.items():
            # What shows after a press may be another form, which has the same text for another reason.
            for shown in (screen, after)[number == step.id : 1 if acts else 2]:
                if typed.is_open and shown.window.id == typed.window:
                    self._look_for_its_field(number, typed, shown)
            typed.is_open &= not acts

    def _look_for_its_field(self, step: int, typed: _Typed, screen: Screen) -> None:
        """Quick typing leaves no time to see the focus. The field is then the one that has come to hold the text."""
        holders = [
            handle
            for handle, content in _contents_on(screen).items()
            if content.strip() and is_formatted(content, typed.text) and typed.earlier.get(handle) != content
        ]
        if len(holders) != 1 or sum(one.text == typed.text for one in self._typed.values()) > 1:
            return
        field = described_field(screen, screen.by_handle[holders[0]], self._sentence)
        typed.handle, typed.is_open = holders[0], False
        if (field.name or field.text) and is_the_only_match(field, screen, self._sentence):
            typed.found = replace(field, was_filled=typed.earlier.get(typed.handle) != "")
            self.unique.add(step)

    def pasted_by(self, step: int) -> str:
        """Return what the one field that this step changed has held since, or ""."""
        before, after = self._contents.get(step, {}), self._contents.get(step + 1, self._last)
        changed = [text.strip() for handle, text in after.items() if before.get(handle, text) != text]
        return changed[0] if len(changed) == 1 else ""

    def marked(self, steps: Sequence[Step]) -> list[Step]:
        """Return the steps with what later screens showed of each text, and with slots named after their fields."""
        found, names = list(steps), dict[str, str]()
        for index, step in enumerate(steps):
            if not isinstance(step, Type):
                continue
            step = replace(step, stays=self._stays(step, steps[index + 1 :]))
            if (typed := self._typed.get(step.id)) and typed.found and not step.secret:
                step = replace(step, into=typed.found, echo="alone", mode="fill")
                holes = holes_in(step.text)
                if holes and str(holes[0]) == step.text and holes[0].name not in names:
                    names[holes[0].name] = self._sentence.rename(holes[0].name, label_of(typed.found))
            found[index] = step
        return list(tree.renamed(tuple(found), names)) if names else found

    def _stays(self, step: Type, later: Sequence[Step]) -> bool:
        """An application may rewrite a field when it is left, as in turning a code into a name. That is no fault."""
        press = next((one.id for one in later if step_risk.acts_on_entries(one)), 0)
        content = self._contents.get(press, {}).get(self._typed[step.id].handle) if step.id in self._typed else None
        if content is None:
            return step.echo != "reworded"
        # A tree that lags behind the keys has only the start of the text. One that had all of it does not lag.
        typed = fill(step.text, self._sentence.values)
        return still_holds(content, typed) or (typed.startswith(content) and not step.echoes)


def _contents_on(screen: Screen) -> dict[str, str]:
    fields = (one for one in screen.told if one.role == "field" and one.handle)
    return {field.handle: content for field in fields if (content := content_of(field)) is not None}
