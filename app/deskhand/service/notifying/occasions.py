"""Picks out of the service's events what the user is to be told while they are away."""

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


class Occasions:
    def __init__(self) -> None:
        self._jobs: dict[
            int, tuple[str, float, bool]
        ] = {}  # each one's task, its start, and whether a trigger began it

    def of(self, event: Event, now: float) -> Occasion | None:
        if event["event"] == "notice":
            return _of_notice(event)
        if event["event"] == "job":
            self._jobs[event["job"]] = event["task"], now, "run" in event
        if not (job := self._jobs.get(event.get("job", 0))):
            return None
        task, began, is_triggered = job
        if event["event"] == "run":
            self._jobs[event["job"]] = event["task"], began, is_triggered
        elif event["event"] == "question" and event["kind"] != "step":
            return Occasion(task, "has a question", "desktop", event["message"], delay=AWAY_SECONDS)
        elif event["event"] == "answered":
            return Occasion(task, "has a question", "", "", is_over=True)
        elif event["event"] == "end":
            del self._jobs[event["job"]]
            if ending := _of_end(event, task):
                # A trigger's run that needs help posts a notice of its own.
                return ending if (ending.is_good if is_triggered else now - began >= AWAY_SECONDS) else None
        return None


def _of_notice(event: NoticeEvent) -> Occasion | None:
    if event["kind"] == "storage":
        return Occasion("", "has news about its disk", "history", event["message"])
    what, place = _NOTICES.get(event["kind"]), f"run/{event['run']}"
    return Occasion(event["task"], what, place, event["message"], event["run"]) if what else None


def _of_end(event: EndEvent, task: str) -> Occasion | None:
    if "error" in event:
        error = event["error"]
        return Occasion(task, "has failed", "history", error["message"]) if error["kind"] != "stopped" else None
    result = dict(event["result"])
    if not (what := _ENDS.get(str(result.get("status")))) or not ("run" in result or "rows" in result):
        return None
    run, outputs = int(str(result.get("run", 0))), result["outputs"]
    assert isinstance(outputs, dict)
    details = " ".join([str(result["message"]), *(f"{name}: {value}." for name, value in outputs.items())])
    return Occasion(task, what, f"run/{run}" if run else "history", details, run, result["status"] == "done")
