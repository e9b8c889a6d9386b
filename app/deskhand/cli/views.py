"""Tasks and runs as they are printed: the data, and the lines for a person."""

import shlex
from typing import Any, cast

import msgspec

from deskhand.service.library import Memory, SavedRun, SavedTask
from deskhand.task.model import Slot
from deskhand.task.run import Run
from deskhand.task.template import fill
from deskhand.task.wording import describe_interruption, describe_step, outline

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
    steps = [
        {
            "description": condition + describe_step(step, {}),
            "commits": step.commits,
            "ways": [", then ".join(describe_step(other, {}) for other in way) for way in step.ways],
        }
        for step, condition in outline(task.steps)
    ]
    start = {"app": task.start.place.app, "title": fill(task.start.place.title, {}), "command": task.start.command}
    wordings = [fill(wording.sentence, {}) for wording in task.wordings if wording.sentence != task.sentence]
    interruptions = [describe_interruption(click) for click in task.interruptions]
    lines += [*(f"Also: {wording}" for wording in wordings), f"Version {saved.version}, saved {_when(saved.saved)}"]
    lines += [f'Starts in {start["app"]}, "{start["title"]}"'] if start["app"] else []
    lines += [f"Opens it with: {shlex.join(task.start.command)}"] if task.start.command else []
    lines += [_slot_line(task.name, slot) for slot in task.slots]
    for number, ((step, _), shown) in enumerate(zip(outline(task.steps), steps, strict=True), 1):
        lines.append(f"{number}. {shown['description']}{' (asks first)' * step.commits}")
        lines += [f"   or: {way}" for way in cast(list[str], shown["ways"])]
    data |= {"examples": {slot.name: slot.example for slot in task.slots if not slot.secret}, "start": start}
    data |= {"defaults": {slot.name: slot.default for slot in task.slots if slot.default is not None}}
    data |= {"offers": {slot.name: slot.offer for slot in task.slots if slot.offer}}
    return data | {"steps": steps, "wordings": wordings, "interruptions": interruptions}, lines + interruptions


def _slot_line(task: str, slot: Slot) -> str:
    what = {"list": "a list, such as", "switch": "yes or no, such as"}.get(slot.shape, "for example")
    line = f"Slot {slot.name}: " + ("a secret" if slot.secret else f'{what} "{slot.example}"')
    if slot.default is not None:
        line += f'; by default "{slot.default}"' if slot.default else "; optional"
    if slot.offer and slot.default == slot.example:
        line += f". To link it: {shlex.join(['deskhand', 'edit', task, '--default', f'{slot.name}={slot.offer}'])}"
    return line


def memory_line(memory: Memory) -> View:
    data = {name: getattr(memory, name) for name in ("kind", "text", "subject", "value", "created", "task", "run")}
    return data, [f"{_when(memory.created)}  {memory.kind:7}  {memory.text}"]


def run_line(saved: SavedRun) -> View:
    run = saved.run
    read = "".join(f", {name}: {value}" for name, value in run.outputs.items())
    line = f"Run {saved.id}, {_when(saved.started)}: {run.task}, {run.status}{read}"
    return result(run)[0] | {"run": saved.id, "started": saved.started}, [line]


def run_page(saved: SavedRun) -> View:
    run, (data, lines) = saved.run, run_line(saved)
    kept = saved.folder.is_dir()
    lines += [f'With {name} = "{value}"' for name, value in run.values.items()]
    for step in run.steps:
        lines += [f"{step.number}. {step.description} ({step.seconds:.1f} s)", *(f"   {line}" for line in step.looked)]
        lines += [f"   Chose ({step.chose.x}, {step.chose.y}) by: {step.why}."] if step.chose else []
        lines += [f"   Result: {step.evidence}."] if step.evidence else []
        lines += [f"   Pictures: {', '.join(filter(None, (step.before, step.after)))}"] if step.after and kept else []
    lines += [run.message, f"The pictures are in {saved.folder}" if kept else "It has no pictures any more."]
    steps = [{k: v for k, v in msgspec.structs.asdict(step).items() if k != "position"} for step in run.steps]
    return data | {"steps": steps, "folder": str(saved.folder)}, lines


def _when(timestamp: str) -> str:
    return timestamp[:16].replace("T", " ")
