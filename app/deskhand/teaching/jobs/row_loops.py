"""Turns like steps on several rows into a loop over all the rows that the sentence asks for."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from deskhand.language.conditions.said_trees import tests_in
from deskhand.language.conditions.sentence_shapes import extreme_in, presence_in
from deskhand.language.spans import Span
from deskhand.language.value_names import name_from
from deskhand.locate.outcome import Missing
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.lists.row_cells import ShownRow
from deskhand.screen.lists.shown_lists import ShownList, build_of_row, lists_like
from deskhand.task import step_risk, tree
from deskhand.task.model.locators import Column, TextLocator, column_of, with_pager
from deskhand.task.model.step_parts import gestures_of, output_of, slots_of
from deskhand.task.model.steps import Pointed, Read, Step, Tick, Typing
from deskhand.task.model.tasks import Each, Maybe, Part, RowChange, RowList
from deskhand.task.text import notation, template
from deskhand.task.text.template import ANY_TEXT, Hole
from deskhand.task.wording import words_on
from deskhand.teaching.jobs import round_matching
from deskhand.teaching.jobs.filter_inference import Evidence, Filter, FilterReader
from deskhand.teaching.jobs.round_matching import Matching
from deskhand.teaching.jobs.row_changes import changes_of
from deskhand.teaching.jobs.row_evidence import evidence_of
from deskhand.teaching.jobs.row_sightings import Round, Rounds, Scenes, Sighting, rounds_of
from deskhand.teaching.jobs.row_targets import NotInRow, steps_in_row, with_row_values
from deskhand.teaching.locators.naming import Naming
from deskhand.teaching.slots.scrubbing import with_slot
from deskhand.teaching.slots.sentence import SHORTEST_LINK, Sentence
from deskhand.teaching.step_comparison import alike, same_act

Generalise = Callable[[Step], Step]


class UnlikeRounds(Exception):
    """The sentence asks for many rows, and the lesson worked in several, but not in the same way."""


@dataclass
class LoopFound:
    before: list[Step]
    each: Each
    after: list[Step]
    takes_clause: bool  # its filter accounts for the sentence's "if"
    conditional: list[int]  # the ids of the steps that only some rounds did


def loop_in(
    steps: Sequence[Step],
    scenes: Scenes,
    sentence: Sentence,
    generalise: Generalise,
    warn: Callable[[str], None],
) -> LoopFound | None:
    """Return the lesson's loop. Its steps are generalised, but those before and after it are not yet."""
    if not sentence.may_be_about_rows:
        return None
    cuts = [cut for cut in rounds_of(steps, scenes) if not _is_picked_by_name(cut, sentence)]
    if not sentence.quantifier:
        makers = (_LoopMaker(cut, scenes, sentence, generalise) for cut in cuts[:1])
        with contextlib.suppress(NotInRow):
            return next((maker.make(warn) for maker in makers if maker.is_filtered()), None)
        return None
    for cut in cuts:
        if len(cut.rounds) == 1 and (len(cuts[0].rounds) > 1 or not _may_be_the_only_row(cut, sentence)):
            continue
        try:
            if found := _LoopMaker(cut, scenes, sentence, generalise).make(warn):
                return found
        except NotInRow:
            continue
    if cuts and (len(cuts[0].rounds) > 1 or _repeats_itself(cuts[0].rounds[0].steps)):
        raise UnlikeRounds
    return None


def first_row_loop(first: Sighting, steps: Sequence[Step], sentence: Sentence) -> Each:
    """Make a loop that does the steps for a list's top row. The first step was taught in that row, by its name."""
    one = Round(first, list(steps), {first.scene.step.id: first})
    return _LoopMaker(Rounds([], [one]), {}, sentence, lambda step: step).for_first_row()


def _is_picked_by_name(cut: Rounds, sentence: Sentence) -> bool:
    """Return whether the sentence has words of its own for each row, as in "Tick all of Ana, Jon and Wei"."""
    titles, asked = [one.first.title for one in cut.rounds], {slot.name for slot in sentence.slots}
    typed = [
        {name for step in one.steps if isinstance(step, Typing) for name in slots_of(step)} & asked
        for one in cut.rounds
    ]
    is_a_form = len(typed) > 1 and all(typed) and not set.intersection(*typed)
    return is_a_form or (len(set(titles)) == len(titles) and all(sentence.has(title) for title in titles))


def _repeats_itself(steps: Sequence[Step]) -> bool:
    """Return whether the steps hold a second round, which was not seen to be in a row."""
    starts = (n for n in range(2, len(steps) - 1) if same_act(steps[0], steps[n]))
    return any(all(map(alike, steps[1:n], steps[n + 1 : 2 * n])) and 2 * n <= len(steps) for n in starts)


