"""What each back end must do. Each runs in a process of its own, as pynput and pyautogui bind to one display."""

import json
import sys
from pathlib import Path

import pytest

from support.display import wait_for

DRIVER = Path(__file__).parents[1] / "support/drive_desktop.py"


@pytest.fixture(params=["x11", "portable"])
def drive(request, screen, depot):
    depot.open("text", at=(200, 150))
    (screen.home / ".Xauthority").touch()
    process = screen.start(sys.executable, DRIVER, request.param, pipes=True)

    def ask(expression):
        print(expression, file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    return ask


def test_it_sees_the_screen_its_windows_and_the_pointer(drive, screen):
    drive("desktop.move((321, 234))")
    assert drive("desktop.grab().image.shape") == [950, 1500, 3]
    assert drive("desktop.grab().pointer") == [321, 234]
    assert drive("desktop.grab().image[400, 500].tolist()") == [255, 255, 255]
    assert drive("desktop.grab().active.title") == "Depot"
    assert drive("desktop.grab().window_at((500, 400)).pid") == screen.window("Depot").pid
    assert drive("desktop.obstacle()") is None


def test_it_types_clicks_and_presses_chords(drive, depot):
    drive("list(desktop.write('one two\\nthree'))")
    wait_for(lambda: depot.text == "one two\nthree", "the text", 10)
    first_word = depot.box("place(text)")
    drive(f"desktop.move({(first_word.x + 12, first_word.y + 12)}), desktop.click('left', 2)")
    wait_for(lambda: depot("text.textCursor().selectedText()") == "one", "a double click", 10)
    drive("desktop.key('ctrl', True), desktop.key('a', True), desktop.release_all()")
    drive("desktop.key('backspace', True), desktop.release_all()")
    wait_for(lambda: depot.text == "", "the chord", 10)


def test_it_turns_the_wheel_by_notches(drive, depot):
    depot("text.setPlainText('line\\n' * 200)")
    drive("desktop.move((500, 400)), desktop.wheel((0, 4))")
    wait_for(lambda: depot("text.verticalScrollBar().value()") == 12, "three lines a notch", 10)


def test_it_lets_go_of_all_that_it_holds(drive, screen):
    drive("desktop.move((500, 400)), desktop.key('shift', True), desktop.button('left', True)")
    assert len(wait_for(lambda: screen.held()[1:] and screen.held(), "both to be down", 10)) == 2
    drive("desktop.release_all()")
    wait_for(lambda: not screen.held(), "both to be up", 10)


def test_it_hears_gestures(drive, person):
    drive("listen()")
    person.click((400, 300), times=2)
    person.type("Hi there")
    person.press("ctrl+a")
    person.scroll((400, 300), 2)
    wanted = [
        ["click", 2, "", [400, 300]],
        ["type", 1, "Hi there", [0, 0]],
        ["press", 1, "ctrl+a", [0, 0]],
        ["wheel", 1, "", [400, 300]],
    ]
    wait_for(lambda: len(drive("heard()")) == 4, "four gestures", 10)
    assert drive("heard()") == wanted


def test_it_has_one_lease(drive):
    assert drive("leased_twice()").startswith("Another lesson or run")
