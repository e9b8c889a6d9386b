"""Notes each value that a run has entered and where, so that all can be read again before they are saved."""

from dataclasses import dataclass

from deskhand.controls.control import Control
from deskhand.controls.hands import Hands
from deskhand.screen.contents.echo import content_of, focused_field, still_holds
from deskhand.screen.element import Element
from deskhand.screen.matching import LONGEST_QUOTE, tidy
from deskhand.task.model.step_parts import finds_its_own_place
from deskhand.task.model.steps import Step, Typing
from deskhand.task.text.template import fill
from deskhand.task.wording import describe_entry


@dataclass(frozen=True)
class LedgerEntry:
    step: Step
    index: int  # in the plan
    control: Control
    field: str = ""  # the handle of the field that took the text, if the application tells it


class Ledger:
    def __init__(self, hands: Hands) -> None:
        self._hands = hands
        self.entries: list[LedgerEntry] = []

    def note(self, step: Step, index: int, control: Control) -> None:
        """Call this when the step has just been seen to work."""
        if isinstance(step, Typing) and step.secret:
            return
        fills_a_field = isinstance(step, Typing) and not finds_its_own_place(step)
        fields = (focused_field(screen) for screen in self._hands.screens(step.place) if fills_a_field)
        # A date's parts are fields of their own, and the one that has the focus in the end never held the whole text.
        handle = next((field.handle for field in fields if field and self._has_its_text(field, step)), "")
        later = [one for one in self.entries if one.index != index and not (handle and one.field == handle)]
        self.entries = [*later, LedgerEntry(step, index, control, handle)]

    def _has_its_text(self, field: Element, step: Step) -> bool:
        return isinstance(step, Typing) and still_holds(content_of(field) or "", fill(step.text, self._hands.values))

    def close(self) -> None:
        self.entries = []

    def summary(self) -> str:
        """Such as 'Amount "60.00", Payee "City Parking"'."""
        return ", ".join(filter(None, (describe_entry(one.step, self._hands.values) for one in self.entries)))

    def changed(self) -> dict[LedgerEntry, str]:
        """Return what is wrong with each entry that no longer holds. One that cannot be read is taken to hold."""
        return {entry: fault for entry in self.entries if (fault := self._fault_of(entry))}

    def _fault_of(self, entry: LedgerEntry) -> str:
        step = entry.step
        if not isinstance(step, Typing):
            return entry.control.changed(step, self._hands)
        if step.stays and step.echoes and not entry.field:
            return entry.control.changed(step, self._hands)
        for screen in self._hands.screens(step.place) if step.stays and entry.field else ():
            content = content_of(field) if (field := screen.by_handle.get(entry.field)) else None
            if content is not None and not still_holds(content, fill(step.text, self._hands.values)):
                return f'it is now "{tidy(content)[:LONGEST_QUOTE]}"' if content.strip() else "it is now empty"
        return ""
