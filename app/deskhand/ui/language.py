"""Translates the window's own texts with Qt's translation files. It needs no QApplication, so constants can use it."""

import os

from PySide6.QtCore import QLocale, QTranslator

from deskhand_resources import path_of

CONTEXT = "Deskhand"
_translator = QTranslator()
_translator.load(QLocale.system(), "deskhand", "_", os.environ.get("DESKHAND_LANGUAGES") or str(path_of("languages")))


def tr(text: str, /, **values: object) -> str:
    """`text` must be written out in the call, where tools/languages.py finds it. It has a {name} for each value."""
    translated = _translator.translate(CONTEXT, text) or text
    return translated.format(**values) if values else translated
