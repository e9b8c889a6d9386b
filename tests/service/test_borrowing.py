"""A schedule's run on a screen that is the user's only one."""

import contextlib
import threading

import numpy as np
from msgspec.structs import replace

from deskhand.service.desktops import borrowing
from deskhand.service.desktops.desktop_queue import DesktopQueue
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box
from deskhand.task.run import HERE

LETTER, SHOP = (Window(number, name, name, "main", Box(0, 0, 9, 9)) for number, name in ((1, "Letter"), (2, "Shop")))


class OnlyScreen:
    def __init__(self, idle, locked=()):
        self.idle, self.locked, self.log, self.shown, self.pointer = list(idle), list(locked), [], [LETTER], (4, 4)

    def grab(self):
        windows = (replace(self.shown[0], active=True), *self.shown[1:])
        return Frame(np.zeros((9, 9, 3), np.uint8), windows, self.pointer, 0)

    def hidden_windows(self):
        return [one for one in (LETTER, SHOP) if one not in self.shown]

    def activate(self, window):
        self.shown = sorted({replace(window, active=False), *self.shown}, key=lambda one: one.id != window.id)

    def minimise(self, window):
        self.shown = [one for one in self.shown if one.id != window.id]

    def move(self, point):
        self.pointer = point

    def obstacle(self):
        return self.locked.pop() if self.locked else None

    def idle_seconds(self):
        return self.idle.pop(0)

    @contextlib.contextmanager
    def kept_awake(self):
        self.log.append("awake")
        yield
        self.log.append("may sleep")

    lease = contextlib.nullcontext

    def close(self):
        pass


def run_on(screen, unasked):
    queue, events = DesktopQueue(HERE, threading.Event()), []
    queue.connect = lambda: screen
    with queue.occupied(events.append, threading.Event(), unasked=unasked):
        screen.log.append("run")
        screen.activate(SHOP)
        screen.move((1, 1))
    return [event["message"] for event in events if event["event"] == "queued"]


def test_it_waits_for_the_lock_and_for_a_rest_and_puts_the_windows_back():
    screen = OnlyScreen(idle=[2, 31], locked=["locked"])
    assert run_on(screen, unasked=True) == ["Waiting until the screen is unlocked.", borrowing.IN_USE]
    assert (screen.log, screen.shown, screen.pointer) == (["awake", "run", "may sleep"], [LETTER], (4, 4))


def test_a_run_that_was_just_asked_for_starts_at_once_and_leaves_its_result_in_front():
    screen = OnlyScreen(idle=[0])
    assert (run_on(screen, unasked=False), screen.shown) == ([], [SHOP, LETTER])


def test_someone_who_never_rests_does_not_hold_a_schedule_up_for_ever():
    assert not borrowing.is_in_use(OnlyScreen(idle=[0]), borrowing.LONGEST_WAIT)
