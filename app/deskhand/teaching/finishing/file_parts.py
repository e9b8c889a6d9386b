"""Gives a task the papers that its lesson typed from, and its loop through a folder or a table."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from deskhand.language.conditions.restrictions import Lesson, filter_in
from deskhand.language.conditions.said_trees import tests_in
from deskhand.language.conditions.subjects import Subject
from deskhand.papers.layouts.learning import Offer, layout_of
from deskhand.task import step_risk
from deskhand.task.model.papers import LineColumn, Paper, ResultColumn, SheetColumn
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.steps import FillCell, Step, Tick
from deskhand.task.model.tasks import Condition, Criterion, Each, Maybe, Part, SheetLoop, Task
from deskhand.task.wording import describe_step, words_of_steps
from deskhand.teaching.conditions.said_conditions import as_said, conditions_of, criterion_of
from deskhand.teaching.files.file_sources import FileSources, Used
from deskhand.teaching.files.items import LineItem, RowItem
from deskhand.teaching.files.lesson_files import FileLoop
from deskhand.teaching.files.rounds import entered_by, pairs_in
from deskhand.teaching.slots.sentence import Sentence
from deskhand.values.comparing import all_hold, fits
from deskhand_resources import paper_words

_WORDS_FOR_FILES = " ".join([*paper_words("kinds"), "file document paper pdf scan mail folder sheet workbook"])


class FileParts:
    def __init__(self, sources: FileSources, sentence: Sentence) -> None:
        self._sources, self._sentence, self.loop = sources, sentence, sources.files.loop
        self._conditions: tuple[Condition, ...] = ()
        self._written: list[FillCell] = []
        self.doubt = ""

    def without_result_cells(self, steps: Sequence[Step]) -> list[Step]:
        """What the user typed into the workbook of the rows says where results go. A run writes that to the file."""
        viewers = self._sources.files.viewers
        if self.loop and self.loop.file.is_a_sheet and self._sources.is_a_run_for_each:
            self._written = [step for step in steps if isinstance(step, FillCell) and viewers.show(step)]
        return [step for step in steps if step not in self._written]

    def looped(
        self, steps: Sequence[Step], ids: Mapping[int, int], nested: Callable[[list[Step]], list[Part]]
    ) -> list[Part]:
        """`ids` has the id that each step had in the lesson."""
        loop = self.loop
        assert loop
        before, body, after = _zones(steps, ids, loop)
        self._sources.files.slot_of(loop.file)
        self.doubt = self._read_filter(loop, steps) or _unlike_rounds(loop)
        if not self._sources.is_a_run_for_each:
            sheet = self._sheet() if loop.file.is_a_sheet else None
            each = Each(id=0, steps=tuple(nested(body)), paper="" if sheet else loop.file.name, sheet=sheet)
            return [*nested(before), each, *nested(after)]
        if loop.rounds.later and (sent := next((one for one in after if one.commits), None)):
            self.doubt = self.doubt or f'You did "{describe_step(sent, {})}" once, but I would do it for each file.'
        way_in = [step for step in before if not step.signs_in]
        if not way_in or any(step_risk.enters(one, None) or slots_of(one) for one in way_in):
            return nested(list(steps))
        # The way to the form is needed only for the first row.
        signing_in = nested([step for step in before if step.signs_in] + way_in)[: -len(way_in)]
        return [*signing_in, Maybe(id=0, steps=tuple(nested(way_in))), *nested(body + after)]

    def _read_filter(self, loop: FileLoop, steps: Sequence[Step]) -> str:
        """Return a question if the sentence limits the rows in a way that a run could not test."""
        sentence, row = self._sentence, loop.items[0]
        listing = row.listing if isinstance(row, RowItem) and self._sources.is_a_run_for_each else None
        subjects = [
            Subject(heading, tuple(listing.texts_of(line).get(heading, "") for line in listing.lines))
            for heading in (listing.headings if listing else ())
            if listing
        ]
        lesson = Lesson(
            subjects, sentence.spans_of(), words_of_steps(steps), f"{_WORDS_FOR_FILES} {loop.file.path.stem}"
        )
        found = filter_in(sentence.text, loop.quantifier, lesson)
        tests = tests_in(found.said)
        is_clear = all(
            len(one.subjects) == 1 and one.comparison not in ("lowest", "highest", "changed") for one in tests
        )
        if found.unplaced or not is_clear:
            return f'I cannot tell which rows "{found.unplaced or sentence.text}" means, so I would take them all.'
        named = dict.fromkeys(one for test in tests for one in (*test.subjects, test.against) if one)
        blanks = {
            one: Criterion("is", reading=self._slot_for(one.name, loop), example=next(iter(one.filled), ""))
            for one in named
        }
        conditions = conditions_of(found.said, lambda test: criterion_of(test, test.subjects[0], blanks, as_said))
        if not all_hold(conditions, lambda one: fits(one, sentence.values[one.reading], sentence.values)):
            return "The row that you did is not one of those that your sentence asks for, so I would take them all."
        self._conditions = conditions
        return ""

    def _slot_for(self, heading: str, loop: FileLoop) -> str:
        used = self._sources.used
        if not (name := next((one.name for one in used if one.file is loop.file and one.place == heading), "")):
            name = self._sentence.add_slot(heading, loop.items[0].text_at(heading) if loop.items[0] else "")
            used.append(Used(loop.file, heading, name, lambda number: ""))
        return name

    def _sheet(self) -> SheetLoop:
        assert self.loop
        columns = (SheetColumn(one.name, one.place) for one in self._sources.used if isinstance(one.place, str))
        return SheetLoop(self.loop.file.name, tuple(columns), self._conditions)

    def completed(self, task: Task, warn: Callable[[str], None]) -> Task:
        task = replace(task, papers=tuple(self._papers()))
        if not (self.loop and self.loop.file.is_a_sheet and self._sources.is_a_run_for_each):
            return task
        sheet, cells = self._sheet(), {_heading_of(step): step for step in self._written}
        for heading in (heading for heading, step in cells.items() if step.doubt):
            warn(f'I cannot tell what you typed under "{heading}". Choose what goes there on the page of the task.')
        cells = {heading: step for heading, step in cells.items() if heading and not step.doubt}
        results = (*task.results, *(one for step in cells.values() for one in step.derived))
        columns = tuple(ResultColumn(heading, step.text) for heading, step in cells.items())
        slots = tuple(replace(slot, default="") if slot.name == sheet.file else slot for slot in task.slots)
        return replace(task, sheet=sheet, slots=slots, results=results, result_columns=columns)

    def _papers(self) -> Iterator[Paper]:
        for file in self._sources.files.files:
            used = [one for one in self._sources.used if one.file is file]
            offers = [
                one.place._replace(field=replace(one.place.field, name=one.name))
                for one in used
                if isinstance(one.place, Offer)
            ]
            columns = tuple(replace(one.place, name=one.name) for one in used if isinstance(one.place, LineColumn))
            row = self.loop.items[0] if self.loop and self.loop.file is file else None
            table = replace(row.table, columns=columns) if isinstance(row, LineItem) else None
            if file.paper and (offers or table):
                page = next(iter(row.cells.values()))[0].page if isinstance(row, LineItem) else 0
                yield Paper(file.name, (layout_of(file.paper.file, offers, (), table, page),))


def _heading_of(step: FillCell) -> str:
    return next((scope.key.shown for scope in step.cell.scopes if scope.relation == "column" and not scope.leading), "")


def _zones(steps: Sequence[Step], ids: Mapping[int, int], loop: FileLoop) -> list[list[Step]]:
    """Return the steps before, in and after the round. A reading that was added goes with the step after it."""
    rounds = loop.rounds
    known = {step.id: n for n, some in enumerate((rounds.before, rounds.body, rounds.after)) for step in some}
    zones, zone = list[list[Step]]([[], [], []]), 2 if rounds.after else 1
    for step in reversed(steps):
        zone = known.get(ids.get(step.id, 0), zone)
        zones[zone].insert(0, step)
    return zones


def _unlike_rounds(loop: FileLoop) -> str:
    body = loop.rounds.body
    for later, item in zip(loop.rounds.later, loop.items[1:], strict=True):
        if not item:
            return f"I cannot tell where in {loop.file.path.name} you took the values of a later round from."
        paired = set(pairs_in(body, later).values())
        own = (
            step
            for n, step in enumerate(later)
            if n not in paired and (entered_by(step) or step.commits or isinstance(step, Tick))
        )
        if step := next(own, None):
            return f'You did "{describe_step(step, {})}" only in a later round, and I would leave it out.'
    ticks = (
        step
        for step in body
        for later in loop.rounds.later
        if isinstance(step, Tick) and step.id not in pairs_in(body, later)
    )
    return next(
        (f'You did "{describe_step(step, {})}" only in the first round, and I would do it in each.' for step in ticks),
        "",
    )
