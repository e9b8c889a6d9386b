"""Tasks and runs as they are printed: the data, and the lines for a person."""

import shlex
from typing import Any

import msgspec

from deskhand.service.library import SavedRun, SavedTask
from deskhand.task.run import Run
from deskhand.task.template import fill
from deskhand.task.wording import describe_step

View = tuple[dict[str, Any], list[str]]


def result(run: Run) -> View:
    data = {name: getattr(run, name) for name in ("status", "task", "values", "outputs", "message", "seconds")}
    return data, [*(f"{name}: {value}" for name, value in run.outputs.items()), run.message]


def task_line(saved: SavedTask) -> View:
    task, sentence = saved.task, fill(saved.task.sentence, {})
    data = {"task": task.name, "sentence": sentence, "version": saved.version, "saved": saved.saved}
    return data | {"slots": [slot.name for slot in task.slots]}, [f"{task.name}: {sentence}"]


def task_page(saved: SavedTask) -> View:
    task, (data, lines) = saved.task, task_line(saved)
    steps = [{"description": describe_step(step, {}), "commits": step.commits} for step in task.steps]
    start = {"app": task.start.place.app, "title": fill(task.start.place.title, {}), "command": task.start.command}
    lines += [f"Version {saved.version}, saved {_when(saved.saved)}"]
    lines += [f'Starts in {start["app"]}, "{start["title"]}"'] if start["app"] else []
    lines += [f"Opens it with: {shlex.join(task.start.command)}"] if task.start.command else []
    lines += [f"Slot {s.name}: " + ("a secret" if s.secret else f'for example "{s.example}"') for s in task.slots]
    lines += [f"{n}. {s['description']}{' (asks first)' * bool(s['commits'])}" for n, s in enumerate(steps, 1)]
    examples = {slot.name: slot.example for slot in task.slots if not slot.secret}
    return data | {"examples": examples, "start": start, "steps": steps}, lines


def run_line(saved: SavedRun) -> View:
    run = saved.run
    read = "".join(f", {name}: {value}" for name, value in run.outputs.items())
    line = f"Run {saved.id}, {_when(saved.started)}: {run.task}, {run.status}{read}"
    return result(run)[0] | {"run": saved.id, "started": saved.started}, [line]


def run_page(saved: SavedRun) -> View:
    run, (data, lines) = saved.run, run_line(saved)
    lines += [f'With {name} = "{value}"' for name, value in run.values.items()]
    for step in run.steps:
        lines += [f"{step.number}. {step.description} ({step.seconds:.1f} s)", *(f"   {line}" for line in step.looked)]
        lines += [f"   Chose ({step.chose.x}, {step.chose.y}) by: {step.why}."] if step.chose else []
        lines += [f"   Result: {step.evidence}."] if step.evidence else []
        lines += [f"   Pictures: {', '.join(filter(None, (step.before, step.after)))}"] if step.after else []
    lines += [run.message, f"The pictures are in {saved.folder}"]
    steps = [msgspec.structs.asdict(step) for step in run.steps]
    return data | {"steps": steps, "folder": str(saved.folder)}, lines


def _when(timestamp: str) -> str:
    return timestamp[:16].replace("T", " ")
