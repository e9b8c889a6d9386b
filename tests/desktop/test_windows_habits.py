"""What Windows does differently with keys, buttons, windows and files. Its own calls are replaced."""

import ctypes
import sys
import types
from pathlib import Path
from unittest import mock

import pytest

from deskhand.desktop import hotkeys
from deskhand.desktop.documents import names_file
from deskhand.desktop.portable.portable_listener import KeyDecoder
from deskhand.desktop.portable.space import Space
from deskhand.desktop.programs import with_page, without_stale_words
from deskhand.desktop.win32 import user32, win32_session, window_kinds
from deskhand.desktop.win32.virtual_keys import HookDecoder
from deskhand.desktop.win32.win32_desktop import Win32Desktop, lasting
from deskhand.desktop.win32.win32_ears import Win32Ears
from deskhand.desktop.win32.window_kinds import WS_EX_LAYERED, WS_EX_TRANSPARENT, WS_POPUP, RawWindow
from deskhand.replay.start import _document_of
from deskhand.screen.matching import same_title
from deskhand.service.triggers.events import folder_watch
from deskhand.task.display.cursor_and_hotkeys import OVERLAY_TITLE
from deskhand.task.model.steps import Place, Press
from deskhand.task.model.tasks import Launch, Start
from deskhand.teaching.recording.gestures import GestureReader

SPACE = Space((0, 0), 1)
ALT, WIN, CTRL, SHIFT, F12, TAB, ENTER = 0xA4, 0x5B, 0xA2, 0xA0, 0x7B, 0x09, 0x0D
KEY_DOWN, KEY_UP, WHEEL = 0x100, 0x101, 0x20A


def typed(key, scan, held, caps_lock):
    return chr(key) if 0x10 in held else chr(key).lower(), False


def gestures_of(*chords):
    decoder, reader = HookDecoder(KeyDecoder(False), typed, False), GestureReader((0, 0))
    for chord in chords:
        keys = [ord(key) if isinstance(key, str) else key for key in (chord if isinstance(chord, tuple) else [chord])]
        for key, down in [*((key, True) for key in keys), *((key, False) for key in reversed(keys))]:
            reader.hear(decoder.decode(key, 0, down))
    return [(gesture.kind, gesture.text) for gesture in reader.gestures]


def test_taps_of_alt_and_win_are_presses_and_so_are_key_tips():
    tips = [("press", key) for key in ("alt", "h", "o", "i")]
    assert gestures_of(ALT, *"HOI") == tips
    assert gestures_of(ALT, *"HOI250") == [*tips, ("type", "250")]
    assert gestures_of(WIN, *"EXCEL", ENTER) == [("press", "super"), ("type", "excel"), ("press", "enter")]
    assert gestures_of((ALT, TAB), (ALT, SHIFT), (SHIFT, ALT), "A") == [("press", "alt+tab"), ("type", "a")]


class Swallowed(Exception):
    pass


@pytest.fixture
def pynput(monkeypatch):
    """A listener is only its arguments, so that a test can call its hook."""

    def listener(*callbacks, win32_event_filter):
        suppress = mock.Mock(side_effect=Swallowed)
        return types.SimpleNamespace(callbacks=callbacks, hook=win32_event_filter, suppress_event=suppress)

    fake = mock.MagicMock()
    fake.keyboard.Listener = fake.mouse.Listener = listener
    fake.mouse.Button = {name: name for name in ("left", "right", "middle")}
    monkeypatch.setitem(sys.modules, "pynput", fake)
    return fake


@pytest.fixture
def system(monkeypatch):
    """All of Windows' libraries in one."""
    library = mock.MagicMock()
    library.GetSystemMetrics.return_value = library.WTSQuerySessionInformationW.return_value = 0
    library.GetKeyState.return_value = library.OpenProcessToken.return_value = library.OpenProcess.return_value = 0
    for name in ("GetForegroundWindow", "GetAncestor", "WindowFromPoint", "GetKeyboardLayout", "MapVirtualKeyExW"):
        getattr(library, name).return_value = 1
    library.OpenInputDesktop.return_value = 1
    for module in (user32, win32_session):
        monkeypatch.setattr(module, "library", lambda name: library)
    monkeypatch.setattr(user32, "pid_of", lambda window: 1)
    monkeypatch.setattr(win32_session, "pid_of", lambda window: 1)
    return library


@pytest.fixture
def ears(pynput, system):
    ears = Win32Ears(SPACE, (0, 0))
    ears.heard = []
    ears.tell = ears.heard.append
    return ears


def test_the_stop_key_is_heard_but_never_reaches_office(ears):
    hook = ears.keyboard().hook
    for key in (F12, CTRL, SHIFT):
        assert hook(KEY_DOWN, types.SimpleNamespace(vkCode=key, scanCode=0)) is False
    with pytest.raises(Swallowed):
        hook(KEY_DOWN, types.SimpleNamespace(vkCode=F12, scanCode=0))
    assert ears.heard[-1].chord == "ctrl+shift+f12"


def test_a_hotkey_is_registered_and_one_that_is_taken_is_reported(system, capsys):
    system.RegisterHotKey.side_effect, system.GetMessageW.return_value = [1, 0], 0
    hotkeys._listen_on_windows(["ctrl+shift+f12", "ctrl+alt+space"])
    assert system.RegisterHotKey.call_args_list[0].args[2:] == (0x4006, F12)
    assert capsys.readouterr().out == "!ctrl+alt+space\n"


