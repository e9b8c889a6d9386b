"""How many values are taken rightly out of later files, after one lesson on each layout.

    .venv/bin/python benchmarks/papers.py FOLDER [text] [scans] [lines]

FOLDER has a folder for each layout, as tests/papers/layouts has. The lessons are given in a drawn form.
A scan is a file's picture at 200 dpi: slanted, blurred, noisy and stored as a JPEG.
"""

import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from deskhand.task import tree
from deskhand.task.errors import Stuck
from deskhand.task.model.steps import Typing
from deskhand.task.text import template
from deskhand.task.wording import open_question
from deskhand.values.deriving import texts_of
from deskhand.values.evaluation import Evaluator
from deskhand.values.paper_values import taken_for

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.fakes.ledger import taught
from support.office_papers import scanned


def typed_from(task, values):
    """Return what each step would type, or None where the run would ask."""
    values, texts = dict(values), []
    for step in (one for one in tree.steps_in(task.steps) if isinstance(one, Typing)):
        try:
            for derived in step.derived:
                (values[derived.name],) = texts_of(derived, Evaluator(values))
            texts.append(template.fill(step.text, values) if set(template.slots_in(step.text)) <= set(values) else None)
        except (Stuck, ValueError):
            texts.append(None)
    return texts


def outcome(task, file):
    """Return the values of the file that a run takes without asking, its rows, and why it would ask."""
    if question := open_question(task) or "It learnt no paper." * (not task.papers):
        return None, [], question
    taken = taken_for(task, task.papers[0], file)
    sure = {name: text for name, text in taken.values.items() if name not in taken.doubts}
    return None if taken.fault else sure, taken.rows, taken.fault or str(taken.doubts or "")


def verdicts(task, file, wanted):
    values, _, why = outcome(task, file)
    got = [None] * len(wanted) if values is None else typed_from(task, values)
    found = [
        "right" if ours == theirs else "asked" if ours is None else "wrong"
        for ours, theirs in zip(got, wanted, strict=True)
    ]
    if set(found) != {"right"}:
        print(f"  {file.parent.name}/{file.name}: {found} {got if 'wrong' in found or not why else ''} {why[:200]}")
    return found


def score_lines(folder, truth, counts):
    lines, lesson = truth["lines"], folder / "lesson.pdf"
    task = taught(f"Enter every line of {lesson}", lines["fields"], *lines["files"]["lesson.pdf"][:2])
    for name, wanted in (pair for pair in lines["files"].items() if pair[0] != "lesson.pdf"):
        values, rows, why = outcome(task, folder / name)
        got = None if values is None else [typed_from(task, values | row) for row in rows]
        is_asked = got is None or any(None in row for row in got)
        counts["tables"][verdict := "right" if got == wanted else "asked" if is_asked else "wrong"] += 1
        if verdict != "right":
            print(
                f"  {folder.name}/{name}: its table is {verdict} {why[:200]}",
                *([] if is_asked else [got[:3], wanted[:3], len(got), len(wanted)]),
            )


def score(folder, parts, scratch, counts):
    truth = json.loads((folder / "truth.json").read_text("utf-8"))
    records = {name: [values[field] for field in truth["fields"]] for name, values in truth["files"].items()}
    task = taught(f"Book the {truth['kind']} {folder / 'lesson.pdf'}", truth["fields"], records.pop("lesson.pdf"))
    for part in {"text", "scans"} & set(parts):
        for name in (*records, *truth["others"]):
            file = folder / name
            if part == "scans":
                (scratch / folder.name).mkdir(exist_ok=True)
                file = scanned(file, scratch / folder.name / name, random.Random(f"{folder.name}{name}"))
            if name in records:
                counts[part].update(verdicts(task, file, records[name]))
            elif is_accepted := outcome(task, file)[0] is not None:
                print(f"  {folder.name}/{name} was accepted: {truth['others'][name]}")
            if name not in records:
                counts[f"other files, {part}"]["accepted" if is_accepted else "refused"] += 1
    if "lines" in parts and "lines" in truth:
        score_lines(folder, truth, counts)


def main(folder, *parts):
    counts = {name: Counter() for name in ("text", "scans", "other files, text", "other files, scans", "tables")}
    with tempfile.TemporaryDirectory() as scratch:
        for layout in sorted(one.parent for one in Path(folder).glob("**/truth.json")):
            score(layout.absolute(), parts or ("text", "scans", "lines"), Path(scratch), counts)
    for name, count in counts.items():
        print(f"{name}: {dict(count.most_common())}") if count else None


if __name__ == "__main__":
    main(*sys.argv[1:])
