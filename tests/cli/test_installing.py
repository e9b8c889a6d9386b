"""The wheel outside the checkout, what the installers add and remove, and `deskhand doctor`."""

import os
import plistlib
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from deskhand.cli import installing
from deskhand.client import fetching
from support.command import Deskhand
from support.person import Person

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def test_the_wheel_teaches_and_runs_by_itself_and_is_uninstalled_without_the_data(tmp_path, screen, browser):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    venv.create(prefix := tmp_path / "my programs")
    [packages], home = prefix.glob("lib/*/site-packages"), screen.home
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(packages)
    # The libraries are borrowed, but not the path files that lead to the checkout.
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    (program := prefix / "bin/deskhand").write_text(f'#!/bin/sh\nexec "{prefix}/bin/python" -P -m deskhand "$@"\n')
    program.chmod(0o755)
    shipped = {
        file.relative_to(ROOT / "resources") for file in (ROOT / "resources").rglob("*.*") if file.suffix != ".pyc"
    }
    assert all((packages / file).is_file() for file in shipped)

    def call(*command):
        env = screen.env | {"PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
        return subprocess.run(command, env=env, cwd=home, check=True, capture_output=True, text=True).stdout

    call(prefix / "bin/python", "-m", "deskhand.cli.installing", "add", "--start-at-login")
    [entry], [at_login] = (
        list(home.glob(f"{place}/deskhand*.desktop")) for place in (".local/share/applications", ".config/autostart")
    )
    call("desktop-file-validate", entry, at_login)

    deskhand, person = (
        Deskhand(data := home / ".local/share/deskhand", screen, home / ".local/bin/deskhand"),
        Person(screen),
    )
    browser.open("order")
    with deskhand.lesson("order", "Take an order from Ana Lima"):
        person.click(browser.box("#customer"))
        person.type("Ana Lima")
        person.click(browser.box("#save"))
    browser.open("order")
    assert deskhand.ask("Take an order from Jon Berg").status == "done" and "Jon Berg" in str(browser.log)

    assert str(data) in call(home / ".local/bin/deskhand-uninstall")
    assert not any(map(os.path.lexists, (prefix, entry, at_login, home / ".local/bin/deskhand")))
    assert Deskhand(data)("list").task == "order"


def test_the_bundle_for_macos_and_deleting_the_data(tmp_path, monkeypatch):
    for name, folder in (
        ("HOME", tmp_path),
        ("XDG_CONFIG_HOME", tmp_path),
        ("DESKHAND_HOME", data := tmp_path / "mine"),
    ):
        monkeypatch.setenv(name, str(folder))
    # It stands in for AppleScript's compiler, which copies a program of the system's into the bundle.
    applet = 'mkdir -p "$2/Contents/MacOS" && cp /bin/true "$2/Contents/MacOS/applet"'
    (compiler := tmp_path / "osacompile").write_text(f"#!/bin/sh\n{applet}\n")
    compiler.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    installing.add(prefix := tmp_path / "program", "darwin", False)
    about = plistlib.loads(((contents := tmp_path / "Applications/Deskhand.app/Contents") / "Info.plist").read_bytes())
    assert not (contents / "MacOS" / about["CFBundleExecutable"]).read_bytes().startswith(b"#!")
    assert (contents / "Resources" / about["CFBundleIconFile"]).read_bytes().startswith(b"icns")

    (data / "letter.txt").write_text("not Deskhand's")
    installing.remove(prefix, "darwin", True)
    assert [file.name for file in data.iterdir()] == ["letter.txt"] and not contents.parent.exists()


def test_the_doctor_names_each_fix(tmp_path, screen):
    well = Deskhand(tmp_path / "data", screen)("doctor")
    assert well.exit == 0 and [line["check"] for line in well.lines if line["state"] != "ok"] == ["keyring"]

    (tmp_path / "data/deskhand.db").write_text("no database" * 100)
    ill = Deskhand(tmp_path / "data")("doctor", PATH=str(tmp_path), DESKHAND_MODEL="llama")
    said = {line["check"]: line["message"] for line in ill.lines if line["state"] == "broken"}
    assert ill.exit == 1 and set(said) == {"data folder", "programs", "assistant's desktop", "language model"}
    assert (
        "apt-get install xvfb openbox dbus xclip chromium" in said["programs"] and "model-url" in said["language model"]
    )


def test_a_missing_package_is_said_to_be_on_its_way_only_while_the_installer_lives(tmp_path, monkeypatch):
    monkeypatch.setattr(fetching, "NOTE", note := tmp_path / "fetching")
    error = ModuleNotFoundError(name="faiss")
    note.write_text(f"{os.getpid()} 1 4")
    assert (fetching.progress(), "still being fetched" in fetching.explain_missing(error)) == ((1, 4), True)
    note.write_text(f"{2**22 + 1} 1 4")
    assert (fetching.progress(), "Run the installer again" in fetching.explain_missing(error)) == (None, True)


def test_opening_the_store_does_not_load_pandas_which_training_installs():
    program = "import sys, deskhand.cli.direct; print('pandas' in sys.modules); import pandas; print(pandas.__name__)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False", "pandas"]
