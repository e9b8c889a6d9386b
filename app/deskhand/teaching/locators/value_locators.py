"""Describes a value that the user pointed at by where it is, because its text will change."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from deskhand.locate.costs import Basis, Offers, by_cost, within
from deskhand.screen import matching
from deskhand.screen.element import Element
from deskhand.screen.pointing.subject import character_at, subject_at
from deskhand.screen.relations import is_level, labels_of
from deskhand.screen.screen import Screen
from deskhand.task.display.geometry import Point
from deskhand.task.model.locators import Locator, Scope, ValueLocator
from deskhand.task.text import template
from deskhand.task.text.template import ANY_NUMBER, ANY_TEXT, NUMBER, Hole
from deskhand.teaching.locators.naming import Naming
from deskhand.teaching.locators.scoping import Scoping
from deskhand.teaching.locators.sound_locators import Context
from deskhand_resources import vocabulary

# A value may be this many text heights from the pointer.
REACH = 1.5
# In a long sentence, this many words are kept on each side of the value.
WORDS_AROUND = 6


def value_at(screen: Screen, point: Point) -> tuple[Screen, Element] | None:
    screen, element = subject_at(screen, point, REACH)
    if element.value is not None or element.is_text:
        return screen, element
    texts = element.texts() if element.role in ("cell", "field", "button") else []
    return (screen, texts[0]) if len(texts) == 1 else None


class ValueDescriber:
    def __init__(self, screen: Screen, element: Element, point: Point, context: Context) -> None:
        self.screen, self.element, self.sentence = screen, element, context.sentence
        self._naming = Naming(screen, context.sentence, None)
        self._scoping = Scoping(self._naming, [], context.unscrolled)
        self.text = matching.tidy(element.name if element.value is None else element.value)
        # Find the line of the whole phrase that the pointer is on, and the pointer's index in that line.
        phrase = element.parent if element.is_part and element.parent else element
        self._line, self._index = phrase, character_at(screen, phrase, point) if phrase.is_text else None
        for line in screen.lines_of(phrase, "") if "\n" in phrase.name else ():
            self._line, length = line, len(matching.tidy(line.name))
            if self._index is None or self._index < length:
                break
            self._index -= length + 1

    def locators(self, whole: bool = False) -> Iterator[Locator]:
        """Yield locators for the value, the best first. With `whole`, none is a pattern for a part of the phrase."""
        element, scoping = self.element, self._scoping
        plain = self._naming.plain(ValueLocator, element, shown=self.text, inside=element.is_part)
        cell = element.nearest(frozenset(("cell",)))
        address = scoping.coordinates(cell) if cell else None
        if address:  # nothing costs less, and looking for its row would claim the address as a name
            yield replace(plain, scopes=address)
        row, column = scoping.record(element), scoping.column(element)
        labels = labels_of(self.screen, element, below_too=True)
        labels.sort(key=lambda one: not self.sentence.mentions(one.name))
        is_labelled = any(label.name.strip().endswith(":") and is_level(label.box, element.box) for label in labels)
        offers: Offers = {
            Basis.LABEL: lambda: within(plain, map(self._label_scope, labels)),
            Basis.OFFSET_FROM_WORDS: lambda: within(plain, scoping.near(element)),
            Basis.ID if plain.traits.id else Basis.LOOKS: lambda: [plain],
        }
        if not whole and not is_labelled and (pattern := self._pattern()):
            worded = replace(self._naming.fixed(self._line), text=pattern, picture=None, inside=False)
            offers[Basis.WORDING] = lambda: [replace(worded, scopes=(row,) if row else ())]
            offers[Basis.WORDING_BY_FIXED_WORDS] = lambda: within(
                worded, (*scoping.fixed(self._line), *scoping.near(self._line))
            )
        if row:
            fixed = (
                Scope("label", self._naming.fixed(one))
                for one in labels
                if is_labelled and not self._naming.span_of(one)
            )
            offers[Basis.COLUMN_OF_RECORD] = lambda: [replace(plain, scopes=(row, column))] if column else []
            offers[Basis.LABEL_IN_RECORD] = lambda: (replace(plain, scopes=(row, label)) for label in fixed)
            offers[Basis.PLACE_IN_RECORD] = lambda: within(plain, [row])
        elif column:
            said = (one for one in scoping.fixed(element) if one.height and self.sentence.mentions(one.key.shown))
            offers[Basis.COLUMN_OF_FIXED_ROW] = lambda: (replace(plain, scopes=(one, column)) for one in said)
        yield from by_cost(offers)

    def _label_scope(self, label: Element) -> Scope | None:
        if re.search(r"\w \w+ \w.*\.$", label.name):  # a sentence is not a label
            return None
        key = self._naming.slot(label, "label")
        return (
            Scope("label", key or self._naming.fixed(label))
            if key or not re.fullmatch(NUMBER, label.name.strip())
            else None
        )

    def hole(self, locator: Locator) -> int | None:
        """Return the index of the open hole in the locator's text that the pointer was on."""
        match = (
            matching.match_pattern(locator.text, self.sentence.values, self._line.name)
            if locator.kind == "text"
            else None
        )
        if not match or not match.groups():
            return None
        words, index = range(len(match.groups())), self._index or 0
        return min(words, key=lambda n: max(match.start(n + 1) - index, index - match.end(n + 1) + 1, 0))

    def value(self, locator: Locator) -> str:
        hole = self.hole(locator)
        match = matching.match_pattern(locator.text, self.sentence.values, self._line.name)
        return match[hole + 1].strip() if match and hole is not None else self.text

    def name_hint(self, locator: Locator) -> str:
        if locator.kind == "text":
            words = [word for word in template.words_of(template.fill(locator.text, {})) if len(word) > 2]
            after = template.words_of(locator.text.partition(str(Hole(ANY_NUMBER)))[2])
            words = [word for word in after[:1] if not vocabulary("fillers").fullmatch(word)] + words
            return next((word for word in words if self.sentence.mentions(word)), words[0] if words else "")
        keys = [scope.key for scope in locator.scopes[::-1] if scope.relation != "near"]
        return next((key.shown for key in keys if not template.slots_in(key.text)), "")

    def _pattern(self) -> str:
        """Return the line as a template with an open hole for the value, if the value is only a part of it."""
        line, index = matching.tidy(self._line.name), self._index

        def opened(text: str) -> str:
            return template.open_numbers(self.sentence.generalise(text))

        if index is None:
            return ""
        numbers = (
            found
            for found in re.finditer(rf"(?<![\w-]){NUMBER}(?!\w)", line)
            if found.start() - 1 <= index <= found.end()
        )
        if (number := next(numbers, None)) and re.search(r"[^\W\d_]{3}", line):
            before, after = line[: number.start()].split(" "), line[number.end() :].split(" ")
            lead = f"{Hole(ANY_TEXT)} " * (len(before) > WORDS_AROUND) + opened(" ".join(before[-WORDS_AROUND:]))
            trail = opened(" ".join(after[:WORDS_AROUND])) + f" {Hole(ANY_TEXT)}" * (len(after) > WORDS_AROUND)
            return f"{lead}{Hole(ANY_NUMBER)}{trail}"
        label, colon, value = line.partition(": ")
        return f"{opened(label)}: {Hole(ANY_TEXT)}" if colon and value and index > len(label) else ""
