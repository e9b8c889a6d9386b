"""Tasks, runs and memories as the JSON that the command line prints and the service sends."""

import datetime
from typing import Any

import msgspec

from deskhand.service.library.library import Memory, SavedRun, SavedTask
from deskhand.service.library.loose_words import loose_words
from deskhand.service.library.slot_kinds import kind_of
from deskhand.task import tree
from deskhand.task.model import Step, Type
from deskhand.task.run import Run, result_of
from deskhand.task.step_risk import changes_data, risk_in
from deskhand.task.text.numbers import number_in
from deskhand.task.text.template import fill
from deskhand.task.wording import describe_interruption, describe_step, describe_ways, outline
from deskhand_memory.notices import Notice

Data = dict[str, Any]


def result(run: Run, run_id: int | None = None) -> Data:
    return result_of(run) | ({"run": run_id} if run_id else {}) | ({"fleet": True} if run.workflow else {})


def task_line(saved: SavedTask) -> Data:
    task = saved.task
    data = {"task": task.name, "sentence": fill(task.sentence, {}), "version": saved.version, "saved": saved.saved}
    return data | {"slots": [slot.name for slot in task.slots]}


def task_page(saved: SavedTask) -> Data:
    task = saved.task
    return task_line(saved) | {
        "examples": {slot.name: slot.example for slot in task.slots if not slot.secret},
        "shapes": {slot.name: "secret" if slot.secret else slot.shape for slot in task.slots},
        "kinds": {slot.name: kind_of(slot) for slot in task.slots if not slot.secret},
        "defaults": {slot.name: slot.default for slot in task.slots if slot.default is not None},
        "offers": {slot.name: slot.offer for slot in task.slots if slot.offer},
        "start": {
            "app": task.start.place.app,
            "title": fill(task.start.place.title, {}),
            "command": task.start.command,
        },
        "imported": task.imported,
        "changes_data": any(map(changes_data, tree.steps_in(task.steps, ways=True))),
        "loose": loose_words(task),
        "steps": [_step(step, condition) for step, condition in outline(task.steps)],
        "wordings": [fill(wording.sentence, {}) for wording in task.wordings if wording.sentence != task.sentence],
        "interruptions": [describe_interruption(click) for click in task.interruptions],
    }


def _step(step: Step, condition: str) -> Data:
    data = {
        "description": condition + describe_step(step, {}),
        "commits": step.commits,
        "risk": "commits"
        if step.commits
        else "harmless"
        if risk_in(step) == "harmless" or step.signs_in
        else "unknown",
        "control": step.goal.control if step.goal else "",
        "ways": describe_ways(step, {}),
    }
    typed = {"text": step.text, "secret": step.secret} if isinstance(step, Type) else {}
    return data | typed | {"id": step.id, "action": type(step).__name__.lower(), "label": step.label, "note": step.note}


def memory_line(memory: Memory) -> Data:
    return {name: getattr(memory, name) for name in ("kind", "text", "subject", "value", "created", "task", "run")}


def notice(told: Notice) -> Data:
    return {"notice" if key == "id" else key: value for key, value in told._asdict().items()}


def run_line(saved: SavedRun) -> Data:
    due = saved.due and datetime.datetime.fromtimestamp(saved.due).astimezone().isoformat(timespec="seconds")
    more = {"started": saved.started, "desktop": saved.run.desktop, "schedule": saved.schedule, "due": due}
    return result(saved.run, saved.id) | more | {"remark": saved.run.remark, "request": saved.run.request}


def run_page(saved: SavedRun) -> Data:
    steps = [msgspec.structs.asdict(step) for step in saved.run.steps]
    steps = [
        {key: value for key, value in step.items() if key not in ("path", "enters", "delivered")} for step in steps
    ]
    return run_line(saved) | {"steps": steps, "folder": str(saved.folder), "has_pictures": saved.folder.is_dir()}


def readings(newest_first: list[SavedRun]) -> list[Data]:
    """The oldest first."""
    return [
        {"time": saved.started, "run": saved.id, "values": saved.run.values, "name": name, "value": value}
        | {"number": None if (number := number_in(value)) is None else float(number)}
        for saved in reversed(newest_first)
        for name, value in saved.run.outputs.items()
    ]
