"""Adds a model's account to the task that was learnt from its steps: the names, the user's words and the formulas."""

import re
from collections.abc import Collection, Mapping
from typing import cast

from msgspec.structs import replace

from deskhand.agent.reply import TaskAccount, pairs_in
from deskhand.language.conditions.sentence_shapes import Figure
from deskhand.language.spans import occurrences, with_holes
from deskhand.language.value_names import name_from
from deskhand.language.value_phrases import value_in
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.step_parts import names_behind
from deskhand.task.model.steps import Read
from deskhand.task.model.tasks import Criterion, Each, Slot, Task
from deskhand.task.model.value_types import Best, Derived, Extreme, Named, Summary
from deskhand.task.text import template
from deskhand.task.text.template import NUMBER, Hole, escape
from deskhand.teaching.finishing.figures import titles_of


def sentence_for(account: TaskAccount) -> str:
    """Put the model's choice of rows into a sentence that the grammar is sure to follow."""
    where = "" if account.only.strip().casefold() == "all" else f" where {account.only}"
    typed = (text for text in pairs_in(account.slots).values() if not occurrences(text, where))
    return "".join([f"Take every row{where}", *(f', then "{text}"' for text in typed)])


def in_the_users_words(task: Task, request: str, facts: Mapping[str, str], listed: Collection[str]) -> Task:
    """Give a task that was learnt from the model's rule the request as its sentence. `listed` are the rows' texts.

    Raise BadInput if the rule has dropped a value of the request, or has brought in one that picks a record.
    """
    rule = template.fill(task.sentence, {slot.name: slot.example for slot in task.slots})
    names = (word for word in re.findall(r"(?<= )[A-Z]\w+", request) if any(occurrences(word, one) for one in listed))
    said = [*names, *re.findall(rf"(?<= ){NUMBER}(?![\w:/]|\.\d)", request)]
    if dropped := [word for word in said if not occurrences(word, rule)]:
        raise BadInput(f"The rule leaves out {', '.join(dropped)}, which the request has.")
    holes, slots = [], list[Slot]()
    for slot in task.slots:
        subject = next((one for one, value in facts.items() if value == slot.example and occurrences(one, request)), "")
        is_a_kind = slot.name in tree.slots_compared(task.steps) and not re.search(r"\d", slot.example)
        if slot.name not in template.slots_in(task.sentence):
            slots.append(slot)
        elif spans := occurrences(slot.example, request):
            holes.append((spans[0], Hole(slot.name)))
            slots.append(slot)
        elif subject or (is_a_kind and not _names_rows(task, slot)):
            slots.append(replace(slot, default=subject or slot.example))  # such as a status
        else:
            raise BadInput(f'The rule has "{slot.example}", which the request has not. Say how that is chosen.')
    return replace(task, sentence=with_holes(request, holes), slots=tuple(slots))


def _names_rows(task: Task, slot: Slot) -> bool:
    """Whether the slot is compared with the column by which the rows are known."""
    return any(
        test.column == each.rows.naming and any(slot.name in template.slots_in(one) for one in test.values)
        for each in tree.records_in(task, Each)
        if each.rows
        for test in tree.records_in(each.conditions, Criterion)
    )


def with_names(task: Task, account: TaskAccount) -> Task:
    """Take the model's names for the task and its slots, where they are free."""
    said, taken = {text: name_from(name) for name, text in pairs_in(account.slots).items()}, tree.names_in(task)
    names: dict[str, str] = {}
    for slot in task.slots:
        if (new := said.get(slot.example)) and new not in {*taken, *names.values()} and slot.shape == "text":
            names[slot.name] = new
    has_a_value = any(slot.example.casefold() in account.name.casefold() for slot in task.slots if slot.example)
    return replace(tree.with_values_renamed(task, names), name="" if has_a_value else " ".join(account.name.split()))


