"""Converts an earlier release's tasks to the current format, with their approvals and the places of stuck runs."""

import contextlib
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from deskhand.service.library.linking import calls_of, first_id_of, linked
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.formats import format4
from deskhand.task.formats.upgrade import digest, former_task, upgraded
from deskhand.task.model.tasks import Task
from deskhand.task.plan import plan
from deskhand.task.text import template
from deskhand_memory.store import Store

_DAMAGED = (msgspec.DecodeError, BadInput, LookupError, TypeError, ValueError, RecursionError)
_TEMPLATES = ("text", "name", "answers", "value", "title", "address", "file", "move_to")  # fields of format 4


def upgrade(store: Store) -> None:
    """Upgrades everything in one transaction. A damaged record is left as it is, and is reported when it is used."""
    former, digests, newest = store.former, dict[str, str](), dict[str, tuple[Any, Task]]()
    with store.db.writing():
        for name, version, body, number in former.tasks():
            with contextlib.suppress(*_DAMAGED):
                task = upgraded(old := former_task(body, number))
                digests[digest(old)], body = digest(task), msgspec.json.encode(task).decode()
                newest[name] = old, replace(task, name=name)
                for run, record in former.stuck_runs(name, version) if number == 3 else ():
                    with contextlib.suppress(*_DAMAGED):
                        former.replace_run(run, _with_paths(record, task))
            former.replace_task(name, version, body)
        for name in (name for name, (_, task) in newest.items() if calls_of(task)):
            with contextlib.suppress(*_DAMAGED):
                old, task = _linked(name, newest)
                digests[digest(old)] = digest(task)
        for old_digest, new_digest in digests.items():
            former.replace_digest(old_digest, new_digest)


def _linked(name: str, tasks: dict[str, tuple[Any, Task]]) -> tuple[format4.TaskV4, Task]:
    """Returns a chain with its tasks filled in, in both formats. Its approval is a hash of that."""
    old, task = tasks[name]
    task = linked(task, lambda other: _linked(other, tasks)[1])

    def filled(call: Any) -> Any:
        if not isinstance(call, format4.DoV4) or not call.task:
            return call
        called, new = _linked(call.task, tasks)
        own = {slot.name: slot.origin or (new.name, slot.name) for slot in new.slots}
        now = {slot.origin: slot.name for slot in task.slots}
        names = {slot: now[origin] for slot, origin in own.items() if origin in now} | dict(call.names)
        called = tree.rewritten(called, partial(_as_called, names, first_id_of(call.id, new)))
        starts = called.start, *called.others
        return replace(call, steps=called.steps, starts=starts, interruptions=called.interruptions)

    slots = msgspec.convert(task.slots, tuple[format4.SlotV4, ...], from_attributes=True)
    return replace(tree.rewritten(old, filled), slots=slots), task


def _as_called(names: dict[str, str], first_id: int, record: Any) -> Any:
    """Renames and numbers a record of format 4, as linking did."""
    changes: dict[str, Any] = {"id": first_id + record.id} if isinstance(record, format4.NodeV4) else {}
    for field, value in asdict(record).items():
        if field in ("slot", "reading") or (
            field == "name" and isinstance(record, format4.ReadV4 | format4.DownloadV4)
        ):
            changes[field] = names.get(value, value)
        elif field in ("values", "record"):
            changes[field] = tuple(template.renamed(text, names) for text in value)
        elif field in _TEMPLATES and not isinstance(record, format4.SlotV4):
            changes[field] = template.renamed(value, names)
        elif field == "names":
            changes[field] = tuple((slot, names.get(name, name)) for slot, name in value)
    return replace(record, **changes)


def _with_paths(body: str, task: Task) -> str:
    """Converts a run's place from the old index into its plan to a path of step ids."""
    run = msgspec.json.decode(body)
    paths = plan(task, run["values"]).paths
    position = run.pop("position", 0)
    for step in run.get("steps", ()):
        step["path"] = paths[min(step.pop("position", 0), len(paths) - 1)]
    run["at"], run["past"] = paths[min(position, len(paths) - 1)], position >= len(paths)
    return msgspec.json.encode(run).decode()
