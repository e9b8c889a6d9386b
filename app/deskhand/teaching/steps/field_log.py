"""Finds the typed texts that were still in their fields when the lesson went on to press something."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.screen.echo import content_of, still_holds
from deskhand.screen.element import Element
from deskhand.screen.screen import Screen
from deskhand.task import step_risk
from deskhand.task.model import Step, Type
from deskhand.task.text.template import Values, fill


class FieldLog:
    def __init__(self) -> None:
        self._fields: dict[int, str] = {}  # the handle of the field that each typing step went into
        self._contents: dict[int, dict[str, str | None]] = {}  # what those fields held before each other step

    def note_typing(self, step: int, field: Element | None) -> None:
        self._fields[step] = field.handle if field else ""

    def note_screen(self, step: int, screen: Screen) -> None:
        fields = (screen.by_handle.get(handle) for handle in self._fields.values() if handle and screen.is_exact)
        self._contents[step] = {field.handle: content_of(field) for field in fields if field}

    def marked(self, steps: Sequence[Step], values: Values) -> list[Step]:
        """An application may rewrite a field when it is left, as in turning a code into a name. That is no fault."""

        def stays(step: Type, later: Sequence[Step]) -> bool:
            press = next((one.id for one in later if step_risk.acts_on_entries(one)), 0)
            content = self._contents.get(press, {}).get(self._fields.get(step.id, ""))
            if content is None:
                return not step.reworded
            # A tree that lags behind the keys has only the start of the text. One that had all of it does not lag.
            typed = fill(step.text, values)
            return still_holds(content, typed) or (typed.startswith(content) and not step.echoes)

        return [
            replace(step, stays=stays(step, steps[index + 1 :])) if isinstance(step, Type) else step
            for index, step in enumerate(steps)
        ]
