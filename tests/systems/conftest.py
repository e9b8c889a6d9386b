"""These tests run on every system. Outside Linux, give pytest `--confcutdir tests/systems`, as the rest needs X11."""

import contextlib
import json
import os
import time

import pytest

from support.any_system import IS_LINUX, Helper, NativePerson, wait_for


@pytest.fixture
def env(request):
    if not IS_LINUX:
        return dict(os.environ)
    screen = request.getfixturevalue("screen")
    (screen.home / ".Xauthority").touch()
    return screen.env


@pytest.fixture
def user(request):
    return request.getfixturevalue("person") if IS_LINUX else NativePerson()


@pytest.fixture
def started(env):
    with contextlib.ExitStack() as stack:
        yield lambda *words: stack.enter_context(contextlib.closing(Helper(*words, env=env)))


@pytest.fixture(params=["x11", "portable"] if IS_LINUX else ["native"])
def drive(request, started):
    return started("drive_desktop.py", request.param)


@pytest.fixture
def open_depot(started, drive):
    def open_it(view, at=(200, 150), title="Depot", **options):
        depot = started("apps/qt_app.py", json.dumps({"view": view, "title": title} | options))
        depot(f"window.setGeometry({at[0]}, {at[1]}, 620, 400)")
        wait_for(
            lambda: drive(f"bool(window({title!r})) and abs(window({title!r}).box.x - {at[0]}) < 30"), "its window"
        )
        drive(f"desktop.activate(window({title!r}))")
        wait_for(lambda: depot("window.isActiveWindow()"), "the focus")
        time.sleep(0.3)  # a new window is told where the pointer is, and Wine then takes that for its place
        return depot

    return open_it
