"""The routes for the service itself, and for its jobs."""

import os
from importlib import metadata
from typing import Annotated, Literal

from msgspec import Meta

from deskhand.client.local import SESSION_VARIABLES
from deskhand.service.api.routing import route
from deskhand.service.jobs import job_requests
from deskhand.service.jobs.service import Service
from deskhand.service.library.text_limits import check_text
from deskhand.service.replies import Data
from deskhand.task.display.geometry import Point
from deskhand.task.errors import BadInput

LONGEST_POLL = 30


@route("GET", "/status")
def status(service: Service) -> Data:
    jobs = [{"job": job.number} | job.about for job in service.jobs()]
    return {
        "version": metadata.version("deskhand"),
        "pid": os.getpid(),
        "has_desktop": service.has_desktop,
        "jobs": jobs,
    }


@route("POST", "/end")
def end(service: Service) -> None:
    service.ending.set()


@route("POST", "/session")
def adopt_session(service: Service, variables: dict[str, str]) -> None:
    """The service may have begun before the user's present login, and must find the screen that they now sit at."""
    for name in SESSION_VARIABLES:
        check_text(value := variables.get(name, ""), name)
        if name == "XAUTHORITY" and service.has_desktop:
            service.own.session.keys.adopt(value)
        elif value:
            os.environ[name] = value
        else:
            os.environ.pop(name, None)


@route("POST", "/jobs")
def submit(service: Service, work: job_requests.JobRequest) -> Data:
    return {"job": service.submit(work).number}


@route("GET", "/job")
def events(
    service: Service,
    job: int,
    since: Annotated[int, Meta(ge=0, le=2**31)] = 0,
    wait: Annotated[float, Meta(ge=0, le=LONGEST_POLL)] = 0,
) -> Data:
    return service.job(job).since(since, wait)


@route("POST", "/job/answer")
def answer(service: Service, job: int, question: int, answer: bool | str) -> None:
    service.job(job).answer(question, answer)


@route("POST", "/job/stop")
def stop(service: Service, job: int) -> None:
    service.job(job).stop()


@route("POST", "/job/steer")
def steer(
    service: Service,
    job: int,
    action: Literal["finish", "discard", "pause", "resume", "read", "drop", "note"],
    point: Point = (0, 0),
    gesture: int = 0,
    text: str = "",
) -> None:
    found = service.job(job)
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
        steering.notes[gesture] = text
    steering.amended()
    found.tell({"event": "steered", "action": action, "gesture": gesture, "text": text})
