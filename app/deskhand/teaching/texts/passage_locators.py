"""Describes a passage by the words of its line, which a template or a list of records keeps from run to run."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from deskhand.language.spans import with_holes
from deskhand.locate.passages import extents_in, fitting_extents
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import PassageLocator, Relation, Scope, TextLocator
from deskhand.task.text.template import ANY_TEXT, Hole, escape, fill, slots_in
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.texts.text_changes import Rewrite

WORDS_AROUND = 6
MOST_TWINS = 4  # a passage may be known as one of so many that read alike
_ANYTHING = str(Hole(ANY_TEXT))
_BETWEEN_FIELDS = re.compile(r"([,;|\t] *| [-–] | {2,})")
_SIDES: tuple[Relation, Relation] = "after", "before"
_UNSEEN = Box(0, 0, 1, 1)


class PassageDescriber:
    """Is given a text's rewrites in the order in which a run will make them."""

    def __init__(self, lines: Sequence[str], rewrites: Sequence[Rewrite], sentence: Sentence) -> None:
        self._lines, self._rewrites, self._sentence = lines, rewrites, sentence
        self._done: dict[Rewrite, str] = {}  # the template of each text that has been put in

    def note_done(self, rewrite: Rewrite, template: str) -> None:
        self._done[rewrite] = template

    def label(self, rewrite: Rewrite) -> str:
        """Return words to name the value after: its placeholder, or the label in front of it."""
        line = self._lines[rewrite.line]
        old, label = line[slice(*rewrite.was)], re.search(r"([^\W\d][\w ]*):\s*\W?$", line[: rewrite.was.start])
        is_placeholder = re.fullmatch(r"\W*[A-Z_ ]{3,}\W*|[\[<{].+[\]>}]", old) and old.strip("X_ ")
        return label[1] if label else old if is_placeholder else ""

    def locator(self, rewrite: Rewrite) -> PassageLocator | None:
        """Return None if no description leads back to the passage."""
        old = self._lines[rewrite.line][slice(*rewrite.was)]
        plain, sentence = PassageLocator(_UNSEEN, shown=old), self._sentence
        said = [span for span in sentence.spans_said(old) if sentence.may_be_chosen(span)]
        if said and sentence.is_whole_name(said[0]):
            return self._checked(replace(plain, text=str(sentence.claim(said[0], "old", ""))), rewrite)
        sides = zip(_SIDES, self._around(rewrite), strict=True)
        scopes = tuple(Scope(side, TextLocator(_UNSEEN, words)) for side, words in sides if words)
        return self._checked(replace(plain, scopes=scopes), rewrite)

    def _around(self, rewrite: Rewrite) -> tuple[str, str]:
        number, line = rewrite.line, self._lines[rewrite.line]
        is_a_record = self._claims_a_name(rewrite)
        lead, trail = (
            self._template(number, 0, rewrite.was.start, rewrite),
            self._template(number, rewrite.was.end, len(line), rewrite),
        )
        if is_a_record:
            return _without_other_fields(lead, -1), _without_other_fields(trail, 0)
        if re.search(r"\w", lead + trail):
            return _near_end(lead), _near_start(trail)
        # A line of its own is known by the last line above it that has words.
        first = next((above for above in reversed(range(number)) if self._lines[above].strip()), number)
        above = [_near_end(self._template(n, 0, len(self._lines[n]), rewrite)) for n in range(first, number)]
        return "\n".join([*above, lead]), trail

    def _claims_a_name(self, rewrite: Rewrite) -> bool:
        """Return whether the line has a name from the sentence that the lesson did not type, and make that a slot."""
        sentence, others = self._sentence, [one.was for one in self._rewrites if one.line == rewrite.line]
        for span, there in sentence.spans_within(self._lines[rewrite.line]):
            is_typed = any(sentence[span] in one.new for one in self._rewrites)
            if sentence.is_whole_name(span) and not is_typed and not any(map(there.overlaps, others)):
                sentence.claim(span, "", "name")
                return True
        return False

    def _template(self, number: int, start: int, end: int, own: Rewrite) -> str:
        """Return a part of a line as a run will find it. Passages that are still to be filled may hold anything."""
        line, template = self._lines[number], ""
        for other in sorted(self._rewrites):
            if other != own and other.line == number and start <= other.was.start and other.was.end <= end:
                template += self._sentence.generalise(line[start : other.was.start]) + self._done.get(other, _ANYTHING)
                start = other.was.end
        return template + self._sentence.generalise(line[start:end])

    def _checked(self, passage: PassageLocator, rewrite: Rewrite) -> PassageLocator | None:
        values, lines = self._sentence.values, list(self._lines)
        start = rewrite.was.start
        for number in {one.line for one in self._done}:
            done = [(one.was, escape(fill(text, values))) for one, text in self._done.items() if one.line == number]
            lines[number] = fill(with_holes(lines[number], done), {})
            before = [(was, text) for was, text in done if number == rewrite.line and was.end <= rewrite.was.start]
            start += sum(len(fill(text, {})) - (was.end - was.start) for was, text in before)
        own = rewrite.line, start, start + len(passage.shown)
        if [one[:3] for one in extents_in(lines, passage, values) if one.is_sure] == [own]:
            return passage
        if any(slots_in(one.text) for one in (passage, *(scope.key for scope in passage.scopes))):
            return None  # a position does not tell a record from its namesake
        twins = [one[:3] for one in fitting_extents(lines, passage, values) if one.is_sure]
        is_one_of_few = own in twins and len(twins) <= MOST_TWINS
        return replace(passage, among=(twins.index(own), len(twins))) if is_one_of_few else None


def _near_end(template: str) -> str:
    words = re.findall(r"\s*\S+\s*", template)
    return _ANYTHING + "".join(words[-WORDS_AROUND:]) if len(words) > WORDS_AROUND else template


def _near_start(template: str) -> str:
    words = re.findall(r"\s*\S+\s*", template)
    return "".join(words[:WORDS_AROUND]) + _ANYTHING if len(words) > WORDS_AROUND else template


def _without_other_fields(template: str, own: int) -> str:
    """Open the fields of a record's line, as they differ in the next record. `own` is the one with the passage."""
    pieces = _BETWEEN_FIELDS.split(template)
    for index in range(0, len(pieces), 2):
        if index != own % len(pieces) and not slots_in(pieces[index]):
            pieces[index] = _ANYTHING
    return "".join(pieces)
