"""A run presses only what was taught. The one exception closes a notice, once, and the result names it."""

import pytest

from deskhand.task.display.accessible import State
from support.fakes.fake_desktop import perform, teach
from support.fakes.paper import box, button, text
from support.fakes.paper_apps import accounts, bank

COOKIES = "We use cookies to count visitors"


def covered(words, label, stays=False):
    """The list of accounts, under a bar that hides its third row."""

    def press():
        app.pressed.append(label)
        app.page = app.page if stays else accounts

    def page(app):
        bar = text(words, 210, 168), button(label, 500, 168, press)
        return [*accounts(app), box("dialog", (200, 155, 420, 42), *bar, states=State.MODAL)]

    app = bank(pressed=[])
    app.page = page
    return app


@pytest.fixture(scope="module")
def closing():
    app = bank()
    return teach(app, "Close the account of Ana Lima", ("click", app.middle_of("Close")))


def close_wei(task, app, **options):
    return perform(task, app, options=options, **{task.slots[0].name: "Wei Sato"})


def test_a_notice_is_closed_and_named(closing):
    run = close_wei(closing, app := covered(COOKIES, "Reject all"))
    assert (run.status, app.pressed, app.log) == ("done", ["Reject all"], ["Wei Sato"]), run.message
    assert f'I closed "{COOKIES}" with "Reject all".' in run.message


def test_a_notice_that_stays_is_pressed_only_once(closing):
    run = close_wei(closing, app := covered(COOKIES, "Reject all", stays=True))
    assert (run.status, app.pressed, app.log) == ("stuck", ["Reject all"], [])


@pytest.mark.parametrize("words", ["Payments waiting for you", "3 invitations", "Tracked changes"])
def test_a_bar_that_is_no_notice_is_never_pressed(closing, words):
    run = close_wei(closing, app := covered(words, "Reject all"))
    assert (run.status, app.pressed, app.log) == ("stuck", [], [])


def test_what_the_lesson_showed_is_no_notice(closing):
    run = close_wei(closing, app := covered(COOKIES, "Reject all"), was_in_lesson=lambda app, words: words == COOKIES)
    assert (run.status, app.pressed) == ("stuck", [])
