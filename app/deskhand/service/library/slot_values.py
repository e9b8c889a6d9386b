"""Turns the given values into those that a run uses, and checks them all before the first click."""

from collections.abc import Mapping

from deskhand.service.library.text_limits import check_text
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.locators import is_one_line, slots_sought
from deskhand.task.model.papers import Paper
from deskhand.task.model.step_parts import slots_of, targets_of
from deskhand.task.model.steps import BaseStep, Clicking, Fill, Keying, Typing, Valued
from deskhand.task.model.tasks import Maybe, Slot, Task
from deskhand.task.plan import SWITCH
from deskhand.task.text import dates, template
from deskhand.task.text.spoken_lists import GROUPED_NUMBER, items_of


class ValueChecker:
    """Works out once what a task asks of its values, because a spreadsheet brings thousands of them."""

    def __init__(self, task: Task) -> None:
        self._task, steps = task, list(tree.gestures_in(task.steps))
        sought = {name for s in steps for t in targets_of(s) for name in slots_sought(t)}
        sought |= {
            name
            for s in tree.records_in(task, BaseStep)
            if isinstance(s, Valued)
            for name in template.slots_in(s.value)
        }
        sought |= tree.slots_compared(task.steps)
        sought |= {paper.file for paper in tree.records_in(task, Paper)}
        sought -= {part.slot for part in tree.records_in(task, Maybe)}
        self._sought = sought - {slot.name for slot in task.slots if slot.shape == "list"}
        holes = {hole for text in tree.templates_in(task.steps) for hole in template.holes_in(text)}
        self._dates = [hole for hole in holes if hole.is_date]
        self._in_steps = {name for step in tree.steps_in(task.steps) for name in slots_of(step)}

    def missing(self, given: Mapping[str, str]) -> list[Slot]:
        """Returns the slots that lack a value. An empty value will do for typing, but not for finding something."""
        values = [(slot, given.get(slot.name, slot.default)) for slot in self._task.slots if not slot.secret]
        if (sheet := self._task.sheet) and given.get(sheet.file):  # its rows have those values
            values = [(slot, value) for slot, value in values if slot.name not in {one.name for one in sheet.columns}]
        elif sheet and not any(one.name in given for one in sheet.columns):
            return [slot for slot in self._task.slots if slot.name == sheet.file]
        return [slot for slot, value in values if value is None or (slot.name in self._sought and not value.strip())]

    def completed(
        self, given: Mapping[str, str], facts: Mapping[str, str], literal: frozenset[str] = frozenset()
    ) -> tuple[dict[str, str], dict[str, str]]:
        """Returns the values without secrets, and the subject of the fact behind each slot that a fact filled.

        The slots in `literal` are never filled from facts.
        """
        task = self._task
        names = [slot.name for slot in task.slots]
        for name, value in given.items():
            if name not in names:
                has = f"Its slots are: {', '.join(names)}." if names else "It has no slots."
                raise BadInput(f'The task "{task.name}" has no slot "{name}". {has}')
            check_text(value, f"The value of {name}")
            if value.isspace() and name not in self._sought:
                raise BadInput(
                    f"The {name.replace('_', ' ')} is nothing but spaces. Write it, or leave it quite empty."
                )
        if lacking := self.missing(given):
            options = " ".join(f'--set {slot.name}="{slot.example}"' for slot in lacking)
            needs = " and ".join(slot.name for slot in lacking)
            raise BadInput(f'The task "{task.name}" needs a value for {needs}. For example: {options}')
        values, subjects = {}, {}
        for slot in (slot for slot in task.slots if not slot.secret):
            value = given.get(slot.name, slot.default or "")
            subject = " ".join(value.casefold().split())
            if subject in facts and slot.name not in literal:
                value, subjects[slot.name] = facts[subject], subject
            elif slot.name not in given and subject.startswith("my ") and value != slot.example:
                raise BadInput(unknown_fact(value))
            dated = [hole for hole in self._dates if hole.name == slot.name]
            _check_shape(task, slot, value, dated, slot.name not in self._in_steps)
            values[slot.name] = value
        return values, subjects


def missing(task: Task, given: Mapping[str, str]) -> list[Slot]:
    return ValueChecker(task).missing(given)


def completed(
    task: Task, given: Mapping[str, str], facts: Mapping[str, str], literal: frozenset[str] = frozenset()
) -> tuple[dict[str, str], dict[str, str]]:
    return ValueChecker(task).completed(given, facts, literal)


def unknown_fact(subject: str) -> str:
    return f'I do not know "{subject}". Tell me with: deskhand ask "Remember that {subject} is ..."'


def _takes_lines(task: Task, slot: Slot) -> bool:
    """Whether the slot is only ever typed into fields that are taller than one line."""
    tall = False
    for step in tree.gestures_in(task.steps):
        if isinstance(step, Fill):
            tall = step.field.kind == "field" and not is_one_line(step.field.box, step.place.text_height)
        if isinstance(step, Clicking):
            target = step.target
            tall = target.kind == "area" or (
                target.kind == "field" and not is_one_line(target.box, step.place.text_height)
            )
        elif isinstance(step, Keying) and not step.chord.endswith(("+a", "+end", "backspace")):
            tall = False
        elif slot.name in slots_of(step) and not (tall and isinstance(step, Typing)):
            return False
    return True


def _check_shape(task: Task, slot: Slot, value: str, dated: list[template.Hole], is_only_compared: bool) -> None:
    if slot.shape == "switch" and value.strip().lower() not in SWITCH:
        raise BadInput(f'{slot.name} takes yes or no, and not "{value}".')
    if ("\t" in value and "\t" not in slot.example) or ("\n" in value and not _takes_lines(task, slot)):
        raise BadInput(f"The {slot.name} has a tab or a line break, which its field has no room for. Take it out.")
    if slot.shape == "list" and GROUPED_NUMBER.fullmatch(value.strip()):
        raise BadInput(f'"{value}" can be one number or several. Put a space after each comma, or quotes around it.')
    for item in items_of(value) if slot.shape == "list" else filter(None, [value]):
        # If the lesson typed the date exactly as it was said, the slot may be meant for any text.
        strict = [hole for hole in dated if slot.offer or hole.filled({slot.name: slot.example}) != slot.example]
        if [hole for hole in dated if not hole.period(item)] and (strict or dates.DATE.fullmatch(item)):
            raise BadInput(f'{slot.name} takes a date, and I cannot read "{item}". Write 2026-03-04, 4 March or today.')
        for hole in dated:
            _check_date(slot, hole, item)
        if not dated and not is_only_compared and dates.DATE.fullmatch(slot.example) and dates.is_relative(item):
            if not dates.is_relative(slot.example):
                raise BadInput(f'I cannot tell how to write "{item}" here. Give {slot.name} like "{slot.example}".')


def _check_date(slot: Slot, hole: template.Hole, text: str) -> None:
    period, taught, form = hole.period(text), hole.period(slot.example), hole.spelling.partition(":")[2]
    if period and "YYYY" in form and dates.year_in_doubt(text, period, dates.today()):
        raise BadInput(f'I cannot tell which year "{text}" is in. Give it with all four digits.')
    if period and taught and "D" in form and taught.first == taught.last and period.first != period.last:
        raise BadInput(f'{slot.name} takes one day, and "{text}" is longer. Name the day.')
