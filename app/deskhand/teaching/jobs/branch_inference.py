"""Turns the "if" of a sentence into a condition, and puts the steps that depend on it into a branch."""

import re
from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace

from deskhand.controls.lesson_view import Scene
from deskhand.screen.lists.shown_lists import lists_around, lists_like
from deskhand.screen.screen import Screen
from deskhand.task import tree
from deskhand.task.conditions import fits
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import BaseLocator, Locator, TextLocator, with_keys
from deskhand.task.model.step_parts import gestures_of, targets_of
from deskhand.task.model.steps import Read, Step
from deskhand.task.model.tasks import Condition, If, Maybe, Part
from deskhand.task.text import comparing
from deskhand.task.text.template import Values, words_of
from deskhand.teaching.jobs.comparison_words import comparisons_in
from deskhand.teaching.jobs.row_sightings import Scenes
from deskhand.teaching.locators.naming import Naming
from deskhand.teaching.locators.sound_locators import Context, first_sound
from deskhand.teaching.locators.value_locators import ValueDescriber
from deskhand.teaching.slots.if_clause import Clause
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.slots.spans import Span, quoted_in
from deskhand_resources import vocabulary

_OTHERWISE = re.compile(r"\b(?:otherwise|else|if not)\b", re.IGNORECASE)
_NOT = r"(?P<no> not| no|n['’]t)?"
_THERE = r"there|listed|shown|showing|present|(?P<missing>missing|gone)|(?:in|on) the (?:list|table|page|screen|sheet)"
_PRESENCE = [
    re.compile(
        rf"there(?: is| are|['’]s){_NOT}(?: already| still)?(?: an?| any)? (?P<what>.+?)(?: (?:in|on) the"
        rf" \w+| yet| already)?$",
        re.I,
    ),
    re.compile(rf"(?P<what>.+?) (?:is|are){_NOT}(?: already| still| yet)? (?:{_THERE})(?: yet| already)?$", re.I),
    re.compile(
        rf"(?P<what>.+?)(?: does| do)?{_NOT}(?: already)? (?:exists?|appears?|shows?(?: up)?)(?: yet| already)?$", re.I
    ),
]
_STATE = re.compile(
    rf"\b(?:(?:is|are|was){_NOT}|(?:(?P<does_not>does not|doesn['’]t) )?(?P<verb>says?|reads?|equals?"
    rf"|shows?|contains?|mentions?))"
    r"(?: still| already| yet)?(?: an?)? [\"“']?(?P<what>[^\"”]+?)[\"”']?$",
    re.IGNORECASE,
)


def held_in_lesson(block: If, examples: Values) -> bool | None:
    """Return whether the conditions held in the lesson, or None if that is not known."""
    answers = []
    for one in block.conditions:
        try:
            holds = (
                bool(one.example)
                if one.comparison == "shows"
                else one.comparison != "changed" and fits(one, one.example, examples)
            )
        except Stuck:
            return None
        answers.append(holds != one.negated)
    return None if not answers or block.conditions[0].comparison == "changed" else all(answers)