def with_formulas(
    task: Task, formulas: list[str], slots: list[str], readings: Mapping[str, str], taught: Mapping[str, str]
) -> Task:
    """`readings` are by the model's names, and `taught` has the lesson's values by the task's. Raises BadInput."""
    if not formulas:
        return task
    reads = {one.name: one for one in tree.records_in(task.steps, Read)}
    known = {slot.name: Named(slot.name) for slot in task.slots if not slot.secret}
    for name, text in readings.items():
        taken = {one.name for one in known.values()}
        if own := next(
            (one for one in reads if text in (taught.get(one), reads[one].target.shown) and one not in taken), ""
        ):
            known[_key(name)] = Named(own)
    for name, text in pairs_in(slots).items():
        if any(occurrences(name.replace("_", " "), words.replace("_", " ")) for words in pairs_in(formulas).values()):
            task, known[_key(name)] = _with_slot(task, name, text)
    results = list[Derived]()
    for name, words in pairs_in(formulas).items():
        own = tree.free_name(
            name_from(name) or "result", {*tree.names_in(replace(task, results=())), *(one.name for one in results)}
        )
        if figure := re.fullmatch(r"(?:the )?(sum|count|average) of ([^,]+)", words):
            results.append(Derived(own, Summary(cast("Figure", figure[1]), _column(task, _key(figure[2]), known))))
        elif choice := re.fullmatch(r"(?:the )?(lowest|highest) of (.+)", words, re.IGNORECASE):
            extreme: Extreme = "lowest" if choice[1].lower() == "lowest" else "highest"
            results += _best(own, extreme, [*map(_key, re.split(r",? and |, ?", choice[2]))], known, results, reads)
        else:
            results.append(Derived(own, value_in(words, known)))
        known[_key(name)] = Named(own)
    # The sentence alone would compare the bare readings, which may be prices for different amounts.
    earlier = () if any(isinstance(one.value, Best | Summary) for one in results) else task.results
    return replace(task, results=(*(one for one in earlier if all(one.name != new.name for new in results)), *results))


def _key(name: str) -> str:
    return "_".join(name.split())


def _column(task: Task, name: str, known: Mapping[str, Named]) -> str:
    if name not in known or known[name].name not in tree.outputs_in(tree.records_in(task, Each)):
        raise BadInput(f'"{name}" is not read in each row. The rows need a rule in "only".')
    return known[name].name


def _with_slot(task: Task, name: str, example: str) -> tuple[Task, Named]:
    """A value of the request may be needed only for a formula, as an amount is."""
    if own := next((slot.name for slot in task.slots if slot.example == example), ""):
        return task, Named(own)
    own, parts = tree.free_name(name_from(name) or "value", tree.names_in(task)), list(template.parts(task.sentence))
    found = [(n, span) for n, part in enumerate(parts) if isinstance(part, str) for span in occurrences(example, part)]
    if len(found) != 1:
        raise BadInput(f'The request does not have "{example}" just once, so that is no slot.')
    texts = [escape(part) if isinstance(part, str) else str(part) for part in parts]
    texts[found[0][0]] = with_holes(str(parts[found[0][0]]), [(found[0][1], Hole(own))])
    return replace(task, sentence="".join(texts), slots=(*task.slots, Slot(own, example))), Named(own)


def _best(
    name: str,
    extreme: Extreme,
    among: list[str],
    known: Mapping[str, Named],
    results: list[Derived],
    reads: Mapping[str, Read],
) -> list[Derived]:
    def read_behind(value: str) -> Read | None:
        behind = next((sorted(names_behind(one.value)) for one in results if one.name == value), [])
        return reads.get(value) or next(filter(None, map(read_behind, behind)), None)

    if strange := [one for one in among if one not in known]:
        raise BadInput(f'You have no value "{strange[0]}". You have: {", ".join(known)}.')
    candidates = tuple(known[one] for one in among)
    places = [read for one in candidates if (read := read_behind(one.name))]
    if len(set(places)) < max(len(candidates), 2):
        raise BadInput(f"The {extreme} needs a reading of its own for each of at least two candidates.")
    best = Best(extreme, candidates)
    return [Derived(name, best), Derived("place", replace(best, titles=titles_of(places)))]
