"""Merges a later lesson into a task: new slots, optional steps, and other ways to a target."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace

from deskhand.language.spans import occurrences
from deskhand.language.value_names import name_from
from deskhand.task import tree
from deskhand.task.display.geometry import Box
from deskhand.task.model.field_entries import with_fills
from deskhand.task.model.locators import Locator, Worded, with_text
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import gestures_of, is_plain, slots_of, targets_of, value_in
from deskhand.task.model.steps import Click, Fill, Pointed, Push, Read, Step, Type, Typing
from deskhand.task.model.tasks import Block, Loop, Maybe, Part, Slot, Task, Wording
from deskhand.task.risk import risk_of
from deskhand.task.step_risk import may_dismiss
from deskhand.task.text import template
from deskhand.task.text.template import Hole, slots_in, words_of
from deskhand.task.validation import check
from deskhand.task.value_wording import describe_derived
from deskhand.task.wording import describe_step
from deskhand.teaching.finishing.interruption_detection import as_interruption, is_new_interruption
from deskhand.teaching.merging.alignment import aligned
from deskhand.teaching.merging.alternatives import is_other_way, with_way
from deskhand.teaching.merging.flat_steps import Leaf, NotFlat, is_tab, leaves_of, nested
from deskhand.teaching.merging.merge_validation import holds_together
from deskhand.teaching.merging.shared_sources import with_shared_source
from deskhand.teaching.slots.scrubbing import with_slot
from deskhand.teaching.step_comparison import (
    alike,
    in_the_same_control,
    same_act,
    same_icons,
    same_words,
    templates_of,
    worded,
)
from deskhand_resources import vocabulary

MOST_OTHER_EFFECTS = 3
# This callback returns whether a step's target was on the screen at any time in a lesson.
Shows = Callable[[Step], bool]


@dataclass(frozen=True)
class Merged:
    task: Task
    changes: list[str]
    names: dict[str, str]  # what the lesson's slots are called in the task


def merged(task: Task, lesson: Task, in_old: Shows, in_new: Shows) -> Merged | None:
    """Merge the lesson into the task. Return None if they have too little in common, or the result is not valid."""
    lesson = tree.with_new_ids(lesson, task)
    # An earlier release kept a click on a field and its text apart.
    task, lesson = (replace(one, steps=_with_fills_in(one.steps)) for one in (task, lesson))
    try:
        merger = _Merger(task, lesson, in_old, in_new)
    except NotFlat:
        return None
    if 2 * len(merger.pairs) < min(len(merger.old), len(merger.new)) or not merger.pairs:
        return None
    result = merger.result()
    if not holds_together(result.task, [merger.old, merger.new]):
        return None
    try:
        check(result.task)
    except ValueError:
        return None
    return result


class _Merger:
    def __init__(self, task: Task, lesson: Task, in_old: Shows, in_new: Shows) -> None:
        self.task, self.lesson, self.in_old, self.in_new = task, lesson, in_old, in_new
        self.old, self.new = list(leaves_of(task.steps)), list(leaves_of(lesson.steps))
        self.pairs = aligned([leaf.step for leaf in self.old], [leaf.step for leaf in self.new], self._varies)
        self.names = self._names()
        self.lesson = tree.renamed(lesson, self.names)
        loops = {loop.slot: loop for loop in tree.records_in(task, Loop)}
        self.new = [
            Leaf(step, tuple(loops.get(part.slot, part) for part in within))
            for step, within in leaves_of(self.lesson.steps)
        ]
        self.slots = {slot.name: slot for slot in task.slots}
        for slot in lesson.slots:
            self.slots.setdefault(self.names[slot.name], replace(slot, name=self.names[slot.name]))
        self.wordings = tree.wordings_of(task)
        self.wording = Wording(template.renamed(lesson.sentence, self.names))
        self.interruptions = list(task.interruptions)
        self.opened: list[tuple[str, Hole]] = []  # fixed texts of either lesson that have become a slot
        self.changes: list[str] = []

    def _varies(self, old: Step, new: Step) -> bool:
        if not same_act(old, new):
            return False
        if isinstance(old, Typing):
            ours, theirs = ([one.text for t in targets_of(step) for one in worded(t)] for step in (old, new))
            is_one_place = in_the_same_control(old, new) or (bool(ours) and self._are_choices(ours, theirs))
            return is_one_place and len({len(slots_in(value_in(step))) for step in (old, new)} - {0}) <= 1
        ends = list(zip(targets_of(old), targets_of(new), strict=True))
        if any(a.kind != b.kind or not same_icons(a, b) for a, b in ends):
            return False
        return in_the_same_control(old, new) and self._are_choices(templates_of(old), templates_of(new))

    def _are_choices(self, ours: list[str], theirs: list[str]) -> bool:
        return len(ours) == len(theirs) and all(
            same_words(a, b) or _differ_in_numbers(a, b) or self._is_choice(a, b)
            for a, b in zip(ours, theirs, strict=True)
        )

    def _is_choice(self, old: str, new: str) -> bool:
        """Return whether the two texts are different values for the same choice, each named by the user."""
        if slots_in(old) or slots_in(new):
            plain = new if slots_in(old) else old
            acts = vocabulary("commands").match(plain) or risk_of(plain, "button") == "commits"
            return not slots_in(plain) and (not acts or _says(self.task.sentence + self.lesson.sentence, plain))
        mine, theirs = self.task.sentence, self.lesson.sentence
        return _says(mine, old) and _says(theirs, new) and not (_says(mine, new) or _says(theirs, old))

    def _names(self) -> dict[str, str]:
        names: dict[str, str] = {}
        for known in tree.wordings_of(self.task):
            if same_words(known.sentence, self.lesson.sentence):
                names = dict(zip(slots_in(self.lesson.sentence), slots_in(known.sentence), strict=False))
        for i, j in self.pairs:
            old, new = self.old[i].step, self.new[j].step
            if isinstance(old, Read) and isinstance(new, Read):
                names[new.name] = old.name
            for ours, theirs in zip(templates_of(old), templates_of(new), strict=False):
                same = {name: name for name in set(slots_in(ours)) & set(slots_in(theirs))}
                rest = ([name for name in slots_in(text) if name not in same] for text in (theirs, ours))
                found = same | dict(zip(*rest, strict=False))
                names = {name: known for name, known in found.items() if known not in names.values()} | names
        for name in sorted(tree.names_in(self.lesson) - set(names)):
            names[name] = tree.free_name(name, tree.names_in(self.task) | set(names.values()))
        return names

    def result(self) -> Merged:
        leaves: list[Leaf] = []
        for (i, j), (next_i, next_j) in itertools.pairwise([(-1, -1), *self.pairs, (len(self.old), len(self.new))]):
            leaves += self._gap(self.old[i + 1 : next_i], self.new[j + 1 : next_j])
            leaves += [self._joined(self.old[next_i], self.new[next_j])] if next_i < len(self.old) else []
        for click in self.lesson.interruptions:
            self._add_interruption(click)
        steps, start = nested(leaves), self.task.start
        for text, hole in self.opened:
            steps = tree.rewritten(steps, partial(_expecting, text=text, hole=hole))
        wordings = list({wording.sentence: wording for wording in (*self.wordings, self.wording)}.values())
        sentence = max(wordings, key=lambda wording: len(slots_in(wording.sentence))).sentence
        unknown = [
            new for new in self.lesson.others if not any(o.is_for(new.place) for o in (start, *self.task.others))
        ]
        task = replace(
            self.task,
            sentence=sentence,
            slots=tuple(self.slots.values()),
            start=start if start.command else replace(self.lesson.start, place=start.place),
            others=(*self.task.others, *unknown),
            steps=steps,
            wordings=tuple(wording for wording in wordings if wording.sentence != sentence or wording.switches),
            interruptions=tuple(self.interruptions),
        )
        return Merged(task, self.changes, self.names)

    def _joined(self, old: Leaf, new: Leaf) -> Leaf:
        step, other = old.step, new.step
        if isinstance(step, Type) and isinstance(other, Fill):
            step = replace(other, id=step.id, text=step.text, secret=step.secret, label=step.label, note=step.note)
        elif is_plain(step) and not is_plain(other) and not isinstance(step, Typing):  # this lesson understood more
            step = replace(other, id=step.id, commits=step.commits, label=step.label, note=step.note, ways=step.ways)
        if isinstance(step, Typing) and isinstance(other, Typing):
            step = self._typed(step, other)
        if not (in_the_same_control(step, other) if isinstance(step, Typing) else alike(step, other)):
            ours, theirs = ([m for t in targets_of(s) for m in worded(t)] for s in (step, other))
            pairs = zip(ours, theirs, strict=True)
            texts = {(a.box, a.text): self._sought(a, b) for a, b in pairs if not same_words(a.text, b.text)}
            step = tree.rewritten(step, partial(_reworded, texts))
        loops = [loop for loop in new.within if isinstance(loop, Loop) and not old.within]
        for loop in loops:
            if self.slots[loop.slot].shape != "list":
                self.slots[loop.slot] = replace(self.slots[loop.slot], shape="list")
                self.changes.append(f"{{{loop.slot}}} can now be a list.")
        switches = [p.slot for p in old.within if p.slot and self.slots[p.slot].shape == "switch"]
        self.wording = replace(self.wording, switches=tuple(dict.fromkeys((*self.wording.switches, *switches))))
        step = replace(step, commits=step.commits or other.commits, other_effects=_effects(step, other.effect))
        return Leaf(step, old.within or tuple(loops))

    def _typed(self, old: Typing, new: Typing) -> Typing:
        slots = tuple(replace(slot, name=self.names[slot.name]) for slot in self.lesson.slots)
        if shared := with_shared_source(old, new, self.task, replace(self.lesson, slots=slots)):
            self.changes += [f"Now: {describe_derived(one)}." for one in shared.derived if one not in old.derived]
            return shared
        if old.derived and new.derived:  # no source gives both texts, so the later lesson corrects the earlier
            return replace(new, id=old.id)
        if old.text == new.text or (slots_in(old.text) and slots_in(new.text)):
            self.changes += [f"Now: {describe_step(new, {})}."] if old.text != new.text else []
            return replace(new, id=old.id) if new.secret or old.text != new.text else old
        if slots_in(old.text) or slots_in(new.text):
            step, fixed = (old, new) if slots_in(old.text) else (replace(new, id=old.id), old)
            if (
                not step.secret
                and step.text == str(hole := template.holes_in(step.text)[0])
                and hole.name in self.slots
            ):
                self._default(hole, template.fill(fixed.text, {}))
            return step
        hole = self._new_slot("text", template.fill(new.text, {}))
        self.opened.append((template.fill(old.text, {}), hole))
        if not old.doubt:  # a number that differs each time has no default
            self._default(hole, template.fill(new.text, {}))
        return replace(old, text=str(hole), doubt="")

    def _sought(self, old: Locator, new: Locator) -> str:
        holes = template.holes_in(old.text) + template.holes_in(new.text)
        if _differ_in_numbers(old.text, new.text) and not self._is_choice(old.text, new.text):
            return template.open_numbers(old.text)
        hole = holes[0] if holes else self._new_slot("choice", _label(old.text))
        for one, is_old in ((old, True), (new, False)):
            if slots_in(one.text):
                continue
            text = _label(one.text)
            if not _says(self.task.sentence if is_old else self.wording.sentence, text):
                self._default(hole, text)
                continue
            self.opened.append((text, hole))
            if is_old:
                self.wordings = [replace(w, sentence=with_slot(w.sentence, text, hole)) for w in self.wordings]
            else:
                self.wording = replace(self.wording, sentence=with_slot(self.wording.sentence, text, hole))
        return old.text if slots_in(old.text) else new.text if holes else str(hole)

    def _new_slot(self, name: str, example: str, **more: Any) -> Hole:
        name = tree.free_name(name, {*self.slots, *tree.names_in(self.task), *self.names.values()})
        self.slots[name] = Slot(name, example, **more)
        self.changes.append(f"New slot {{{name}}}.")
        return Hole(name)

    def _default(self, hole: Hole, value: str) -> None:
        if hole.name in self.slots and not self.slots[hole.name].secret:
            self.slots[hole.name] = replace(self.slots[hole.name], default=value)
            self.opened.append((value, hole))
            self.changes.append(f'{{{hole.name}}} is "{value}" unless you say otherwise.')

    def _gap(self, old: list[Leaf], new: list[Leaf]) -> list[Leaf]:
        """Merge the steps that only one of the lessons did at this point."""
        if len(old) == 1 and new:
            *others, last = self._groups(new)
            step, way = old[0].step, [leaf.step for leaf in last]
            known = any(len(known) == len(way) and all(map(alike, known, way)) for known in step.ways)
            if known or (is_other_way(step, way) and not self.in_new(step)):
                self.changes += [] if known else [f"Another way for: {describe_step(step, {})}."]
                before = [leaf for group in others for leaf in self._one_sided(group, False, False)]
                return [*before, old[0] if known else old[0]._replace(step=with_way(step, way))]
        rivals = bool(old and new)
        sides = sorted(((old, True), (new, False)), key=lambda side: sum(is_tab(leaf.step) for leaf in side[0]))
        return [
            leaf
            for leaves, is_old in sides
            for group in self._groups(leaves)
            for leaf in self._one_sided(group, is_old, rivals)
        ]

    def _own_slots(self, step: Step) -> list[str]:
        shared = {name for i, j in self.pairs for name in slots_of(self.old[i].step) | slots_of(self.new[j].step)}
        return sorted(name for name in slots_of(step) - shared if name in self.slots)

    def _groups(self, leaves: list[Leaf]) -> Iterator[list[Leaf]]:
        """Group the steps by the slot that only they use, such as: click the field, type the value, press Enter."""
        group: list[Leaf] = []
        for leaf in leaves:
            own = {name for other in group for name in self._own_slots(other.step)}
            ended = own and (
                isinstance(leaf.step, Pointed | Fill) or is_tab(leaf.step) or set(self._own_slots(leaf.step)) - own
            )
            whole = any(isinstance(part, Maybe) or part.slot in own for part in leaf.within)
            if group and (leaf.within != group[0].within or (ended and not whole)):
                yield group
                group = []
            group.append(leaf)
        yield from [group] if group else []

    def _one_sided(self, group: list[Leaf], is_old: bool, rivals: bool) -> list[Leaf]:
        first, described = group[0].step, describe_step(group[0].step, {})
        if any(isinstance(part, Maybe) for part in group[0].within):
            return group

        def within(slot: str) -> list[Leaf]:
            maybe = Maybe(id=-first.id, steps=(first,), slot=slot)
            whole_list = any(part.slot == slot for part in group[0].within)
            # A Tab is always pressed, so that the fields after it stay where they were.
            return [
                leaf
                if is_tab(leaf.step) and slot
                else Leaf(leaf.step, (maybe, *leaf.within) if whole_list else (*leaf.within, maybe))
                for leaf in group
            ]

        if slots := [name for leaf in group for name in self._own_slots(leaf.step) if not self.slots[name].secret]:
            for name in (name for name in slots if self.slots[name].default is None):
                self.slots[name] = replace(self.slots[name], default="")
            self.changes.append(f"{{{slots[0]}}} is optional.")
            return within(slots[0])
        if switch := self._switch(group, is_old):
            return within(switch)
        if (
            isinstance(gestures_of(first)[0], Pointed)
            and not rivals
            and not (self.in_new if is_old else self.in_old)(first)
        ):
            if isinstance(first, Click | Push) and may_dismiss(first) and len(group) == 1:
                self._add_interruption(as_interruption(first))
                return []
            self.changes.append(f"Only if it shows: {described}.")
            return within("")
        self.changes += [f"{'No longer' if is_old else 'Also'}: {describe_step(leaf.step, {})}." for leaf in group]
        return [] if is_old else group

    def _switch(self, group: list[Leaf], is_old: bool) -> str:
        """Add a switch slot that is on in the wording which asks for these steps. Return its name, or ""."""
        mine, theirs = (self.task.sentence, self.wording.sentence)[:: 1 if is_old else -1]
        extra = set(words_of(template.wording_of(mine))) - set(words_of(template.wording_of(theirs)))
        labels = [word for leaf in group for text in templates_of(leaf.step) for word in words_of(_label(text))]
        if not (word := next((w for w in labels if w in extra and not vocabulary("fillers").fullmatch(w)), "")):
            return ""
        name = self._new_slot(name_from(word) or "extra", "yes", shape="switch", default="no").name
        if is_old:
            self.wordings = [replace(wording, switches=(*wording.switches, name)) for wording in self.wordings]
        else:
            self.wording = replace(self.wording, switches=(*self.wording.switches, name))
        return name

    def _add_interruption(self, click: Click) -> None:
        if is_new_interruption(click, self.interruptions):
            self.interruptions.append(click)
            self.changes.append(f"Whenever it shows: {describe_step(click, {})}.")


def _with_fills_in(parts: Sequence[Part]) -> tuple[Part, ...]:
    found: list[Part] = []
    for is_block, run in itertools.groupby(parts, lambda part: isinstance(part, Block)):
        some = list(run)
        found += [tree.with_branches(one, _with_fills_in) for one in some if isinstance(one, Block)]
        found += [] if is_block else with_fills([one for one in some if not isinstance(one, Block)])[0]
    return tuple(found)


def _reworded(texts: dict[tuple[Box, str], str], record: Any) -> Any:
    """Give a locator its new text."""
    if isinstance(record, Worded) and (text := texts.get((record.box, record.text))):
        return with_text(record, text)
    return replace(record, into=None) if isinstance(record, Typing) else record


def _differ_in_numbers(first: str, second: str) -> bool:
    """Return whether the texts differ only in their numbers, as "Inbox 3" and "Inbox 12" do."""
    opened = template.open_numbers(first)
    return bool(words_of(template.wording_of(opened))) and opened == template.open_numbers(second)


def _label(text: str) -> str:
    return template.wording_of(text).strip(" :*.…")


def _says(sentence: str, text: str) -> bool:
    return bool(occurrences(_label(text), template.wording_of(sentence)))


def _effects(step: Step, new: Effect) -> tuple[Effect, ...]:
    """Return the step's other effects, with the new one added unless it is known or weaker.

    A lesson that showed less evidence must not make it easier for a run to report "done".
    """

    def gist(effect: Effect) -> tuple[object, ...]:
        return effect.opens, effect.closes, effect.title, [sign.text for sign in effect.signs[:1]]

    def strength(effect: Effect) -> tuple[bool, bool]:
        names = any(slots_in(sign.text) for sign in effect.signs) or bool(slots_in(effect.title))
        return bool(effect.signs or effect.title or effect.opens or effect.closes), names and not new.opens

    known = any(gist(new) == gist(effect) for effect in (step.effect, *step.other_effects))
    weaker = strength(new) < strength(step.effect) or not strength(new)[0]
    return step.other_effects if known or weaker else (*step.other_effects, new)[-MOST_OTHER_EFFECTS:]


def _expecting(record: Any, text: str, hole: Hole) -> Any:
    """Replace the fixed text with the slot in an effect's messages and title."""
    return (
        tree.with_templates(record, partial(with_slot, text=text, hole=hole)) if isinstance(record, Effect) else record
    )
