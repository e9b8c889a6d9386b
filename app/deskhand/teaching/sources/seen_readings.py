"""Makes the step that reads a value which the user only saw."""

from msgspec.structs import replace

from deskhand.language.spans import occurrences
from deskhand.screen.matching import match_pattern
from deskhand.task.model.locators import Locator, TextLocator, slots_sought
from deskhand.task.model.steps import Read
from deskhand.teaching.locators.naming import Naming
from deskhand.teaching.locators.sound_locators import Context, first_sound, place_of
from deskhand.teaching.locators.value_locators import ValueDescriber
from deskhand.teaching.sheets.cell_locators import CellDescriber
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.sources.line_parts import LinePart, pattern_for
from deskhand.teaching.sources.seen_values import SeenValue, may_name, names_said, text_of


def reading_of(seen: SeenValue, sentence: Sentence, number: int, is_in_a_row: bool) -> Read | None:
    """Return a step with this id that reads the value, if the value can be found by more than its position."""
    screen, context = seen.scene.screen, Context(sentence)
    if seen.cell:
        cell = CellDescriber(seen.cell, seen.element.box, sentence).locator(())
        if not slots_sought(cell):
            return None
        return Read(id=number, place=place_of(screen), target=cell, name=sentence.add_reading(seen.label, seen.text))
    if seen.part:
        return _reading_in_a_line(seen, seen.part, sentence, number)
    describer = ValueDescriber(screen, seen.element, seen.point, context)
    is_whole = seen.text == text_of(seen.element)
    locators = [one for one in describer.locators(is_whole) if _is_anchored(one) or is_in_a_row]
    target, is_sound = first_sound(locators, screen, context) if locators else (None, False)
    if not target or not (is_sound or is_in_a_row) or describer.value(target) != seen.text:
        return None
    if seen.peers and not (is_in_a_row or slots_sought(target)):
        return None
    target = replace(target, traits=replace(target.traits, fresh=False))
    name = sentence.add_reading(seen.label, seen.text)
    return Read(id=number, place=place_of(screen), target=target, name=name, hole=describer.hole(target))


def _reading_in_a_line(seen: SeenValue, part: LinePart, sentence: Sentence, number: int) -> Read | None:
    for span in sentence.free_values():
        if may_name(sentence[span]) and occurrences(sentence[span], part.line):
            sentence.claim(span, "", "")
    pattern, hole = pattern_for(part, names_said(sentence), sentence.generalise)
    match = match_pattern(pattern, sentence.values, part.line)
    if not match or match[hole + 1].strip() != part.text:
        return None
    screen = seen.scene.screen
    target = Naming(screen, sentence, None).plain(TextLocator, seen.element, text=pattern, shown=part.line)
    name = sentence.add_reading(seen.label, seen.text)
    return Read(id=number, place=place_of(screen), target=target, name=name, hole=hole)


def _is_anchored(target: Locator) -> bool:
    return target.kind == "text" or any(scope.relation != "near" for scope in target.scopes) or bool(target.traits.id)