@pytest.mark.parametrize(("step", "notches"), [(30, -2), (-30, 2)])
def test_a_touchpads_small_steps_add_up_both_ways(ears, step, notches):
    hook = ears.mouse().hook
    for _ in range(9):
        hook(WHEEL, types.SimpleNamespace(mouseData=(step & 0xFFFF) << 16, pt=types.SimpleNamespace(x=1, y=1)))
    assert sum(event.notches[1] for event in ears.heard) == notches


def test_a_double_click_may_be_as_slow_as_the_system_allows(ears, system):
    system.GetDoubleClickTime.return_value, reader = 500, GestureReader((0, 0))
    on_click = ears.mouse().callbacks[1]
    with mock.patch("time.monotonic", side_effect=[1, 1.1, 1.45, 1.55]):
        for down in (True, False) * 2:
            on_click(5, 5, types.SimpleNamespace(name="left"), down)
    for event in ears.heard:
        reader.hear(event)
    assert [gesture.count for gesture in reader.gestures] == [2]


def lock(system, flags):
    def answer(server, session, kind, info, size):
        info._obj.contents = win32_session._SessionInfo(level=1, flags=flags)
        return 1

    system.WTSQuerySessionInformationW.side_effect = answer


@pytest.fixture
def desktop(pynput, system, monkeypatch):
    """It is made while the screen is locked, when no picture can be taken."""
    monkeypatch.setattr("mss.MSS", lambda: mock.Mock(grab=lambda monitor: pytest.fail("it took a picture")))
    lock(system, 0)
    return Win32Desktop()


def test_the_lock_screen_is_known_before_the_first_picture(desktop, system):
    assert "locked" in desktop.obstacle()
    lock(system, 1)
    assert desktop.obstacle() is None


def test_a_left_handed_user_gets_the_primary_button(desktop, system, pynput):
    system.GetSystemMetrics.side_effect = lambda number: number == 23
    (mouse := pynput.mouse.Controller()).position = (1, 1)
    desktop.button("left", down=True)
    mouse.press.assert_called_once_with("right")


def test_a_space_is_sent_as_its_key(desktop, system):
    desktop.send_character(" ")
    assert [call.args[1][0].key.key for call in system.SendInput.call_args_list] == [0x20, 0x20]


def test_a_file_that_is_open_for_writing_is_not_taken_yet(system, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Windows")
    monkeypatch.setattr(ctypes, "get_last_error", lambda: 32, raising=False)
    system.CreateFileW.side_effect = [ctypes.c_size_t(-1).value, 40]
    assert [folder_watch._is_being_written(Path("orders.csv")) for _ in range(2)] == [True, False]


def test_an_invisible_overlay_covers_nothing_but_our_own_cursor_is_still_listed():
    def raw(title, **more):
        return RawWindow(len(title), 7, title, "CEF-OSC-WIDGET", (0, 0, 1920, 1080), WS_POPUP, **more)

    clicks_through = WS_EX_LAYERED | WS_EX_TRANSPARENT
    raws = raw("NVIDIA", extended_style=clicks_through), raw("Clear", is_clear=True), raw("Notes")
    raws += (raw(OVERLAY_TITLE, extended_style=clicks_through),)
    assert [one.title for one in window_kinds.shown(raws, 0, SPACE, str, 23)] == ["Notes", OVERLAY_TITLE]


def test_a_workbook_is_known_by_a_title_without_its_extension():
    assert names_file("February  [Read-Only] - Excel", Path("February.xlsx"))
    assert not names_file("February 2 - Excel", Path("February.xlsx"))
    assert without_stale_words(("EXCEL.EXE", "January.xlsx"), "February - Excel") == ("EXCEL.EXE",)
    assert without_stale_words(("python", "shop.py"), "Orders - Shop") == ("python", "shop.py")
    start = Start(place := Place("EXCEL", "main", "February - Excel", (9, 9)), ("EXCEL.EXE", "February.xlsx"), "/books")
    assert _document_of(start, Press(id=1, place=place, chord="f2")) == Path("/books/February.xlsx")


def test_edge_and_store_applications_can_be_opened_again():
    edge = without_stale_words(("msedge.exe", "--no-startup-window", "--win-session-start"), "Orders")
    assert with_page(Launch(edge), "https://shop.example/").command == ("msedge.exe", "https://shop.example/")
    notepad = r"C:\Program Files\WindowsApps\Microsoft.WindowsNotepad_11.2\Notepad.exe"
    by_name = lasting(Launch((notepad,)), lambda: "Notepad_8w!App")
    assert by_name.command == ("explorer.exe", r"shell:AppsFolder\Notepad_8w!App")
    assert lasting(Launch((notepad, "a.txt")), lambda: "Notepad_8w!App").command == ("Notepad.exe", "a.txt")


@pytest.mark.parametrize(
    ("taught", "shown", "is_same"),
    [
        ("Orders - Work - Microsoft\u200b Edge", "Orders and 2 more pages - Work - Microsoft\u200b Edge", True),
        ("Orders - Shop - Microsoft Edge", "Orders and 1 more page - Shop - Microsoft Edge", True),
        ("Orders - Chromium", "Orders und 3 weitere Seiten - Profile 1 - Microsoft Edge", True),
        ("Orders - Microsoft Edge", "Offers and 2 more pages - Microsoft Edge", False),
    ],
)
def test_edges_other_tabs_are_no_part_of_a_title(taught, shown, is_same):
    assert same_title(taught, {}, shown) == is_same