def _may_be_the_only_row(cut: Rounds, sentence: Sentence) -> bool:
    """One row makes a loop if the steps in it are the work itself, and not a choice in a menu or a list of options."""
    first, steps = cut.rounds[0].first, cut.rounds[0].steps
    word = sentence[sentence.quantifier].casefold() if sentence.quantifier else ""
    is_data = len(first.row.cells) > 1 and not first.row.element.nearest(frozenset(("menu", "navigation")))
    is_label = any(word in template.words_of(words_on(step)) for step in (*cut.before, *steps))  # as in "Select all"
    return is_data and not is_label and word != "any" and not _repeats_itself(steps)


class _LoopMaker:
    def __init__(self, cut: Rounds, scenes: Scenes, sentence: Sentence, generalise: Generalise) -> None:
        self._cut, self._scenes, self._sentence, self._generalise = cut, scenes, sentence, generalise
        self._rounds, self._shown = cut.rounds, cut.rounds[0].first.shown
        self._named = dict(self._name_columns())

    def _name_columns(self) -> Iterator[tuple[str, Column]]:
        """Name each column that differs from row to row, as any step may type it or look for it."""
        taken = set(self._sentence.values) | {slot.name for slot in self._sentence.slots}
        rows = [*self._shown.rows, *(one.first.row for one in self._rounds)]
        for column in self._shown.columns:
            texts = {row.text(column) for row in rows} - {""}
            if len(texts) > 1 and " button" not in column.group:
                name = tree.free_name(f"row_{name_from(column.label) or 'text'}", taken)
                taken.add(name)
                yield name, column

    def _texts_of(self, one: Round, typed: bool = False) -> dict[str, str]:
        """Return the row's texts by name. One that all taught rows share may be chance, unless it is typed."""

        def counts(column: Column) -> bool:
            is_typed = any(
                isinstance(s, Typing) and s.text == template.escape(one.first.row.text(column)) for s in one.steps
            )
            shared = len({other.first.row.text(column) for other in self._rounds}) == 1 and len(self._rounds) > 1
            return not shared or (typed and is_typed)

        return {
            name: text
            for name, column in self._named.items()
            if (text := one.first.row.text(column)) and counts(column)
        }

    def is_filtered(self) -> bool:
        """Return whether a sentence without "every" says which rows it means, as "the highest" and "under 500" do."""
        if len(self._rounds) == 1 and not (extreme_in(self._sentence.text) and self._shown.headings):
            return False
        steps = self._rounds[0].steps
        evidence = self._evidence(steps, self._cut.before, on_hover=True)
        found = FilterReader(self._sentence, evidence).restriction(self._sentence.spans_of())
        if len(self._rounds) == 1:
            return any(test.comparison in ("lowest", "highest") for test in tests_in(found.said))
        return bool(found.said or (found.unplaced and self._shown.headings))

    def make(self, warn: Callable[[str], None]) -> LoopFound | None:
        sentence, before, has_condition = self._sentence, list(self._cut.before), bool(self._sentence.clause)
        rounds = [
            with_row_values(steps_in_row(one, self._rounds, sentence), self._texts_of(one, typed=True))
            for one in self._rounds
        ]
        if not (matching := round_matching.matched(rounds, has_condition)):
            lead = self._lead_of(before, rounds)
            if not lead or not (
                matching := round_matching.matched(rounds := self._rotated(before, rounds, lead), has_condition)
            ):
                return None
            del before[-lead:]
        after = self._rounds[-1].steps[len(self._rounds[-1].steps) - (len(rounds[-1]) - matching.after) :]
        reference = rounds[matching.reference]
        sentence.keep_only({name for step in (*before, *reference, *after) for name in slots_of(step)})
        rows = self._row_list(reference)
        found, takes_clause = self._filter(reference, (*before, *after), rows)
        for remark in found.remarks:
            warn(remark)
        if len(self._rounds) == 1 and sentence.quantifier:
            warn("I saw only one row, and take all that you did from there on as the steps for each row.")
        body = self._named_after_columns(self._body(rounds, matching), (*before, *after))
        change = self._change(matching, rounds)
        needed = {name for text in tree.templates_in((*body, change)) for name in template.slots_in(text)}
        needed |= {name for step in tree.steps_in(body) for name in slots_of(step)}
        each = Each(
            id=0,
            steps=body,
            rows=rows,
            conditions=tuple(found.conditions),
            named=tuple((name, column) for name, column in self._named.items() if name in needed),
            change=change,
            selects=bool(after) and all(isinstance(step, Tick) for step in reference),
            doubt=found.doubt,
        )
        conditional = [reference[n].id for n in matching.conditional]
        return LoopFound(before, each, after, takes_clause, conditional)

    def _filter(self, body: list[Step], outside: Sequence[Step], rows: RowList) -> tuple[Filter, bool]:
        """Also return whether the sentence's "if" is a part of the filter, and not about a value that a step reads."""
        sentence, clause = self._sentence, self._sentence.clause
        reader = FilterReader(sentence, self._evidence(body, outside, rows.on_hover))
        used = sentence.spans_of(
            {name for step in (*body, *outside) for name in slots_of(step)}
            | tree.slots_compared([Each(id=0, steps=tuple(body), rows=rows)])
        )
        whole = reader.restriction(used)
        if (
            clause
            and whole.unplaced
            and (tree.outputs_in((*body, *outside)) or presence_in(sentence.text, clause.span))
        ):
            return reader.read(reader.restriction([*used, Span(clause.opener, clause.span.end)])), False
        return reader.read(whole), True

    def for_first_row(self) -> Each:
        (one,) = self._rounds
        texts = {name: text for name, text in self._texts_of(one).items() if len(text) >= SHORTEST_LINK}
        body = tuple(with_row_values(steps_in_row(one, self._rounds, self._sentence), texts))
        for name, text in sorted(
            texts.items(), key=lambda pair: -len(pair[1])
        ):  # as in the title of the row's own page
            body = tree.with_templates(body, partial(with_slot, text=text, hole=Hole(name)))
        needed = {name for text in tree.templates_in(body) for name in template.slots_in(text)}
        named = tuple((name, column) for name, column in self._named.items() if name in needed)
        return Each(id=0, steps=body, rows=self._row_list(list(body)), named=named, only_first=True)

    @staticmethod
    def _lead_of(before: list[Step], rounds: list[list[Step]]) -> int:
        """Return how many steps come before the row's own in each round, such as a click on "New"."""
        counts = range(min(len(before), len(rounds[0]) - 1), 0, -1)
        return next((n for n in counts if all(map(alike, before[-n:], rounds[0][-n:]))), 0)

    @staticmethod
    def _rotated(before: list[Step], rounds: list[list[Step]], lead: int) -> list[list[Step]]:
        leads = [before[-lead:], *(steps[-lead:] for steps in rounds[:-1])]
        return [
            [*own, *(steps if steps is rounds[-1] else steps[:-lead])] for own, steps in zip(leads, rounds, strict=True)
        ]

    def _body(self, rounds: list[list[Step]], matching: Matching) -> list[Part]:
        reference = rounds[matching.reference]
        all_outputs = dict.fromkeys((name for steps in rounds for name in tree.outputs_in(steps)), ANY_TEXT)
        versions: list[list[Step]] = [[] for _ in reference]
        for number in dict.fromkeys([matching.reference, *range(len(rounds))]):
            steps, places = rounds[number], matching.places[number]
            pairs = [(n, steps[own]) for n, own in enumerate(places) if own is not None]
            # Equal values of two rounds are the same value of the body, whichever round a step took them from.
            names = all_outputs | self._output_names(rounds, matching)
            texts = {
                name: text for name, text in self._texts_of(self._rounds[number]).items() if len(text) >= SHORTEST_LINK
            }
            own = {output_of(step) for _, step in pairs}
            names |= dict(zip(tree.derived_in(tuple(steps)), tree.derived_in(tuple(reference)), strict=False))
            own |= set(tree.derived_in(tuple(steps)))
            stale = {name: ANY_TEXT for name in all_outputs if name not in own}
            with self._sentence.knowing(
                texts | {name: self._sentence.values[name] for name in own if name in self._sentence.values}
            ):
                for n, step in pairs:
                    step = self._generalise(step)
                    versions[n].append(tree.renamed(replace(step, effect=tree.renamed(step.effect, stale)), names))
        parts: list[Part] = []
        for n, step in enumerate(map(round_matching.joined, versions)):
            is_once = (
                round_matching.is_only_a_start(step)
                and matching.places[-1][n] is None
                and n not in matching.conditional
            )
            parts.append(Maybe(id=0, steps=(step,), first_row=True) if is_once else step)
        return parts

    def _named_after_columns(self, body: list[Part], outside: Sequence[Step]) -> tuple[Part, ...]:
        """Name each value that is read in a column after its heading, which is then the table's heading too."""
        taken = {slot.name for slot in self._sentence.slots} | {*tree.outputs_in((*body, *outside)), *self._named}
        names = {}
        for read in tree.records_in(tuple(body), Read):
            if (column := column_of(read.target)) and (name := name_from(column.label)) and name not in taken:
                taken.add(name)
                names[read.name] = name
                self._sentence.alias_reading(read.name, name)
        return tree.renamed(tuple(body), names)

    @staticmethod
    def _output_names(rounds: list[list[Step]], matching: Matching) -> dict[str, str]:
        """Give each round's outputs the names that they have in the first round that has them."""
        names: dict[str, str] = {}
        for n in range(len(rounds[matching.reference])):
            same = [
                output_of(steps[own[n] or 0])
                for steps, own in zip(rounds, matching.places, strict=True)
                if own[n] is not None
            ]
            names |= {name: next(filter(None, same)) for name in same if name}
        return names

    def _evidence(self, body: list[Step], outside: Sequence[Step], on_hover: bool) -> Evidence:
        return evidence_of(self._cut, (*body, *outside), lambda row: on_hover or self._offers(body, row))

    def _row_list(self, body: list[Step]) -> RowList:
        first, shown, sentence = self._rounds[0].first, self._shown, self._sentence
        build, cell = build_of_row(first.row.element), shown.name_cell(first.row, shown.naming)
        sample = Naming(shown.screen, sentence, None).plain(
            TextLocator, cell.element, text=str(Hole(ANY_TEXT)), shown=cell.text
        )
        spec = RowList(
            self._generalise(first.scene.step).place,
            with_pager(sample, self._cut.pager),
            build,
            tuple(sorted(shown.shape)),
            first.row.column_of(cell),
            tuple(shown.columns),
        )
        alike_lists = [
            one for one in lists_like(shown.screen, build, spec) if one.rows and _have_same_columns(one, shown)
        ]
        titles = {one.first.shown.title for one in self._rounds}
        if len(alike_lists) < 2 or not shown.screen.can_confirm(sample.traits):
            spec = replace(spec, title=self._title(shown.heading))
        elif len(titles) > 1 or all(_is_a_divider(one.title) for one in alike_lists):
            spec = replace(spec, twins="parts")
        else:
            spec = replace(spec, twins="others", title=self._title(shown.title, may_be_slot=True))
        offering = sum(self._offers(body, row) for row in shown.rows)
        return replace(spec, on_hover=offering < min(len(self._rounds), len(shown.rows), 2) or offering <= 1)

    def _title(self, text: str, may_be_slot: bool = False) -> str:
        hole = self._sentence.slot_for(text, "list") if may_be_slot and text else None
        return str(hole) if hole else template.open_numbers(self._sentence.generalise(text))

    def _offers(self, body: list[Step], row: ShownRow) -> bool:
        first = next(
            (
                g
                for step in body
                for g in gestures_of(step)
                if isinstance(g, Pointed) and g.target.in_row and not output_of(g)
            ),
            None,
        )
        values = self._sentence.values | {name: row.text(column) for name, column in self._named.items()}
        return not first or not isinstance(
            resolve(first.target, self._shown.screen, values, SearchHints(row=lambda screen: row)), Missing
        )

    def _change(self, matching: Matching, rounds: list[list[Step]]) -> RowChange | None:
        """Return what became of each taught row, if the lesson showed that and it was the same for all."""
        if not any(map(step_risk.acts_on_entries, rounds[matching.reference])) or matching.conditional:
            return None
        changes = []
        for one, steps, places in zip(self._rounds, rounds, matching.places, strict=True):
            last = self._scenes.get(steps[places[-1]].id) if places[-1] is not None else None
            if last and last.change.after.window.id == one.first.shown.screen.window.id:
                with self._sentence.knowing(self._texts_of(one)):
                    changes.append(changes_of(one, last.change.after, self._shown.columns, self._sentence))
        common = set.intersection(*changes) if changes else set()
        return min(common, key=lambda change: (change.column is not None, change.text), default=None)


def _have_same_columns(first: ShownList, second: ShownList) -> bool:
    if first.headings or second.headings:
        return [one.name for one in first.headings] == [one.name for one in second.headings]
    ours, theirs = ({column.group for column in one.columns} for one in (first, second))
    return 2 * len(ours & theirs) > len(theirs)


def _is_a_divider(title: str) -> bool:
    """Return whether the title only divides a list, as a date or a letter does."""
    return len(title) <= 1 or bool(notation.days_meant(title)) or title.casefold() in ("earlier", "older")
