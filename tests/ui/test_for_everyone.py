"""The real window in another language, and as a screen reader finds it."""

import contextlib
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from deskhand.screen.screens import screen_of
from deskhand.service.library.library import Library
from deskhand_resources import themes
from support.display import Screen, wait_for
from support.fakes.steps import click, field, task, typing
from support.window import Window

TOOL = [sys.executable, Path(__file__).parents[2] / "tools/languages.py"]
PAGES = ("Memory", "History", "Phone", "Settings", "Help")
JARGON = re.compile(r"\b(slots?|commits?|anchors?|leases?|locators?|ids?)\b", re.IGNORECASE)


def translate(file, into):
    subprocess.run([*TOOL, file], check=True)
    tree = ElementTree.parse(file)
    for message in tree.iter("message"):
        message.find("translation").text = into(message.findtext("source"))
    tree.write(file, "utf-8")
    return subprocess.run([*TOOL, file], capture_output=True, text=True)


def store_an_order(served):
    with contextlib.closing(Library(served.home)) as library:
        library.save(task("Order {item}", field("Item"), typing("{item}"), click("Save"), name="order", item="tea"))


def test_a_language_is_one_file(screen, served, tmp_path):
    assert translate(tmp_path / "deskhand_de.ts", "«{}»".format).returncode == 0
    with contextlib.closing(
        Window(screen, served, LANGUAGE="de", LANG="de_DE.UTF-8", DESKHAND_LANGUAGES=str(tmp_path))
    ) as window:
        window.wait_for("«Give me something")
        names = {widget["name"] for widget in window.probe()}
        for page in PAGES:
            window.click(f"«{page}»")
            window.wait_for("«Back»")
            names |= {widget["name"] for widget in window.probe()}
    keys = {"Ctrl+Alt+Space", "Ctrl+Shift+F12", "Tab", "F1", "F6", "F11"}
    assert {name for name in names if "«" not in name} <= {"", "Deskhand", *themes(), *keys}


def test_a_translation_that_would_lose_a_value_is_refused(tmp_path):
    refusal = translate(tmp_path / "deskhand_de.ts", lambda text: text.replace("{number}", "{Nummer}"))
    assert refusal.returncode and "the same names in braces" in refusal.stderr


def test_no_text_of_the_window_has_a_programmers_word(tmp_path):
    subprocess.run([*TOOL, file := tmp_path / "deskhand_de.ts"], check=True)
    texts = [source.text for source in ElementTree.parse(file).iter("source")]
    assert len(texts) > 300
    assert [text for text in texts if JARGON.search(text)] == []


def test_the_tree_sense_finds_each_control_with_its_role_and_name(tmp_path, served):
    store_an_order(served)
    (home := tmp_path / "reader").mkdir()
    with (
        contextlib.closing(Screen(home, accessible=True)) as screen,
        contextlib.closing(screen.desktop.accessibility()) as trees,
        contextlib.closing(Window(screen, served)) as window,
    ):

        def heard():
            frame, shown = screen.desktop.grab(), screen.window("Deskhand")
            frame.trees[shown.id] = wait_for(lambda: trees.tree(shown), "a tree")
            return {(one.role, one.name) for one in screen_of(frame, frame.window(shown.id)).elements}

        def check(*expected):
            wait_for(lambda: set(expected) <= heard(), f"{expected} among {heard()}")
            drawn = {widget["name"] for widget in window.probe() if widget["control"]}
            assert drawn - {name for _, name in heard()} == set()

        window.wait_for("Order {item}")
        check(("button", "Teach me a task"), ("field", "What should I do?"), ("text", "Your tasks"))
        window.use("order")
        window.use("Step 2")
        check(("button", "What to type"), ("checkbox", "Item"), ("button", "Delete step 2"))
        for page in PAGES:
            window.use(page)
            check(("button", "Back"))
            window.press("Escape")
