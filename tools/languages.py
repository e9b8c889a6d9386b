"""Makes or updates the file of one language for Qt Linguist, and compiles it for the window.

    .venv/bin/python tools/languages.py resources/deskhand_resources/languages/deskhand_de.ts

Qt's lupdate files each text under the class that it stands in. The window looks all texts up in one context instead.
"""

import ast
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from deskhand import ui
from deskhand.ui.language import CONTEXT


def texts():
    nodes = (n for file in Path(ui.__file__).parent.rglob("*.py") for n in ast.walk(ast.parse(file.read_text("utf-8"))))
    calls = (node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr")
    return sorted({call.args[0].value for call in calls})


def values_in(text):
    return sorted(re.findall(r"\{[^{}]*\}|[{}]", text))


def update(file):
    old = ElementTree.parse(file).iter("message") if file.exists() else ()
    known = {message.findtext("source"): message.findtext("translation") for message in old}
    root = ElementTree.Element("TS", version="2.1", language=file.stem.removeprefix("deskhand_"))
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = CONTEXT
    for text in texts():
        if (translation := known.get(text)) and values_in(translation) != values_in(text):
            sys.exit(f'The translation of "{text}" must have the same names in braces. Correct it, and try again.')
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        ElementTree.SubElement(message, "translation", {} if translation else {"type": "unfinished"}).text = translation
    ElementTree.indent(root)
    file.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(file, "utf-8", xml_declaration=True)
    subprocess.run([Path(sys.executable).with_name("pyside6-lrelease"), file], check=True)


if __name__ == "__main__":
    update(Path(sys.argv[1]))
