"""How well sentences and typed texts are understood, on the sets in benchmarks/meaning.

Run `installers/test.sh` once, then `.venv/bin/python benchmarks/meaning.py [EDITION [SET...]]`. A model wrote and
labelled the sets without sight of the code. The editions are numbered from 1 to 6.
"""

import contextlib
import datetime
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

from msgspec.structs import replace
from paraphrases import task_from

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, as_json
from deskhand.service.recall import questions
from deskhand.service.recall.memory_search import Recaller
from deskhand.service.requests.guessing.proposals import proposals
from deskhand.service.requests.taught_words import understand
from deskhand.task.condition_wording import describe_conditions
from deskhand.task.errors import Stuck
from deskhand.task.model.tasks import Slot
from deskhand.task.model.value_types import Fixed, Named
from deskhand.task.run import Run
from deskhand.task.text import template
from deskhand.task.value_wording import describe_value
from deskhand.teaching.conditions.reading_conditions import reading_conditions
from deskhand.teaching.slots.sentence import Sentence
from deskhand.values.comparing import all_hold, fits
from deskhand.values.search.explaining import TypedExample, explained, has_loose_digits
from deskhand.values.search.sources import Source

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.fakes import steps
from support.fakes.plain_lists import PlainList

TODAY = datetime.date(2027, 3, 10)


def said(text, typed):
    sentence = Sentence(text)
    for one in typed:
        sentence.typed(one, "")
    return sentence


def conditions(data):
    for table in data["lists"]:
        shown, later = (PlainList(table["columns"], table[rows], table["title"]) for rows in ("rows", "later_rows"))
        for case in table["cases"]:
            sentence = said(case["sentence"], case["typed"])
            found = shown.filter_of(sentence, case["taken"], case.get("pressed", ()))
            try:
                got = "ask" if found.doubt else later.passing(found.conditions, sentence.values)
            except Stuck:
                got = "ask"
            meant = found.doubt or describe_conditions(found.conditions, sentence.values)
            yield (
                "right" if got == case["wanted"] else "asked" if got == "ask" else "wrong",
                f"{case['sentence']} -> {meant}",
            )
    for case in data["ifs"]:
        sentence = said(case["sentence"], case["typed"])
        names = {label: sentence.add_reading(label, text) for label, text in case["readings"].items()}
        found = reading_conditions(sentence, list(names.values())) if sentence.clause else ()
        verdict = "asked" if sentence.clause else "wrong"
        with contextlib.suppress(Stuck):
            acts = [
                holds(found, sentence.values | {names[k]: v for k, v in day["readings"].items()})
                for day in case["later"]
            ]
            verdict = verdict if not found else "right" if acts == [day["acts"] for day in case["later"]] else "wrong"
        yield verdict, f"{case['sentence']} {case['readings']} -> {describe_conditions(found, sentence.values)}"


def holds(found, values):
    return all_hold(found, lambda one: fits(one, values[one.reading], values))


def derived(data, shown):
    """The last two examples of each case are what later runs must type."""
    for case in data:
        examples = [
            TypedExample(
                one["typed"],
                [
                    Source(Named(f"{origin} {name}"), text, origin, name)
                    for origin in ("said", "seen")
                    for name, text in one[origin].items()
                ],
                case["field"],
                today=datetime.date.fromisoformat(one["today"]),
            )
            for one in case["examples"]
        ]
        value, rivals = explained(*examples[:shown])
        verdicts = set()
        for later in examples[2:]:
            texts = [later.gives(one) for one in (value, *rivals)]
            is_asked = has_loose_digits(value, examples[0].text) or texts[0] is None or len(set(texts) - {None}) > 1
            is_asked |= shown > 1 and isinstance(value, Fixed) and examples[0].text != examples[1].text
            verdicts.add("asked" if is_asked else "right" if texts[0] == later.text else "wrong")
        sources = {one.label: one.text for one in examples[0].sources}
        meant = " | ".join(map(describe_value, (value, *rivals)))
        yield (
            max(verdicts, key=["right", "asked", "wrong"].index),
            f"{case['field']} {[one.text for one in examples]} {sources} {examples[0].today} -> {meant}",
        )


@contextlib.contextmanager
def memory():
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(Library(Path(folder))) as library,
        contextlib.closing(Recaller(library, JobContext())) as recaller,
    ):
        yield library, recaller


