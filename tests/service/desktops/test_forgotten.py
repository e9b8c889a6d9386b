"""In this process, so that the test can move the clock that idleness is measured by."""

import contextlib
import time
import types

import pytest

from deskhand.service.desktops import own_desktop_queue
from deskhand.service.jobs import job_requests
from deskhand.service.jobs.service import Service
from deskhand.service.library.library import Library
from support.display import wait_for

pytestmark = pytest.mark.slow


def test_a_forgotten_take_over_or_lesson_does_not_hold_the_desktop_for_good(tmp_path, monkeypatch):
    def pass_minutes(minutes):
        monkeypatch.setattr(
            own_desktop_queue, "time", types.SimpleNamespace(monotonic=lambda: time.monotonic() + 60 * minutes)
        )

    monkeypatch.setenv("XAUTHORITY", str(tmp_path / "none"))  # the service points it at a file of its own
    (tmp_path / "service.lock").touch()
    with contextlib.closing(Service(Library(tmp_path))) as service:
        service.open()
        service.desktops.own.take_over()
        pass_minutes(11)
        wait_for(lambda: not service.desktops.own.taken_over, "the desktop to be handed back")

        lesson = service.jobs.submit(job_requests.TeachRequest("greet", "Greet Ana"))
        wait_for(lambda: service.desktops.own.taken_over, "the lesson")
        assert not lesson.ended.wait(1.5)
        pass_minutes(31)
        assert lesson.ended.wait(30)
        assert lesson.since(0, 0)[0][-1]["error"]["message"] == "The lesson was cut short."
        assert not service.desktops.own.taken_over
