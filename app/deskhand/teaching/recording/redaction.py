"""Keeps secrets out of the moments of a lesson that are stored or shown."""

import dataclasses
from urllib.parse import quote, quote_plus

from msgspec.structs import replace

from deskhand.task.display.accessible import Accessible
from deskhand.task.display.frame import Frame
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.slots.scrubbing import SHORTEST
from deskhand.teaching.slots.sentence import Sentence


class Redactor:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self._secrets = sentence, set[str]()
        self._entered: set[str] = set()

    def storable(self, moment: Moment) -> Moment:
        """Return the moment without secrets. A page may put typed text into its address, and so into its title."""
        if (gesture := (moment := self.hidden(moment)).gesture) and gesture.secret and len(gesture.text) >= SHORTEST:
            self._secrets |= {gesture.text, quote(gesture.text), quote_plus(gesture.text)}
        # A rich text field has its text in its children.
        for tree in (tree for view in moment.views for tree in view.trees.values()):
            for part in tree[1:]:
                if tree[part.parent].role == "field" or tree[part.parent].handle in self._entered:
                    self._entered.add(part.handle)

        def cleaned(frame: Frame) -> Frame:
            hidden = (replace(w, title="") if any(s in w.title for s in self._secrets) else w for w in frame.windows)
            trees = {window: tuple(map(self._cleaned, tree)) for window, tree in frame.trees.items()}
            return dataclasses.replace(frame, windows=tuple(hidden), trees=trees)

        return Moment(tuple(map(cleaned, moment.views)), gesture, moment.released and cleaned(moment.released))

    def _cleaned(self, part: Accessible) -> Accessible:
        """Strip a node of secrets.

        A field's content is never stored, as it may be the start of a secret that is only later known to be one.
        """
        secrets = (*self._secrets, *self._sentence.announced_secrets, *self._sentence.secrets.values())
        is_telling = any(secret.casefold() in f"{part.name} {part.id}".casefold() for secret in secrets)
        if is_telling or part.handle in self._entered:
            return replace(part, name="", id="", value=None)
        return part if part.value is None else replace(part, value=None)

    def hidden(self, moment: Moment) -> Moment:
        """Mark typing as secret if the sentence calls the text a password, even where its field shows it."""
        gesture = moment.gesture
        if gesture and gesture.kind == "type" and self._sentence.may_begin_secret(gesture.text):
            return Moment(moment.views, replace(gesture, secret=True))
        return moment
