"""The routes for the service itself, and for its jobs."""

import os
import threading
from importlib import metadata
from typing import Annotated, Literal

from msgspec import Meta
from typing_extensions import TypedDict

from deskhand.client.local import SESSION_VARIABLES
from deskhand.service.api.routing import route
from deskhand.service.desktops.desktop_registry import DesktopRegistry
from deskhand.service.jobs import job_requests
from deskhand.service.jobs.job_runner import JobRunner
from deskhand.service.jobs.triggered_runs import TriggeredRuns
from deskhand.service.library.text_limits import check_text
from deskhand.service.notifying.notifier import Notifier
from deskhand.task.display.geometry import Point
from deskhand.task.errors import BadInput
from deskhand.task.events import Event
from deskhand.task.reply_models import JobDescription

LONGEST_POLL = 30


class ActiveJob(JobDescription):
    job: int


class ServiceStatus(TypedDict):
    version: str
    pid: int
    has_desktop: bool
    jobs: list[ActiveJob]
    failing_channels: list[str]  # those that could not take the last notice


class SubmittedJob(TypedDict):
    job: int


class QueuedRun(TypedDict):
    run: int


class JobEvents(TypedDict):
    events: list[Event]
    next: int


@route("GET", "/status")
def status(jobs: JobRunner, desktops: DesktopRegistry, notifier: Notifier) -> ServiceStatus:
    """Returns the version, the jobs under way, and the channels that fail."""
    return {
        "version": metadata.version("deskhand"),
        "pid": os.getpid(),
        "has_desktop": desktops.has_own,
        "jobs": [{"job": job.number, **job.about} for job in jobs.under_way()],
        "failing_channels": [one["channel"] for one in notifier.channels() if one["problem"]],
    }


@route("POST", "/end")
def end(ending: threading.Event) -> None:
    """Ends the service."""
    ending.set()


@route("POST", "/session")
def adopt_session(desktops: DesktopRegistry, variables: dict[str, str]) -> None:
    """Tells the service the `DISPLAY` and other variables of the present login. `Client` does this itself."""
    for name in SESSION_VARIABLES:
        check_text(value := variables.get(name, ""), name)
        if name == "XAUTHORITY" and desktops.has_own:
            desktops.own.session.cookies.adopt(value)
        elif value:
            os.environ[name] = value
        else:
            os.environ.pop(name, None)


@route("POST", "/jobs")
def submit(jobs: JobRunner, work: job_requests.JobRequest) -> SubmittedJob:
    """Starts a job, and returns its number as `job`."""
    return {"job": jobs.submit(work).number}


@route("POST", "/schedule/run")
def run_schedule(triggered: TriggeredRuns, number: int) -> QueuedRun:
    """Runs a timed schedule now."""
    return {"run": triggered.run_now(number)}


@route("GET", "/job")
def job_events(
    jobs: JobRunner,
    job: int,
    since: Annotated[int, Meta(ge=0, le=2**31)] = 0,
    wait: Annotated[float, Meta(ge=0, le=LONGEST_POLL)] = 0,
) -> JobEvents:
    """Returns the `events` from index `since` on, and the `next` index. It waits for up to 30 seconds."""
    events, next_index = jobs.find(job).since(since, wait)
    return {"events": events, "next": next_index}


@route("POST", "/job/answer")
def answer(jobs: JobRunner, job: int, question: int, answer: bool | str) -> None:
    """Answers a job's question."""
    jobs.find(job).answer(question, answer)


@route("POST", "/job/stop")
def stop(jobs: JobRunner, job: int) -> None:
    """Stops a job."""
    jobs.find(job).stop()


@route("POST", "/job/steer")
def steer(
    jobs: JobRunner,
    job: int,
    action: Literal["finish", "discard", "pause", "resume", "read", "drop", "note", "remark"],
    point: Point = (0, 0),
    gesture: int = 0,
    text: str = "",
) -> None:
    """Controls a lesson: `finish`, `discard`, `pause`, `resume`, `read`, `drop`, `note` or `remark`."""
    found = jobs.find(job)
    steering = found.context.steering
    if action in ("finish", "discard"):
        steering.discarded = action == "discard"
        found.context.stop.set()
    elif action in ("pause", "resume"):
        steering.paused = action == "pause"
    elif action == "read":
        if steering.paused or not all(0 <= coordinate < 2**15 for coordinate in point):
            raise BadInput("I can read only on the screen, and while the lesson is not paused.")
        steering.reads.put(point)
    elif action == "drop":
        steering.dropped.add(gesture)
    else:
        check_text(text, "The note")
        if action == "remark":
            steering.spoken.append(text)
            text = f"{steering.notes.get(gesture, '')} {text}".strip()
        steering.notes[gesture] = text
    steering.amended()
    found.tell({"event": "steered", "action": action, "gesture": gesture, "text": text})
