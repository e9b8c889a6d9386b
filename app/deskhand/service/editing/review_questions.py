"""Finds what is doubtful about a task, and puts it as questions whose answers are revisions."""

import re
from collections.abc import Iterator

from deskhand.language.spans import occurrences
from deskhand.service.editing.target_edits import sighting_of
from deskhand.service.lessons.taught_screens import shown_gesture, taught_screen
from deskhand.service.library.library import Library
from deskhand.service.library.linking import calls_of
from deskhand.service.task_notes import notes_on
from deskhand.task import tree
from deskhand.task.model.locators import Locator, slots_sought, with_keys
from deskhand.task.model.step_parts import is_in_row, value_in
from deskhand.task.model.steps import Pointed, Step, Typing
from deskhand.task.model.tasks import Task
from deskhand.task.reply_models import ReviewAnswer, ReviewQuestion
from deskhand.task.text import dates, template
from deskhand.task.value_wording import describe_value, in_plain_words, working_out

MOST_QUESTIONS = 5
LONGEST_QUOTED = 60
# Words after the sentence's first that look like a value: a quoted text, a name or a number.
_PARTICULAR = re.compile(r"""(?<=["“])[^"”]+(?=["”])|(?<= )(?:[A-Z][a-z]+(?: [A-Z][a-z]+)*|\d[\w.,@/-]*\w|\d)\b""")


def questions_about(library: Library, task: Task) -> list[ReviewQuestion]:
    """Returns first the questions that must be answered before the task can run."""
    notes, found = notes_on(library.store, task.name), list[ReviewQuestion]()
    lesson = max(library.store.lessons(task.name, 1), default=0)  # a new lesson uses the same ids again
    for number, step in enumerate(() if calls_of(task) else tree.steps_in(task.steps), 1):
        if (
            (key := f"{lesson}/{step.id}") not in notes.settled
            and len(found) < MOST_QUESTIONS
            and not (step.signs_in or step.doubt)
        ):
            for text, leave, answers in _doubts(library, task, step):
                answers.append({"label": leave, "revision": {"change": "settle", "question": key}})
                found.append({"step": number, "blocks": False, "question": text, "answers": answers})
                break
    return [*_with_proposals(task, notes.proposals), *_about_rivals(library, task), *found]


def _with_proposals(task: Task, proposals: dict[str, str]) -> Iterator[ReviewQuestion]:
    for question in open_questions(task):
        if words := proposals.get(question["question"]):
            revision = question["answers"][0]["revision"] | {"source": "value", "words": words}
            question["answers"].append({"label": f"As the model proposes: {words}", "revision": revision})
        yield question


def open_questions(task: Task) -> list[ReviewQuestion]:
    """The first answer to each of these leaves the steps as they are."""
    ignore: ReviewAnswer = {"label": "Do it all the same", "revision": {"change": "ignore words"}}
    found: list[ReviewQuestion] = [{"step": 0, "blocks": True, "question": task.doubt, "answers": [ignore]}]
    for number, step in enumerate(tree.steps_in(task.steps), 1):
        found.append({"step": number, "blocks": True, "question": step.doubt, "answers": _sources_for(task, step)})
    return [one for one in found if one["question"] and not calls_of(task)]


def _sources_for(task: Task, step: Step) -> list[ReviewAnswer]:
    typed = template.fill(value_in(step), {})
    words = _replaced_words(task, typed) if step.doubt else ""
    sources = {
        "Always use this": "fixed",
        f'What I say in place of "{words}"' if words else "Ask me each time": "asked",
    }
    sources |= {"That day's date": "date"} if dates.DATE.fullmatch(typed) else {}
    revision = {"change": "source", "id": step.id}
    return [
        {"label": label, "revision": revision | {"source": source, "words": words * (source == "asked")}}
        for label, source in sources.items()
    ]


