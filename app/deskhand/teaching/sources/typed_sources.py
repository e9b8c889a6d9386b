"""Gives each text of a lesson its source. A number, a date or a code that has none becomes a question."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from deskhand.language.value_kinds import is_particular, names_in
from deskhand.task import tree
from deskhand.task.model.locators import BaseLocator, TextLocator
from deskhand.task.model.step_parts import slots_of, targets_of, value_in
from deskhand.task.model.steps import Choose, FileChoice, PickDate, Push, SetNumber, Step, Typing, Valued
from deskhand.task.model.value_types import Derived, Fixed, Joined, Named, Value
from deskhand.task.text import template
from deskhand.task.text.template import Hole, escape
from deskhand.task.wording import label_of
from deskhand.teaching.files.items import is_a_copy
from deskhand.teaching.slots.scrubbing import with_slot
from deskhand.teaching.slots.sentence import SHORTEST_LINK, Sentence
from deskhand.teaching.sources.lesson_sources import LessonSources
from deskhand.values.search.explaining import Explanation, TypedExample, explained, has_loose_digits

MOST_TRIES = 4  # each rules out a source that cannot be read again
LONGEST_QUOTED = 60


def with_sources(steps: Sequence[Step], sentence: Sentence, sources: LessonSources) -> list[Step]:
    return _Explainer(sentence, sources).steps(list(steps))


class _Explainer:
    def __init__(self, sentence: Sentence, sources: LessonSources) -> None:
        self._sentence, self._sources = sentence, sources
        self._entered: list[str] = []
        self._later: set[str] = set()  # the readings that are still to come

    def steps(self, steps: list[Step]) -> list[Step]:
        for index in range(len(steps)):
            step, self._later = steps[index], set(tree.outputs_in(steps[index:]))
            if isinstance(step, Typing) and not step.secret:
                step = self._with_text(step, "text")
            elif isinstance(step, FileChoice | PickDate | SetNumber):
                step = self._with_text(step, "value")
            elif isinstance(step, Choose | Push) and isinstance(step.target, TextLocator):
                step = self._with_choice(step, step.target)
            steps[index] = step
            filed = [one.name for one in self._sources.files.used] if self._sources.files else []
            copied = [
                Derived(name, Named(name), example=self._sentence.values[name])
                for name in filed
                if name in slots_of(step)
            ]
            for derived in (*step.derived, *copied):  # a later step may look for the record that has this text
                steps[index + 1 :] = tree.rewritten(tuple(steps[index + 1 :]), partial(_looking_for, derived))
        return steps

    def _with_text(self, step: Step, field: str) -> Step:
        own: str = getattr(step, field)
        whole, label = template.fill(own, self._sentence.values), _label_of(step)
        pieces, derived, loose = list[str](), list[Derived](), list[str]()
        for part in template.parts(own):
            if isinstance(part, Hole) or not template.words_of(part):
                pieces.append(escape(part) if isinstance(part, str) else str(part))
                continue
            found = self._explanation(part, whole, label, step)
            is_loose = has_loose_digits(found.value, whole) or self._varies(found, whole, step)
            loose += [part.strip()] if is_loose else self._copied_names(found, whole, step)
            pieces.append(escape(part) if loose else self._template(found, part, label, derived))
        self._entered.append(whole)
        doubt = f'I cannot tell where "{loose[0][:LONGEST_QUOTED]}" comes from.' if loose else ""
        if isinstance(step, PickDate) and isinstance(step.target, TextLocator) and derived:
            step = replace(step, target=replace(step.target, text=str(Hole(derived[0].name, "date:D"))))
        return replace(step, **{field: "".join(pieces)}, derived=tuple(derived), doubt=doubt)

    def _copied_names(self, found: Explanation, whole: str, step: Step) -> list[str]:
        """A name that another window showed was probably read there, even if no step can read it again."""
        files = self._sources.files
        if not self._sentence.slots or (files and files.files.files):
            return []
        parts = found.value.parts if isinstance(found.value, Joined) else (found.value,)
        unexplained = [part.text for part in parts if isinstance(part, Fixed)]
        names = [name for name in names_in(whole) if any(name in text for text in unexplained)]
        return [one for one in names if not self._sentence.has(one) and self._sources.showed_elsewhere(one, step.id)]

    def _later_texts(self, step: Step) -> dict[int, str]:
        return self._sources.files.later_texts(step) if self._sources.files else {}

    def _varies(self, found: Explanation, text: str, step: Step) -> bool:
        """Return whether nothing explains the text, although a later round of the lesson had another one."""
        return isinstance(found.value, Fixed) and any(one != text.strip() for one in self._later_texts(step).values())

    def _with_choice_from_a_file(self, step: Choose | Push, text: str) -> Step | None:
        files, label, derived = self._sources.files, _label_of(step), list[Derived]()
        if not files or not files.files.files:
            return None
        varies = self._varies(Explanation(Fixed(text)), text, step)
        if not varies and not any(is_a_copy(text, one.filed.text) for one in files.values_for(text, step.id, {})):
            return None
        if isinstance((found := self._explanation(text, text, label, step)).value, Fixed):
            return replace(step, doubt=f'I cannot tell where "{text}" comes from.' * varies)
        hole = self._template(found, text, label, derived)
        return replace(tree.with_templates(step, partial(with_slot, text=text, hole=hole)), derived=tuple(derived))

    def _with_choice(self, step: Choose | Push, target: TextLocator) -> Step:
        """A record or an option that the sentence does not name may have been read off a file or an earlier screen."""
        is_listed = isinstance(step, Choose) or target.traits.region in ("table", "list")
        text = template.fill(target.text, {})
        if is_listed and not template.holes_in(target.text) and (filed := self._with_choice_from_a_file(step, text)):
            return filed
        if not is_listed or template.holes_in(target.text) or target.role == "button" or len(text) < SHORTEST_LINK:
            return step
        if not is_particular(text) or self._sentence.mentions(text) or self._sentence.quantifier:
            return step
        for seen in self._sources.seen(step.id, lambda shown: shown == text):
            is_elsewhere = not (seen.element.box.overlaps(target.box) or seen.element.value or seen.peers)
            if seen.text == text and is_elsewhere and text not in self._entered and (name := self._sources.read(seen)):
                # One word may be the same by chance, as the option "Open" and a status are.
                is_sure = " " in text or not text.isalpha()
                derived = list[Derived]()
                hole = self._template(
                    Explanation(Named(name), () if is_sure else (Fixed(text),)), text, _label_of(step), derived
                )
                step = tree.with_templates(step, partial(with_slot, text=text, hole=hole))
                return replace(step, derived=tuple(derived))
        return step

    def _explanation(self, text: str, whole: str, label: str, step: Step) -> Explanation:
        sentence = self._sentence
        known = {
            name: value
            for name, value in sentence.values.items()
            if name not in {*self._later, *sentence.secrets} and value
        }
        for _ in range(MOST_TRIES):
            found = self._best(text, whole, label, step, known)
            if has_loose_digits(found.value, whole):
                return found
            if _only_joins(found.value) and self._sources.are_of_the_row(found.value):
                break
            if (taken := self._sources.taken((found.value, *found.rivals), label)) is not None:
                return Explanation(taken[0], taken[1:])
        return Explanation(Fixed(text))

    def _best(self, text: str, whole: str, label: str, step: Step, known: Mapping[str, str]) -> Explanation:
        """In a loop through a file, an explanation must give the texts of the later rounds too."""
        sentence, later = self._sentence, self._later_texts(step) if text == whole else {}
        for only_copies in (True, False)[: 1 + bool(later)]:
            sources = self._sources.for_text(text, step.id, known, self._entered, only_copies)
            is_copied = any(self._sources.is_of_a_row(one) and is_a_copy(text, one.text, one.peers) for one in sources)
            typed = TypedExample(text, sources, label, sentence.text, sentence.today, whole, is_copied)
            others = [
                TypedExample(own, self._sources.in_round(sources, n), today=typed.today) for n, own in later.items()
            ]
            if not isinstance((found := explained(typed, *others)).value, Fixed) or not later:
                return self._without_other_forms(found)
        # Only the first round's screens are searched, so a value from those cannot be tried on the others.
        alone = explained(typed)
        return found if self._sources.is_from_a_file(alone.value) else alone

    def _without_other_forms(self, found: Explanation) -> Explanation:
        """What is copied from a file as it stands has no rival in another form of itself."""
        if not (isinstance(found.value, Named) and self._sources.is_from_a_file(found.value)):
            return found
        rivals = [one for one in found.rivals if isinstance(one, Named) or not self._sources.is_from_a_file(one)]
        return Explanation(found.value, tuple(rivals))

    def _template(self, found: Explanation, text: str, label: str, derived: list[Derived]) -> str:
        """Return a template for the text. What is more than putting values in is added to `derived`."""
        if not found.rivals and _only_joins(found.value):
            return as_a_template(found.value)
        name = self._sentence.add_derived(label, text)
        derived.append(Derived(name, found.value, found.rivals, text, self._sentence.today.isoformat()))
        return str(Hole(name))


def _only_joins(value: Value) -> bool:
    return all(isinstance(part, Named | Fixed) for part in (value.parts if isinstance(value, Joined) else (value,)))


def as_a_template(value: Value) -> str:
    if isinstance(value, Joined):
        return "".join(map(as_a_template, value.parts))
    return str(Hole(value.name)) if isinstance(value, Named) else escape(value.text if isinstance(value, Fixed) else "")


def without_settled_doubt(record: Any) -> Any:
    """A loop, or a later lesson, may have found the source of a text after all."""
    if not (isinstance(record, Typing | Valued) and record.doubt):
        return record
    fixed = template.wording_of(value_in(record))
    is_settled = template.holes_in(value_in(record)) and not any(character.isdigit() for character in fixed)
    return replace(record, doubt="") if is_settled else record


def _label_of(step: Step) -> str:
    targets = [*([step.into] if isinstance(step, Typing) and step.into else []), *targets_of(step)]
    columns = (scope.key.shown for target in targets for scope in target.scopes if scope.relation == "column")
    return next(filter(None, (*map(label_of, targets), *columns)), "")


def _looking_for(derived: Derived, record: Any) -> Any:
    if not isinstance(record, BaseLocator) or len(derived.example) < SHORTEST_LINK or record.kind == "field":  # type: ignore[attr-defined]
        return record
    return tree.with_own_templates(record, partial(with_slot, text=derived.example, hole=Hole(derived.name)))