def answers(data):
    with memory() as (library, recaller):
        for name, sentence in data["tasks"].items():
            slots = tuple(Slot(slot, "x") for slot in dict.fromkeys(template.slots_in(sentence)))
            library.save(replace(steps.task("x", steps.typing("x"), name=name), sentence=sentence, slots=slots))
        for run in data["runs"]:
            body = Run(run["task"], run["values"], run["status"], run.get("outputs") or {}, run.get("message") or "")
            number = library.store.begin_run(run["task"], 1, "0", as_json(body))
            library.store.db.rows(
                "update runs set started = ?, status = ? where id = ?", run["started"], run["status"], number
            )
        for case in data["questions"]:
            run = answer_to(case["question"], library, recaller)
            # Times and the numbers of runs must not pass for the number that was asked for.
            message = (
                re.sub(r" at \d\d:\d\d|run \d+|(?<=: )\d+(?:, \d+)+(?=\.$)|-0(?=\d\b)", " ", run.message) if run else ""
            )
            is_right = all(has(message, text) for text in case["has"]) and not any(
                has(message, text) for text in case["lacks"]
            )
            verdict = "right" if is_right else "wrong" if run and run.status == "done" else "asked"
            yield verdict, f"{case['question']} {case['has']} not {case['lacks']} -> {run.message if run else None}"


def answer_to(question, library, recaller):
    """As a request goes: what is not plainly about the past is answered only if no task is guessed for it."""
    if questions.is_about_the_past(question, TODAY):
        return questions.about_the_past(library, recaller, question, TODAY)
    tasks = [one.task for one in library.tasks()[0]]
    if understand(question, tasks) or proposals(library, recaller, question, tasks)[0]:
        return None
    run = questions.about_the_past(library, recaller, question, TODAY)
    return run if run and run.outputs else None


def has(message, text):
    return bool(
        re.search(rf"(?<![\w.]){re.escape(text.replace(',', ''))}(?!\w)", message.replace(",", ""), re.IGNORECASE)
    )


def requests(data):
    tasks = [task_from(*entry) for entry in data["tasks"].items()]
    with memory() as (library, recaller):
        for request, *wanted in data["requests"]:
            found = understand(request, tasks) or proposals(library, recaller, request, tasks)[0]
            got = [[one.task.name, *(one.values.get(slot.name) for slot in one.task.slots)] for one in found]
            if wanted:
                yield (
                    "right" if got == [wanted] else "another guess" if got else "no guess",
                    f"{request} {wanted} -> {got}",
                )
            else:
                yield "other request, guessed" if got else "other request, refused", f"{request} -> {got}"


def names(data):
    for lesson in data:
        sentence, given = Sentence(lesson["sentence"]), {}
        for action in lesson["actions"]:
            if text := action.get("reads"):
                given[text] = sentence.add_reading(action["label"], text)
            elif text := action.get("types"):
                given |= dict.fromkeys([text], next(iter(template.slots_in(sentence.typed(text, action["label"]))), ""))
            elif spans := sentence.spans_said(action["clicks"]):
                given[action["clicks"]] = sentence.claim(spans[0], action["label"], "choice").name
        for text, good in lesson["good_names"].items():
            is_good = template.words_of(given.get(text, "")) in map(template.words_of, good)
            yield "right" if is_good else "not listed", f"{lesson['sentence']}: {text} -> {given.get(text)} {good}"


SETS = {
    "conditions": conditions,
    "derived from one": lambda data: derived(data, 1),
    "derived from two": lambda data: derived(data, 2),
    "questions": answers,
    "requests": requests,
    "names": names,
}


def main(edition="6", *wanted):
    for name, score in SETS.items():
        if not wanted or name.split()[0] in wanted:
            file = Path(__file__).parent / "meaning" / edition / f"{name.split()[0]}.json"
            with mock.patch("deskhand.task.text.dates.today", return_value=TODAY):
                results = list(score(json.loads(file.read_text("utf-8"))))
            for verdict, case in results:
                if verdict not in ("right", "other request, refused"):
                    print(f"  {verdict}: {case}")
            print(f"{name}: {dict(Counter(verdict for verdict, _ in results).most_common())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
