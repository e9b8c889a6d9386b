"""Converts an earlier release's tasks to the current format, with their approvals and the places of stuck runs."""

import contextlib

import msgspec

from deskhand.task.errors import BadInput
from deskhand.task.formats import format3
from deskhand.task.formats.upgrade import digest, upgraded
from deskhand.task.model import Task
from deskhand.task.plan import plan
from deskhand_memory.store import Store

_DAMAGED = (msgspec.DecodeError, BadInput, LookupError, TypeError, RecursionError)


def upgrade(store: Store) -> None:
    """Upgrades everything in one transaction. A damaged record is left as it is, and is reported when it is used."""
    former, approvals = store.former, dict[str, str]()
    with store.db.writing():
        for name, version, body in former.tasks():
            with contextlib.suppress(*_DAMAGED):
                task = upgraded(old := msgspec.json.decode(body, type=format3.TaskV3))
                approvals[digest(old)], body = digest(task), msgspec.json.encode(task).decode()
                for number, run in former.stuck_runs(name, version):
                    with contextlib.suppress(*_DAMAGED):
                        former.replace_run(number, _with_paths(run, task))
            former.replace_task(name, version, body)
        for old_digest, new_digest in approvals.items():
            former.replace_approval(old_digest, new_digest)


def _with_paths(body: str, task: Task) -> str:
    """Converts a run's place from the old index into its plan to a path of step ids."""
    run = msgspec.json.decode(body)
    paths = plan(task, run["values"]).paths
    position = run.pop("position", 0)
    for step in run.get("steps", ()):
        step["path"] = paths[min(step.pop("position", 0), len(paths) - 1)]
    run["at"], run["past"] = paths[min(position, len(paths) - 1)], position >= len(paths)
    return msgspec.json.encode(run).decode()