class BranchMaker:
    def __init__(self, clause: Clause, sentence: Sentence, scenes: Scenes, warn: Callable[[str], None]) -> None:
        self._clause, self._sentence, self._scenes, self._warn = clause, sentence, scenes, warn
        self._words, self._start = sentence[clause.span], clause.span.start

    def with_reading(self, steps: list[Step]) -> list[Step]:
        """If the user only looked at the value, add a step that reads it in the row that they went on to work in."""
        if any(isinstance(step, Read) for step in steps) or self._presence():
            return steps
        for index, step in enumerate(steps):
            if (scene := self._scenes.get(gestures_of(step)[0].id)) and (read := self._reading_in(scene)):
                return [*steps[:index], read, *steps[index:]]
        return steps

    def _reading_in(self, scene: Scene) -> Read | None:
        state, said = _STATE.search(self._words), set(words_of(self._words))
        for shown in lists_around(scene.screen, scene.screen.at(scene.point)) if targets_of(scene.step) else ():
            row = shown.row_of(scene.screen.at(scene.point))
            cells = [
                cell
                for cell in (row.cells if row else ())
                if not cell.is_button and not self._sentence.is_claimed_text(cell.text)
            ]
            named = [cell for cell in cells if cell.label and set(words_of(cell.label)) <= said]
            named = named or [cell for cell in cells if state and words_of(cell.text) == words_of(state["what"])]
            if len(named) == 1:
                context, element = Context(self._sentence), named[0].element
                describer = ValueDescriber(scene.screen, element, element.box.centre, context)
                target, is_sound = first_sound(describer.locators(whole=True), describer.screen, context)
                if is_sound and any(scope.relation == "in" for scope in target.scopes):
                    name = self._sentence.add_reading(named[0].label, named[0].text)
                    return Read(id=0, place=scene.step.place, target=target, name=name)
        return None

    def branched(self, parts: Sequence[Part], only: Collection[int] = (), tail: int = 0) -> list[Part]:
        """Put the parts after the condition's reading into an If, but for the last `tail`, or else `only` those ids."""
        reads = [part for part in parts if isinstance(part, Read)]
        conditions = self._presence_tests(parts) or self._reading_tests(reads)
        if self._clause.negated:
            conditions = [replace(one, negated=not one.negated) for one in conditions] if len(conditions) == 1 else []
        start = self._first_dependent(parts, conditions)
        inside = [n for n, part in enumerate(parts) if part.id in only]
        start, end = (inside[0], inside[-1] + 1) if inside else (start, max(len(parts) - tail, start))
        steps = tuple(parts[start:end])
        place = next(tree.gestures_in(steps or parts[-1:])).place
        only_asks = bool(vocabulary("inquiries").search(self._sentence.text[: self._start]))
        if not conditions and only_asks:
            return list(parts)
        doubt = (
            ""
            if conditions
            else f"I cannot tell how to check whether {self._words}. To show a value, point at it and tap Ctrl twice."
        )
        block = If(id=0, conditions=tuple(conditions), place=place, steps=steps, doubt=doubt)
        return [*parts[:start], self._with_branch_taught(block, only_asks, bool(inside)), *parts[end:]]

    def _with_branch_taught(self, block: If, only_asks: bool, has_both: bool) -> If:
        held, has_otherwise = (
            has_both or held_in_lesson(block, self._sentence.values),
            _OTHERWISE.search(self._sentence.text),
        )
        if has_otherwise:
            self._warn(
                "The sentence has two cases, and this lesson showed one. Teach the task again in the other case."
            )
            is_second = held is False
            return (
                replace(block, steps=(), otherwise=block.steps, untaught="steps")
                if is_second
                else replace(block, untaught="otherwise")
            )
        if not block.steps and not only_asks:
            self._warn("You did nothing after reading the value. Teach the task again when its condition holds.")
            return replace(block, untaught="steps")
        return block

    def _first_dependent(self, parts: Sequence[Part], conditions: list[Condition]) -> int:
        names, sought = {one.reading for one in conditions}, {target for one in conditions for target in one.sought}
        after_reads = [n + 1 for n, part in enumerate(parts) if isinstance(part, Read) and part.name in names]
        seeking = [n for n, part in enumerate(parts) if sought & set(tree.records_in(part, BaseLocator))]
        signed_in = [
            n + 1
            for n, part in enumerate(parts)
            if isinstance(part, Maybe) and any(s.signs_in for s in tree.steps_in([part]))
        ]
        return max(after_reads) if after_reads else seeking[0] if seeking else max(signed_in, default=0)

    def _claim(self, span: Span, hint: str) -> str:
        return str(self._sentence.claim(Span(self._start + span.start, self._start + span.end), hint, "value"))

    def _reading_tests(self, reads: list[Read]) -> list[Condition]:
        values, words = self._sentence.values, self._words

        def reading(fitting: Callable[[str], object], before: int) -> str:
            """Return the fitting reading that the words before this place name last, or else the last one."""
            names = [read.name for read in reads if fitting(values[read.name])]
            return max(
                reversed(names), key=lambda name: words[:before].casefold().rfind(name.split("_")[0]), default=""
            )

        tests = []
        for said in comparisons_in(words):
            is_dated = said.comparison in ("before", "after") or comparing.is_date(
                words[slice(*said.values[0])] + said.suffix
            )
            meant = comparing.days_meant if is_dated else comparing.numbers_meant
            if not (name := reading(lambda text, meant=meant: meant(text, ()), said.span.start)):  # type: ignore[misc]
                return []
            holes = tuple(self._claim(span, "limit") + said.suffix for span in said.values)
            tests.append(Condition(said.comparison, holes, said.negated, reading=name, example=values[name]))
        rest = re.sub(r"between .+? and |\d or \w+|than or equal|on or ", "", words)
        if (" or " in rest and len(tests) > 1) or (tests and rest.count(" and ") >= len(tests)):
            return []  # it has an alternative, or a part that is no comparison
        if tests or not (name := reading(bool, len(words))):
            return tests
        if changed := re.search(rf"{_NOT} (?:\w+ )?(?:chang(?:ed|es)|differs|different)\b", words):
            return [
                Condition("changed", negated=bool(re.search(r"\bnot\b|n['’]t", words[: changed.end()])), reading=name)
            ]
        if not (state := _STATE.search(words)) or " and " in words:
            return []
        what = state["what"].casefold()
        name = reading(lambda text: what in text.casefold(), state.start()) or name
        is_part = (state["verb"] or "").startswith(("contain", "mention")) or (
            what in words_of(values[name]) and what != values[name].casefold()
        )
        hole, negated = self._claim(Span(*state.span("what")), "expected"), bool(state["no"] or state["does_not"])
        return [Condition("contains" if is_part else "is", (hole,), negated, reading=name, example=values[name])]

    def _presence(self) -> re.Match[str] | None:
        found = next(filter(None, (pattern.match(self._words) for pattern in _PRESENCE)), None)
        return None if comparisons_in(self._words) else found

    def _presence_tests(self, parts: Sequence[Part]) -> list[Condition]:
        scene = next(iter(self._scenes.values()), None)
        if not (found := self._presence()) or not scene:
            return []
        sentence, what = self._sentence, Span(*(self._start + end for end in found.span("what")))
        named = [
            *sentence.spans_of(),
            *quoted_in(sentence.text),
            *(span for span, _ in sentence.spans_within(sentence[what])),
        ]
        inside = [span for span in named if what.start <= span.start and span.end <= what.end]
        is_pronoun = sentence[what].casefold() in ("it", "he", "she", "they", "one")
        if not (span := next(iter(sorted(sentence.spans_of()) if is_pronoun else inside), None)):
            span = (
                what
                if not is_pronoun and scene.screen.find_text(sentence[what], scene.screen.root, True, inside=True)
                else None
            )
        if not span:
            return []  # these words may not be the screen's, and then they would never be found
        same = next((one for one in sentence.spans_of() if sentence[one].casefold() == sentence[span].casefold()), span)
        hole = str(sentence.claim(span, "", "name"))
        holes = {hole, str(sentence.claim(same, "", "name"))}
        keys = (key for step in tree.gestures_in(parts) for target in targets_of(step) for key in with_keys(target))
        own = next((key for key in keys if key.text in holes and key.kind == "text"), None)
        anywhere = TextLocator(scene.screen.box, hole, sentence[span], inside=True)
        sought = (own,) if own else (anywhere, *self._in_the_list(scene.screen, hole))
        was_there = bool(own or scene.screen.find_text(sentence[span], scene.screen.root, True, inside=True))
        negated = bool(found["no"]) != bool(found.groupdict().get("missing"))
        return [Condition("shows", (hole,), negated, example="there" * was_there, sought=sought)]

    def _in_the_list(self, screen: Screen, hole: str) -> list[Locator]:
        """Describe a name in the screen's largest list, so that a run looks through all its pages."""
        lists = [one for one in lists_like(screen, None) if screen.sees_beyond_view and one.rows and len(one.shape) > 1]
        if not (shown := max(lists, key=lambda one: len(one.rows) * len(one.shape), default=None)):
            return []
        cell = shown.name_cell(shown.rows[0], shown.naming)
        return [Naming(screen, self._sentence, None).plain(TextLocator, cell.element, text=hole, shown=cell.text)]
