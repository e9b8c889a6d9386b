"""Picks out of the service's events what the user is to be told while they are away."""

from dataclasses import dataclass
from typing import NamedTuple

from deskhand.task.events import EndEvent, Event, NoticeEvent

# Whoever has only just asked for something, or been asked, is still looking.
AWAY_SECONDS = 30
_NOTICES = {"help": "needs you", "paused": "is no longer run on its schedule", "skipped": "was skipped"}
_NOTICES |= {"result": "has news"}
_ENDS = {"stuck": "needs you", "failed": "has failed", "unknown": "needs you", "done": "is done"}


class Occasion(NamedTuple):
    task: str
    what: str  # such as "needs you"
    place: str
    details: str
    run: int = 0
    is_good: bool = False
    delay: float = 0
    is_over: bool = False  # a letter about this need not go any more


@dataclass
class _WatchedJob:
    task: str
    began: float
    is_triggered: bool
    run: int = 0  # the latest; a batch has one for each row


class Occasions:
    def __init__(self) -> None:
        self._jobs: dict[int, _WatchedJob] = {}

    def of(self, event: Event, now: float) -> Occasion | None:
        if event["event"] == "notice":
            return _of_notice(event)
        if event["event"] == "job":
            self._jobs[event["job"]] = _WatchedJob(event["task"], now, "run" in event)
        if not (job := self._jobs.get(event.get("job", 0))):
            return None
        task = job.task
        if event["event"] == "run":
            job.task, job.run = event["task"], event["run"]
        elif event["event"] == "question" and event["kind"] != "step":
            return Occasion(task, "has a question", "desktop", event["message"], delay=AWAY_SECONDS)
        elif event["event"] == "answered":
            return Occasion(task, "has a question", "", "", is_over=True)
        elif event["event"] == "end":
            del self._jobs[event["job"]]
            if ending := _of_end(event, task, job.run):
                # A trigger's run that needs help posts a notice of its own.
                return ending if (ending.is_good if job.is_triggered else now - job.began >= AWAY_SECONDS) else None
        return None


def _of_notice(event: NoticeEvent) -> Occasion | None:
    if event["kind"] == "storage":
        return Occasion("", "has news about its disk", "history", event["message"])
    what, place = _NOTICES.get(event["kind"]), f"run/{event['run']}"
    return Occasion(event["task"], what, place, event["message"], event["run"]) if what else None


def _of_end(event: EndEvent, task: str, run: int) -> Occasion | None:
    if "error" in event:
        error = event["error"]
        return Occasion(task, "has failed", "history", error["message"]) if error["code"] != "stopped" else None
    result = dict(event["result"])
    if not (what := _ENDS.get(str(result.get("status")))) or not run:
        return None
    outputs = result["outputs"]
    assert isinstance(outputs, dict)
    details = " ".join([str(result["message"]), *(f"{name}: {value}." for name, value in outputs.items())])
    return Occasion(task, what, f"run/{run}", details, run, result["status"] == "done")
