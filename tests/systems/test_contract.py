"""What each back end must do. Each runs in a process of its own, as pynput binds to one display."""

import ctypes
import sys

import pytest

from support.any_system import COMMAND_KEY, wait_for

pytestmark = pytest.mark.slow
on_windows = pytest.mark.skipif(
    sys.platform != "win32", reason="it is about Windows; installers/test-windows.sh runs it"
)


@pytest.fixture
def depot(open_depot):
    return open_depot("text")


def has(depot, text):
    return wait_for(lambda: depot("text.toPlainText()") == text, f"the text {text!r}", 10)


def test_it_sees_the_screen_its_windows_and_the_pointer(depot, drive):
    drive("desktop.move((320, 234))")
    size = depot("[round(side * app.devicePixelRatio()) for side in app.primaryScreen().virtualSize().toTuple()]")
    assert drive("desktop.grab().image.shape") == [*size[::-1], 3]
    wait_for(lambda: drive("desktop.grab().pointer") == [320, 234], "the pointer to arrive", 10)
    wait_for(lambda: drive("desktop.grab().image[400, 500].tolist()") == [255, 255, 255], "the white page", 10)
    assert drive("desktop.grab().active.title") == "Depot"
    assert drive("desktop.grab().window_at((500, 400)).pid") == depot("app.applicationPid()")
    assert drive("desktop.obstacle()") is None


def test_it_types_clicks_and_presses_chords(depot, drive):
    drive("list(desktop.write('one two\\nthree'))")
    has(depot, "one two\nthree")
    first_word = depot.box("place(text)")
    drive(f"desktop.move({(first_word.x + 12, first_word.y + 12)})")
    wait_for(lambda: depot("text.underMouse()"), "the pointer to arrive", 10)
    wait_for(lambda: drive("desktop.grab().pointer") == [first_word.x + 12, first_word.y + 12], "it to rest", 10)
    drive("desktop.click('left', 2)")
    wait_for(lambda: depot("text.textCursor().selectedText()").strip() == "one", "a double click", 10)
    drive(f"desktop.key('{COMMAND_KEY}', True), desktop.key('a', True), desktop.release_all()")
    drive("desktop.key('backspace', True), desktop.release_all()")
    has(depot, "")


def test_it_types_any_character_and_selects_with_shift_and_an_arrow(depot, drive):
    drive("list(desktop.write('Zoë <€> 日本'))")
    has(depot, "Zoë <€> 日本")
    drive("desktop.key('shift', True), desktop.key('left', True), desktop.release_all()")
    wait_for(lambda: depot("text.textCursor().selectedText()") == "本", "the selection", 10)


def test_it_turns_the_wheel_by_notches(depot, drive):
    depot("text.setPlainText('line\\n' * 200)")
    drive("desktop.move((500, 400)), desktop.wheel((0, 4))")
    wait_for(lambda: depot("text.verticalScrollBar().value()") == 12, "three lines a notch", 10)


def test_it_lets_go_of_all_that_it_holds(depot, drive):
    held = "[bool(app.queryKeyboardModifiers().value), bool(app.mouseButtons().value)]"
    drive("desktop.move((500, 400)), desktop.key('shift', True), desktop.button('left', True)")
    wait_for(lambda: depot(held) == [True, True], "both to be down", 10)
    drive("desktop.release_all()")
    wait_for(lambda: depot(held) == [False, False], "both to be up", 10)


def test_it_knows_the_order_and_kind_of_windows_and_brings_one_forward(depot, drive, open_depot):
    other = open_depot("shelf", (300, 200), "Other")
    assert drive("desktop.grab().window_at((500, 400)).title") == "Other"
    other("shelf_menu(shelf.visualItemRect(shelf.item(0)).center())")
    entry = other.box("entry('Inspect')").centre
    wait_for(lambda: drive(f"desktop.grab().window_at({entry}).kind") == "popup", "the menu", 10)
    drive("desktop.key('escape', True), desktop.release_all()")
    depot("window.showMinimized()")
    wait_for(lambda: "Depot" in drive("[one.title for one in desktop.hidden_windows()]"), "it to be put away", 10)
    drive("desktop.activate(window('Depot'))")
    wait_for(lambda: drive("desktop.grab().active.title") == "Depot", "it to come forward", 10)


def test_it_hears_gestures(depot, drive, user):
    drive("listen()")
    user.click((400, 300), times=2)
    user.type("Hi there")
    user.press(f"{COMMAND_KEY}+a")
    user.scroll((400, 300), 2)
    wanted = [
        ["click", 2, "", [400, 300]],
        ["type", 1, "Hi there", [0, 0]],
        ["press", 1, f"{COMMAND_KEY}+a", [0, 0]],
        ["wheel", 1, "", [400, 300]],
    ]
    wait_for(lambda: len(drive("heard()")) >= 4, "four gestures", 10)
    assert drive("heard()") == wanted


@on_windows
def test_the_keypad_and_caps_lock_are_heard_as_what_they_type_and_do_not_change_what_is_sent(depot, drive, user):
    drive("listen()")
    if not ctypes.windll.user32.GetKeyState(0x90) & 1:
        user.press("num_lock")
    user.press("0x67", "0x60", "caps_lock", "0x41", "shift+0x42")
    try:
        has(depot, "70Ab")
        assert drive("heard()") == [["type", 1, "70Ab", [0, 0]]]
        drive("list(desktop.write('cD'))")
        has(depot, "70AbcD")
    finally:
        user.press("caps_lock")


def test_it_has_one_lease(drive):
    assert drive("leased_twice()").startswith("Another lesson or run")


@on_windows
def test_a_file_has_a_writer_only_while_it_is_open_for_writing(tmp_path):
    from deskhand.desktop.win32.win32_session import has_a_writer

    with (file := tmp_path / "orders.csv").open("w"):
        assert has_a_writer(str(file))
    assert not has_a_writer(str(file))


@on_windows
def test_the_stop_key_is_heard_and_swallowed(depot, drive, user):
    depot("globals().update(prints=[])")
    depot("__import__('PySide6.QtGui').QtGui.QShortcut('Ctrl+Shift+F12', window, lambda: prints.append(1)) and 0")
    user.press("ctrl+shift+f12")
    wait_for(lambda: depot("prints") == [1], "the shortcut to work while nobody listens", 10)
    drive("listen()")
    user.press("ctrl+shift+f12")
    assert (drive("heard()"), depot("prints")) == ([["press", 1, "ctrl+shift+f12", [0, 0]]], [1])


@on_windows
def test_it_knows_how_long_the_user_has_rested(drive, user):
    user.press("shift")
    assert drive("desktop.idle_seconds()") < 10
