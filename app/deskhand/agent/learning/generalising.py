"""Makes a task that was learnt from a model work for other values.

Unlike a human teacher, a model opens addresses directly, completes names and asks questions.
"""

import re
from collections.abc import Mapping
from urllib.parse import quote, quote_plus, unquote_plus

from msgspec.structs import replace

from deskhand.language.spans import occurrences, with_holes
from deskhand.task import tree
from deskhand.task.model.steps import BaseTyping
from deskhand.task.model.tasks import Start, Task
from deskhand.task.text import template
from deskhand.task.text.template import Hole, words_of
from deskhand_resources import vocabulary

_ANSWERS = " ‖ "


def with_answers(request: str, answers: Mapping[str, str]) -> str:
    """Append the user's answers to the request, so that each becomes a slot, whether it is typed or picks a row."""
    said = []
    for question, answer in answers.items():
        words = (word for word in words_of(question) if word.isalpha())
        named = (word for word in words if not any(vocabulary(kind).fullmatch(word) for kind in ("fillers", "asking")))
        said += [] if occurrences(answer, request) else [f"{next(named, 'answer')} “{answer}”"]
    return _ANSWERS.join([request, *said])


def settled(task: Task) -> tuple[Task, list[str]]:
    """Return the finished task and remarks for the user.

    A slot that cannot be traced to every place where it is used becomes fixed text in the task.
    """
    sentence, *answers = task.sentence.split(_ANSWERS)
    remarks = [
        f"It will not ask again, and goes by your answer: {text}." for text in answers if not template.slots_in(text)
    ]
    task = replace(task, sentence=sentence)
    examples = {slot.name: slot.example for slot in task.slots if slot.example}
    task = tree.rewritten(task, lambda record: _addressed(record, examples) if isinstance(record, Start) else record)
    starts = [start for start in (task.start, *task.others) if start.command and "://" in start.command[-1]]
    doubtful = {name for step in tree.records_in(task, BaseTyping) for name in _completed(step.text)}
    for name, example in examples.items():
        paths = (template.wording_of(start.address) or start.command[-1] for start in starts)
        if any(set(words_of(example)) <= set(words_of(unquote_plus(path.split("/", 3)[-1]))) for path in paths):
            doubtful.add(name)
    fixed = {name: examples[name] for name in doubtful & set(examples)}
    remarks += [f'It is only for "{text}", as the model made more of that than you said.' for text in fixed.values()]
    return _with_fixed(task, fixed), remarks


def _addressed(start: Start, examples: Mapping[str, str]) -> Start:
    if not start.command or not (host := re.search(r"://[^/]*", address := start.command[-1])):
        return start
    holes = [
        (span, Hole(name))
        for name, example in examples.items()
        for form in {example, quote(example), quote_plus(example)}
        for span in occurrences(form, address)
        if span.start >= host.end()
    ]
    return replace(start, address=with_holes(address, holes)) if holes else start


def _completed(text: str) -> list[str]:
    """Find the slots inside a longer name or e-mail address. "{name} Lima" would be wrong for any other name."""
    hole = r"\{(\w+)(?:\|[^}]*)?\}"
    patterns = rf"{hole} [A-ZÀ-Þ][^\W\d]+", rf"^[A-ZÀ-Þ]\w+ {hole}$", rf"{hole}[\w.+-]*@", rf"@[\w.-]*{hole}"
    return [name for pattern in patterns for name in re.findall(pattern, text)]


def _with_fixed(task: Task, fixed: Mapping[str, str]) -> Task:
    def filled(text: str) -> str:
        parts = (p.filled(fixed) if isinstance(p, Hole) and p.name in fixed else p for p in template.parts(text))
        return "".join(template.escape(part) if isinstance(part, str) else str(part) for part in parts)

    slots = tuple(slot for slot in task.slots if slot.name not in fixed)
    return replace(tree.with_templates(task, filled), sentence=filled(task.sentence), slots=slots)