def _about_rivals(library: Library, task: Task) -> Iterator[ReviewQuestion]:
    """Asks about explanations of a text only once a run has stopped because they disagree."""
    stopped_at = [
        step.description
        for saved in library.runs(task.name, 1)
        if saved.run.status == "stuck"
        for step in saved.run.steps[-1:]
    ]
    for number, step in enumerate(() if calls_of(task) else tree.steps_in(task.steps), 1):
        for derived in (one for one in step.derived if one.rivals and working_out(one) in stopped_at):
            revision = {"change": "source", "id": step.id, "source": "value"}
            answers: list[ReviewAnswer] = [
                {"label": in_plain_words(value), "revision": revision | {"words": describe_value(value)}}
                for value in (derived.value, *derived.rivals)
            ]
            question = (
                f'The lesson\'s {derived.name.replace("_", " ")} was "{derived.example[:LONGEST_QUOTED]}". Which is it?'
            )
            yield {"step": number, "blocks": False, "question": question, "answers": answers}


def _doubts(library: Library, task: Task, step: Step) -> Iterator[tuple[str, str, list[ReviewAnswer]]]:
    """Yields a question, the answer that leaves the step as it is, and the other answers."""
    if isinstance(step, Typing) and not step.secret and not template.holes_in(step.text):
        typed = template.fill(step.text, {}).strip()
        if words := _replaced_words(task, typed):
            revision = {"change": "source", "id": step.id, "source": "asked", "words": words}
            question = f'You said "{words}", but typed "{typed[:LONGEST_QUOTED]}". Shall I type whatever you say there?'
            yield question, "Always type this", [{"label": "Yes, what I say", "revision": revision}]
        if dates.DATE.fullmatch(typed) and re.search(r"\d", typed):
            revision = {"change": "source", "id": step.id, "source": "date"}
            question = f'Shall I always type "{typed}", or the day on which I do this?'
            yield question, "Always this date", [{"label": "That day's date", "revision": revision}]
    if isinstance(gesture := shown_gesture(step), Pointed) and not is_in_row(step):
        if gesture.target.kind == "spot" and not gesture.target.scopes:
            yield (
                "I cannot tell this place from others, so I would stop here. Open the step, and point at it again.",
                "Leave it",
                [],
            )
        elif (
            not _is_labelled(gesture.target)
            and _may_be_a_fixed_row(task, gesture.target)
            and (title := _top_row(library, task, step))
        ):
            first: ReviewAnswer = {"label": "The first row", "revision": {"change": "first row", "id": step.id}}
            yield f'Always the first row, or the row of "{title[:LONGEST_QUOTED]}"?', "That very row", [first]


def _is_labelled(target: Locator) -> bool:
    """The lines of a form repeat as a list's rows do, but each field has a label of its own."""
    return target.kind == "field" and bool(target.text or target.name)


def _replaced_words(task: Task, typed: str) -> str:
    """Returns the one value in the sentence that no step uses, if it is of the same kind as the typed text."""
    used = " ".join(template.wording_of(text) for text in tree.templates_in(task.steps))
    said = _PARTICULAR.findall(template.wording_of(task.sentence))
    free = [one for one in said if not occurrences(one, used) and one[0].isdigit() == typed[:1].isdigit()]
    return free[0] if len(free) == 1 and typed else ""


def _may_be_a_fixed_row(task: Task, target: Locator) -> bool:
    is_listed = target.traits.region in ("table", "list") or any(one.relation == "in" for one in target.scopes)
    keys = [one for one in with_keys(target) if one.text and (one is not target or not target.scopes)]
    said = set(template.words_of(template.wording_of(task.sentence)))
    is_said = any(said.issuperset(template.words_of(one.shown)) for one in keys)
    return is_listed and not slots_sought(target) and not is_said and not target.shown_at


def _top_row(library: Library, task: Task, step: Step) -> str:
    """Returns the title of the row that the step was taught in, if that was the first of a list of records."""
    taught = taught_screen(library, task, step)
    sighting = sighting_of(shown_gesture(step), taught.screen, taught.point) if taught and taught.point else None
    if not sighting or sighting.row.element.nearest(frozenset(("menu", "navigation"))):
        return ""
    rows = sighting.shown.rows
    is_data = (
        len(rows) > 1
        and len(sighting.row.cells) > 1
        and not any(c.element.value is not None for c in sighting.row.cells)
    )
    return sighting.title if is_data and rows[0] is sighting.row else ""
