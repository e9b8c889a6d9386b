"""A task that was taught on X11 is replayed on the user's own Wayland screen. installers/test-wayland.sh runs this."""

import contextlib
from pathlib import Path

import pytest

from support.apps.orders import teach_order
from support.apps.web import FLAGS
from support.command import Deskhand
from support.compositor import PROGRAMS, Compositor


@pytest.fixture
def compositor(tmp_path):
    if not all(Path(program).exists() for program in PROGRAMS):
        pytest.skip("it needs GNOME's compositor and portals, which installers/test-wayland.sh installs")
    (home := tmp_path / "wayland").mkdir()
    with contextlib.closing(Compositor(home)) as compositor:
        yield compositor


def test_a_task_is_replayed_through_the_portals_once_the_user_allows_it(compositor, deskhand, browser, person):
    browser.open("order")
    teach_order(deskhand, browser, person)
    address, browser.visit = browser.js("location.origin + location.pathname"), 9
    browser.quit()
    options = "--ozone-platform=wayland", "--start-maximized", "--force-renderer-accessibility"
    compositor.start(
        "chromium", *FLAGS, *options, f"--user-data-dir={compositor.home}/profile", f"--app={address}?visit=9"
    )
    assert browser.log == []
    there = Deskhand(deskhand.home, compositor)

    refused = there("teach", "other", "--say", "Do it", "--here")
    assert (refused.exit, "assistant's desktop" in refused.message) == (2, True)
    compositor.answer_portal("Cancel")
    assert "was not shared" in there("ask", "Take an order from Jon Berg", "--here", "--yes").message

    compositor.answer_portal("Allow remote interaction", "Share")
    result = there("ask", "Take an order from Jon Berg", "--here", "--yes")
    assert (result.status, browser.log) == ("done", ["Jon Berg"]), result.message
