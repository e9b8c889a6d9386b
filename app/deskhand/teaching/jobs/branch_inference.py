"""Turns the "if" of a sentence into a condition, and puts the steps that depend on it into a branch."""

import re
from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace

from deskhand.language.conditions.sentence_shapes import Clause, presence_in
from deskhand.language.spans import quoted_in
from deskhand.screen.lists.shown_lists import lists_like
from deskhand.screen.screen import Screen
from deskhand.task import tree
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import BaseLocator, Locator, TextLocator, with_keys
from deskhand.task.model.step_parts import targets_of
from deskhand.task.model.steps import Read
from deskhand.task.model.tasks import Condition, Criterion, If, Maybe, Part
from deskhand.task.text.template import Values, slots_in
from deskhand.task.wording import words_of_steps
from deskhand.teaching.conditions.reading_conditions import reading_conditions
from deskhand.teaching.jobs.row_sightings import Scenes
from deskhand.teaching.locators.naming import Naming
from deskhand.teaching.slots.sentence import Sentence
from deskhand.values.comparing import all_hold, fits
from deskhand_resources import vocabulary

_OTHERWISE = re.compile(r"\b(?:otherwise|else|if not)\b", re.IGNORECASE)


def held_in_lesson(block: If, examples: Values) -> bool | None:
    """Return whether the conditions held in the lesson, or None if that is not known."""

    def test(one: Criterion) -> bool:
        if one.comparison == "changed":
            raise Stuck("There was no earlier run.")
        return bool(one.example) if one.comparison == "shows" else fits(one, one.example, examples)

    try:
        return all_hold(block.conditions, test) if block.conditions else None
    except Stuck:
        return None


class BranchMaker:
    def __init__(
        self, clause: Clause, sentence: Sentence, scenes: Scenes, warn: Callable[[str], None], filed: Sequence[str] = ()
    ) -> None:
        """`filed` are the names of the values that are taken from files."""
        self._filed = filed
        self._clause, self._sentence, self._scenes, self._warn = clause, sentence, scenes, warn
        self._words, self._start = sentence[clause.span], clause.span.start

    def branched(self, parts: Sequence[Part], only: Collection[int] = (), tail: int = 0) -> list[Part]:
        """Put the parts after the condition's reading into an If, but for the last `tail`, or else `only` those ids."""
        readings, labels = [one.name for one in parts if isinstance(one, Read)], words_of_steps(tree.steps_in(parts))
        readings += self._filed
        conditions = self._presence_tests(parts) or reading_conditions(self._sentence, readings, labels)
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

    def _first_dependent(self, parts: Sequence[Part], conditions: Sequence[Condition]) -> int:
        criteria = tuple(tree.records_in(tuple(conditions), Criterion))
        names = {one.reading for one in criteria} | {
            name for one in criteria for text in one.values for name in slots_in(text)
        }
        sought = {target for one in criteria for target in one.sought}
        after_reads = [n + 1 for n, part in enumerate(parts) if isinstance(part, Read) and part.name in names]
        seeking = [n for n, part in enumerate(parts) if sought & set(tree.records_in(part, BaseLocator))]
        signed_in = [
            n + 1
            for n, part in enumerate(parts)
            if isinstance(part, Maybe) and any(s.signs_in for s in tree.steps_in([part]))
        ]
        return max(after_reads) if after_reads else seeking[0] if seeking else max(signed_in, default=0)

    def _presence_tests(self, parts: Sequence[Part]) -> Sequence[Condition]:
        scene = next(iter(self._scenes.values()), None)
        if not (found := presence_in(self._sentence.text, self._clause.span)) or not scene:
            return []
        sentence, what = self._sentence, found.what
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
        negated = found.negated != self._clause.negated
        return [Criterion("shows", (hole,), negated, example="there" * was_there, sought=sought)]

    def _in_the_list(self, screen: Screen, hole: str) -> list[Locator]:
        """Describe a name in the screen's largest list, so that a run looks through all its pages."""
        lists = [one for one in lists_like(screen, None) if screen.sees_beyond_view and one.rows and len(one.shape) > 1]
        if not (shown := max(lists, key=lambda one: len(one.rows) * len(one.shape), default=None)):
            return []
        cell = shown.name_cell(shown.rows[0], shown.naming)
        return [Naming(screen, self._sentence, None).plain(TextLocator, cell.element, text=hole, shown=cell.text)]
