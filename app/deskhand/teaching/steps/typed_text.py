"""Works out what one stretch of typing did: which field took it, under which label, and how it showed there."""

import itertools
import re
from collections.abc import Sequence
from typing import Any

from deskhand.screen.contents.echo import content_of, drawn_control_at, echo_of, field_typed_in, focused_field
from deskhand.screen.element import Element
from deskhand.screen.relations import is_a_value, labels_of
from deskhand.screen.screen import Screen
from deskhand.screen.transition import Transition
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import with_keys
from deskhand.task.model.step_parts import is_on_field
from deskhand.task.model.steps import Click, Echoed, Mode, Press, Step
from deskhand.task.text.secret_words import names_a_secret
from deskhand.task.text.template import slots_in
from deskhand.task.wording import label_of
from deskhand.teaching.locators.focused_fields import described_field
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.slots.sentence import Sentence

EDITING_CHORDS = {"ctrl+a", "super+a", "ctrl+v", "super+v", "backspace", "delete", "end", "home", "shift+home"}
EDITING_CHORDS |= {"ctrl+end", "ctrl+home"}


class TypedText:
    def __init__(
        self, gesture: Gesture, screen: Screen, change: Transition, earlier: Sequence[Step], sentence: Sentence
    ) -> None:
        """`earlier` has one step for each gesture before this one."""
        self._text, self._screen, self._change = gesture.text, screen, change
        self._earlier, self._sentence = earlier, sentence
        self._click = earlier[-1] if earlier and isinstance(earlier[-1], Click) else None
        self._is_secret = gesture.secret or sentence.holds_secret(gesture.text)
        self._echo = None if self._is_secret else echo_of(change, gesture.text)
        self.field = self._field()
        self._border = self.field or (self._echo and self._echo.box and drawn_control_at(change.after, self._echo.box))
        self.label = self._label()
        if names_a_secret(self.label):
            self._is_secret, self._echo = True, None

    def _field(self) -> Element | None:
        """The tree after the typing may have been read when a click or a Tab had moved the focus on."""
        field = field_typed_in(self._change, self._text)
        return field if field and content_of(field) else focused_field(self._screen) or field

    def _label(self) -> str:
        """Return the words to name the value after. Each later one in the list of labels is a better one."""
        click, field = self._click, self.field
        labels = [one.shown for one in with_keys(click.target)][1:] if click else []
        labels += [label_of(click.target)] if click and is_on_field(click) else []
        shown = self._screen if field is not None and field is focused_field(self._screen) else self._change.after
        beside = (
            [
                one.name
                for one in labels_of(shown, self._border)[:1]
                if not (is_a_value(one, self._border) or one.told_control)
            ]
            if self._border
            else []
        )
        labels += [one for one in beside if one.endswith(":") or not labels]
        # A part of a date field is called "Month Due date".
        labels += [field.name] if field and not (labels and labels[-1] and field.name.endswith(labels[-1])) else []
        labels += self._name_of_clicked_place()
        values = (self._text, *self._sentence.values.values())
        labels = [one for one in labels if not re.search(r"\d{3}", one)]  # that is a record's name, or a file's
        return next((one for one in reversed(labels) if len(one) > 1 and one not in values), "")

    def _name_of_clicked_place(self) -> list[str]:
        """Return the placeholder that is typed over, or the heading of the cell, whose editor may be anywhere."""
        before = (
            one for one in reversed(self._earlier) if not (isinstance(one, Press) and one.chord in EDITING_CHORDS)
        )
        if not isinstance(click := next(before, None), Click):
            return []
        if click.target.kind == "passage":
            return [click.target.shown] if click.target.shown.isupper() else []
        scopes = click.target.scopes if click.target.kind == "cell" else ()
        return [scope.key.shown for scope in scopes if scope.relation == "column" and not slots_in(scope.key.text)]

    @property
    def boxes(self) -> list[Box]:
        """Where on the screen the text was seen."""
        echo = self._echo
        return (
            [self._change.after.to_screen(echo.box)] if echo and echo.box and echo.verdict in ("alone", "among") else []
        )

    def details(self, is_hurried: bool) -> dict[str, Any]:
        """Return the fields of the `Type` gesture. `is_hurried` says that the screen had no time to catch up."""
        sentence, field = self._sentence, focused_field(self._screen)
        text = (sentence.secret if self._is_secret else sentence.typed)(self._text, self.label)
        echo, into = self._echoed(is_hurried), described_field(self._screen, field, sentence) if field else None
        mode: Mode = "append" if self._is_at_the_end() else "insert"
        is_among = self._echo is not None and self._echo.verdict == "among"
        if (
            field
            and content_of(field) == ""
            and not (self._is_secret or is_among or echo == "reworded" or mode == "append")
        ):
            mode, echo = "fill", "alone" if echo == "among" else echo
        return {"text": text, "secret": self._is_secret, "mode": mode, "echo": echo, "into": into}

    def _echoed(self, is_hurried: bool) -> Echoed:
        echo = self._echo
        if echo and self.boxes:
            # Only a border or a selection shows that the line with the text is all that the field holds.
            return "alone" if echo.verdict == "alone" and (self._border or selects_all(self._earlier)) else "among"
        # A lagging tree shows only the text's start.
        is_other = (
            echo and echo.verdict == "differs" and not is_hurried and not self._text.startswith(echo.seen.strip())
        )
        return "reworded" if is_other else "unseen"

    def _is_at_the_end(self) -> bool:
        echo = self._echo
        if echo and echo.verdict == "among" and focused_field(self._change.after):
            if echo.seen.rstrip().endswith(self._text.rstrip()):
                return True
        presses = itertools.takewhile(lambda step: isinstance(step, Press), reversed(self._earlier))
        return [one.chord for one in presses if isinstance(one, Press) and one.chord != "enter"][:1] == ["ctrl+end"]


def selects_all(steps: Sequence[Step]) -> bool:
    return bool(steps) and isinstance(last := steps[-1], Press) and last.chord.endswith("+a")
