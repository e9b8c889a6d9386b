"""Takes out the steps with which the user only opened a file and looked at it."""

import itertools
from collections.abc import Callable, Sequence

from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import recast
from deskhand.task.model.steps import Clicking, FileChoice, FillCell, FillPassage, Keying, Read, Step, Type
from deskhand.task.text import template
from deskhand.task.text.template import Values


class FileViewers:
    def __init__(self, names: Sequence[str], values: Values) -> None:
        """`names` are what a window that shows one of the files has in its title."""
        self._names, self._values = [name.casefold() for name in names if name], values

    def is_named(self, text: str) -> bool:
        shown = template.fill(text, self._values).casefold()
        return any(
            name in shown if "." in name else shown == name or shown.startswith(f"{name} -") for name in self._names
        )

    def show(self, step: Step) -> bool:
        """Return whether the step happens in a window of one of the files."""
        return self.is_named(step.place.title)

    def are_worked_in(self, steps: Sequence[Step]) -> bool:
        """Return whether the lesson reads or edits there, which a run must then do too."""
        return any(isinstance(step, Read | FillPassage) and self.show(step) for step in steps)

    def with_pastes_typed(self, steps: Sequence[Step], pasted_by: Callable[[int], str]) -> list[Step]:
        """What was copied from a file is as good as read off it."""
        found, is_theirs = [], False
        for step in steps:
            chord = step.chord if isinstance(step, Keying) else ""
            is_theirs = self.show(step) if chord.endswith(("+c", "+x")) else is_theirs
            if is_theirs and chord.endswith("+v") and not self.show(step) and (text := pasted_by(step.id)):
                step = recast(
                    step, Type, text=template.escape(text), mode="fill", echo="alone", stays=True, effect=Effect()
                )
            found.append(step)
        return found

    def still_feed(self, steps: Sequence[Step]) -> bool:
        """Return whether something that was copied there is pasted, and nothing showed what that was."""
        keys = [step for step in steps if isinstance(step, Keying)]
        copies = [step.id for step in keys if step.chord.endswith("+c") and self.show(step)]
        return any(
            step.chord.endswith("+v") and not self.show(step) and copies and step.id > copies[0] for step in keys
        )

    def without_looking(self, steps: Sequence[Step]) -> list[Step]:
        """A cell that was filled in stays, as it says where results go."""
        kept: list[Step] = []
        for step, following in itertools.zip_longest(steps, steps[1:]):
            is_looking = self.show(step) and not isinstance(step, FillCell)
            leads_there = self.is_named(step.effect.title) and not step.commits
            is_on_it = isinstance(step, Clicking) and step.target.kind == "text" and self.is_named(step.target.text)
            opens_it = is_on_it or (isinstance(step, FileChoice) and following is not None and self.show(following))
            kept += [step] * bool(step.download or not (is_looking or leads_there or opens_it))
        return kept
