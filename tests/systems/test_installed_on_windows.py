"""Deskhand as the Windows installer leaves it, driven through its command. DESKHAND_SETUP names the installer."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from deskhand.task.display.geometry import Box
from support.any_system import wait_for

pytestmark = pytest.mark.skipif(
    sys.platform != "win32" or "DESKHAND_SETUP" not in os.environ, reason="installers/test-windows.sh runs it"
)
PROGRAMS = Path(os.environ.get("LOCALAPPDATA", "")) / "Programs/Deskhand"
START_MENU = Path(os.environ.get("APPDATA", "")) / "Microsoft/Windows/Start Menu/Programs/Deskhand.lnk"
PICTURES = Path(__file__).parents[2] / "dist"


def start(*words):
    command = [PROGRAMS / "Scripts/deskhand.exe", *map(str, words), "--json"]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)


def deskhand(*words):
    lines = start(*words).communicate(timeout=180)[0].splitlines()
    return json.loads(lines[-1]) if lines else {}


@pytest.fixture(autouse=True)
def no_service_is_left(drive, request):
    yield
    drive(f"photograph({str(PICTURES / f'windows-{request.node.originalname[5:25]}.png')!r})")
    if PROGRAMS.exists():
        deskhand("serve", "--stop")


@pytest.fixture
def lesson(user):
    @contextlib.contextmanager
    def teaching(name, sentence, *words):
        process = start("teach", name, "--replace", "--say", sentence, *words)
        assert json.loads(process.stdout.readline()) == {"event": "recording"}
        time.sleep(1)
        yield
        user.press("ctrl+shift+f12")
        taught = json.loads(process.communicate(timeout=120)[0].splitlines()[-1])
        assert taught.get("event") == "saved", taught["message"]
        print([step["description"] for step in taught["steps"]])

    return teaching


def is_done(sentence):
    result = deskhand("ask", sentence, "--yes")
    assert result["status"] == "done", result["message"]


def test_a_note_is_written_and_saved_in_notepad(lesson, user, drive, tmp_path):
    def front():
        return drive("[(one := desktop.grab().active).app.lower(), one.kind, one.box]")

    def quit_notepad():
        subprocess.run(["taskkill", "/f", "/pid", str(drive("desktop.grab().active.pid"))], capture_output=True)
        wait_for(lambda: front()[0] != "notepad", "Notepad to end")

    program = Path(os.environ["SYSTEMROOT"], "system32", "notepad.exe")
    subprocess.Popen([program])
    wait_for(lambda: front()[0] == "notepad", "Notepad")
    with lesson("note", 'Write "Buy stamps" and save it as errands', "--open", program):
        user.click(Box(*front()[2]).centre)
        user.type("Buy stamps")
        user.press("ctrl+s")
        wait_for(lambda: front()[1] == "dialog", "the dialog")
        time.sleep(1)
        user.type(f"{tmp_path}\\errands.txt")
        user.press("enter")
        time.sleep(1)
    quit_notepad()
    assert deskhand("show", "note")["start"]["command"] == [str(program)]
    is_done('Write "Ring Ida at 5" and save it as calls')
    quit_notepad()
    assert (tmp_path / "calls.txt").read_text("utf-8-sig") == "Ring Ida at 5"


def test_a_cell_is_set_in_a_window_that_has_moved_and_on_a_schedule(lesson, user, open_depot):
    depot = open_depot("grid")
    with lesson("stock", "Set the West stock of Cable to 55"):
        user.click(depot.box("cell('Cable', 'West')"), times=2)
        user.type("55")
        user.press("enter")
    depot.close()
    depot = open_depot("grid", (420, 260), goods=["Glue", "Cable", "Anvil", "Boots", "Chalk"])
    is_done("Set the North stock of Boots to 808")
    assert depot("log") == [["set", "Boots", "North", "808"]]

    slots = deskhand("show", "stock")["examples"]
    new = {"West": "South", "Cable": "Glue", "55": "12"}
    values = [word for slot, example in slots.items() for word in ("--set", f"{slot}={new[example]}")]
    deskhand("settings", "countdown", "0")
    assert deskhand("schedule", "stock", "in 1 minute", "--yes", *values)["status"] == "done"
    wait_for(lambda: depot("log")[1:] == [["set", "Glue", "South", "12"]], "the scheduled run", 150)
    wait_for(lambda: "done" in deskhand("list", "notices").get("message", ""), "its notice")


def test_an_entry_is_chosen_from_a_context_menu(lesson, user, open_depot):
    depot = open_depot("shelf")
    with lesson("share", "Share budget.txt with Sales"):
        user.click(depot.box("icon('budget.txt')"), button=3)
        user.click(depot.box("entry('Share with')"))
        user.click(depot.box("entry('Sales')"))
    depot.close()
    depot = open_depot("shelf", (330, 220), files=["plan.txt", "budget.txt", "notes.txt", "letter.txt"])
    is_done("Share letter.txt with Legal")
    assert depot("log") == [["share", "letter.txt", "Legal"]]


def test_other_words_are_understood_with_the_model_that_it_brought():
    deskhand("ask", "Remember that I am allergic to peanuts")
    assert "peanuts" in deskhand("recall", "food intolerance")["text"]


def test_another_python_of_the_users_does_not_get_in_the_way(monkeypatch, tmp_path):
    (tmp_path / "msgspec.py").write_text("raise SystemExit(7)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHONHOME", str(tmp_path))
    assert deskhand("settings", "sense")["value"] == "auto"


def test_the_window_opens(drive):
    window = subprocess.Popen([PROGRAMS / "pythonw.exe", "-P", "-m", "deskhand"])
    wait_for(lambda: drive("bool(window('Deskhand'))"), "the window")
    wait_for(lambda: drive("shows('Deskhand', 'I work on your screen')"), "it to reach its service", 90)
    drive(f"photograph({str(PICTURES / 'windows-workspace.png')!r})")
    assert window.poll() is None and drive("window('Deskhand').pid") == window.pid
    window.kill()


def test_an_upgrade_keeps_the_data_and_the_uninstaller_removes_the_rest():
    import winreg

    def at_login():
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, r"Software\Microsoft\Windows\CurrentVersion\Run") as key:
            values = [winreg.EnumValue(key, index) for index in range(winreg.QueryInfoKey(key)[1])]
        return [command for name, command, _ in values if name.startswith("deskhand")]

    deskhand("ask", "Remember that my office is Leeds")
    window = subprocess.Popen([PROGRAMS / "pythonw.exe", "-P", "-m", "deskhand"])
    (PROGRAMS / "Lib/of_an_older_version.py").touch()
    subprocess.run([os.environ["DESKHAND_SETUP"], "/S"], check=True)
    assert window.poll() is not None and not (PROGRAMS / "Lib/of_an_older_version.py").exists()
    assert deskhand("ask", "Where is my office?")["outputs"] == {"my office": "Leeds"}
    assert START_MENU.exists() and ["--tray" in command for command in at_login()] == [True]

    subprocess.run([PROGRAMS / "Uninstall.exe", "/S"], check=True)
    wait_for(lambda: not PROGRAMS.exists(), "the program to be removed", 180)
    assert (START_MENU.exists(), at_login()) == (False, [])
    assert (Path(os.environ["LOCALAPPDATA"]) / "deskhand/deskhand.db").exists()
