"""Keeps secrets out of the moments of a lesson that are stored or shown."""

import dataclasses
from urllib.parse import quote, quote_plus

from msgspec.structs import replace

from deskhand.task.frame import Frame
from deskhand.teaching.lesson import Moment
from deskhand.teaching.scrubbing import SHORTEST
from deskhand.teaching.sentence import Sentence


class Discretion:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self._secrets = sentence, set[str]()

    def storable(self, moment: Moment) -> Moment:
        """A page may put what was typed into its address, and so into its window's title."""
        if (gesture := (moment := self.hidden(moment)).gesture) and gesture.secret and len(gesture.text) >= SHORTEST:
            self._secrets |= {gesture.text, quote(gesture.text), quote_plus(gesture.text)}

        def cleaned(frame: Frame) -> Frame:
            hidden = (replace(w, title="") if any(s in w.title for s in self._secrets) else w for w in frame.windows)
            return dataclasses.replace(frame, windows=tuple(hidden))

        return Moment(tuple(map(cleaned, moment.views)), gesture, moment.released and cleaned(moment.released))

    def hidden(self, moment: Moment) -> Moment:
        """A password that the sentence announces is a secret even where its field shows it."""
        gesture = moment.gesture
        if gesture and gesture.kind == "type" and self._sentence.may_begin_secret(gesture.text):
            return Moment(moment.views, replace(gesture, secret=True))
        return moment
