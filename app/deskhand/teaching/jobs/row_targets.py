"""Describes the targets of one round by where they are within a row, and not by which row that was."""

import copy
import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from deskhand.locate.outcome import Ambiguous, Found
from deskhand.locate.resolve import SearchHints, in_order, resolve
from deskhand.task import tree
from deskhand.task.model.locators import BaseLocator, CellLocator, Column, FieldLocator, Hiding, Locator, ValueLocator
from deskhand.task.model.step_parts import gestures_of
from deskhand.task.model.steps import Click, Fill, Opened, Pointed, Read, SetNumber, Showing, Step, Tick, Typing
from deskhand.task.text import template
from deskhand.task.text.template import Hole
from deskhand.teaching.jobs.row_sightings import Round, Sighting
from deskhand.teaching.locators.describer import Describer
from deskhand.teaching.locators.sound_locators import Context
from deskhand.teaching.slots.scrubbing import with_slot
from deskhand.teaching.slots.sentence import SHORTEST_LINK, Sentence


class NotInRow(Exception):
    """A target of the lesson cannot be told from the rest of its row."""


def steps_in_row(one: Round, all_rounds: Sequence[Round], sentence: Sentence) -> list[Step]:
    def converted(step: Step, near: Sighting) -> Step:
        if isinstance(step, Typing) and step.into and near.row.element.box.covers(step.into.box):
            step = replace(step, into=None)  # its field is the one that was clicked
        if isinstance(step, Showing) and step.shows:
            step = _with_gauge(step, _shown_in_row(step.shows, near, sentence))
        if isinstance(step, Opened):
            step = replace(step, opening=tuple(converted(gesture, near) for gesture in step.opening))
        if not (sighting := one.sightings.get(step.id)):
            return step
        if isinstance(step, Fill) and isinstance(click := gestures_of(step)[0], Click):
            field = _target(click, sighting, all_rounds, sentence)
            return replace(step, field=_as_a_field(field))
        return (
            replace(step, target=_target(step, sighting, all_rounds, sentence)) if isinstance(step, Pointed) else step
        )

    steps = []
    for step in one.steps:
        near = next((one.sightings[g.id] for g in gestures_of(step) if g.id in one.sightings), None)
        steps.append(converted(step, near) if near else step)
    return steps


def _with_gauge(step: Showing, shows: Locator | None) -> Showing:
    if not shows and isinstance(step, SetNumber):
        raise NotInRow
    return replace(step, shows=shows)


def _as_a_field(target: Locator) -> FieldLocator | CellLocator | ValueLocator:
    if not isinstance(target, FieldLocator | CellLocator | ValueLocator):
        raise NotInRow
    return target


def _bare(locator: Locator) -> Locator:
    scopes = tuple(scope for scope in locator.scopes if scope.relation == "column" and locator.kind == "cell")
    traits = replace(locator.traits, neighbour="", fresh=False)
    return replace(locator, in_row=True, scopes=scopes, among=None, hiding=Hiding(), traits=traits)


def _target(step: Pointed, sighting: Sighting, all_rounds: Sequence[Round], sentence: Sentence) -> Locator:
    target, row = step.target, sighting.row
    cell = row.cell_at(sighting.element)
    column = row.column_of(cell) if cell else None
    traits = _bare(target).traits
    by_column = ValueLocator(target.box, target.shown, column=column, role=target.role, in_row=True, traits=traits)
    if isinstance(step, Read):
        if found := step.hole is not None and _sound(target, sighting, sentence):
            return found
        if column and step.hole is None:
            return by_column
        raise NotInRow
    if (
        cell
        and column
        and target.kind not in ("field", "icon")
        and not isinstance(step, Tick)
        and _varies(column, all_rounds)
    ):
        return by_column
    # Describing claims slots, and these descriptions are only tried out.
    fresh = Describer(sighting.shown.screen, sighting.scene.point, Context(copy.deepcopy(sentence))).locators()
    for candidate in itertools.chain([target], (one for one in fresh if not template.slots_in(one.text))):
        if found := _sound(candidate, sighting, sentence):
            return found
    if column:
        return by_column
    raise NotInRow


def _varies(column: Column, rounds: Sequence[Round]) -> bool:
    rows = [one.first.row for one in rounds] if len(rounds) > 1 else rounds[0].first.shown.rows
    texts = [text for row in rows if (text := row.text(column))]
    return len(set(texts)) > 1 and 2 * len(set(texts)) > len(texts)


def _shown_in_row(shows: Locator, sighting: Sighting, sentence: Sentence) -> Locator | None:
    if not sighting.row.element.box.covers(shows.box):
        return shows
    if shows.kind != "value":
        return _sound(shows, sighting, sentence)
    cell = sighting.row.cell_at(sighting.shown.screen.at(shows.box.centre))
    return replace(_bare(shows), column=sighting.row.column_of(cell)) if cell else None


def _sound(locator: Locator, sighting: Sighting, sentence: Sentence) -> Locator | None:
    """Return the locator for use within a row, if it finds its own element in the lesson's row."""
    hints = SearchHints(row=lambda screen: sighting.row)
    for candidate in _variants(_bare(locator)):
        outcome = resolve(candidate, sighting.shown.screen, sentence.values, hints)
        if isinstance(outcome, Found) and outcome.element.box.grown(2).same_place(locator.box):
            return candidate
        for index, twin in enumerate(in_order(list(outcome.elements)) if isinstance(outcome, Ambiguous) else ()):
            if isinstance(outcome, Ambiguous) and twin.box.same_place(locator.box):
                return replace(candidate, among=(index, len(outcome.elements)))
    return None


def _variants(locator: Locator) -> Iterator[Locator]:
    if locator.kind == "field":  # what looks like its label may be another cell of the row
        yield replace(locator, text="", name="", picture=None)
    if locator.kind == "icon" and locator.role == "checkbox":
        yield replace(locator, name="")
    if locator.kind in ("text", "icon", "field") or (locator.kind == "cell" and locator.scopes):
        yield locator


def with_row_values(steps: Sequence[Step], texts: Mapping[str, str]) -> list[Step]:
    """Put a hole wherever a step types or looks for one of its row's texts. `texts` has them by name."""

    def changed(record: Any) -> Any:
        for name, text in sorted(texts.items(), key=lambda pair: -len(pair[1])):
            opened = partial(with_slot, text=text, hole=Hole(name))
            if isinstance(record, Typing) and not record.secret:
                is_whole = record.text.strip() == template.escape(text)
                record = replace(record, text=opened(record.text)) if is_whole or len(text) >= SHORTEST_LINK else record
            elif isinstance(record, BaseLocator) and len(text) >= SHORTEST_LINK:
                record = tree.with_own_templates(record, opened)
        return record

    return list(tree.rewritten(tuple(steps), changed))
