"""Lends a desktop's clipboard for one paste, and then gives back what it held."""

import contextlib
import os
import subprocess
from collections.abc import Iterator

from deskhand.task.errors import Stuck

ANSWER_SECONDS = 5
_KEPT_KINDS = ("UTF8_STRING", "image/png", "text/uri-list")


@contextlib.contextmanager
def on_x11(display: str, text: str) -> Iterator[None]:
    def xclip(*words: str, content: bytes | None = None) -> bytes:
        # After it has taken the clipboard, xclip stays in the background, and would keep a pipe open.
        output = subprocess.PIPE if content is None else subprocess.DEVNULL
        command = ["xclip", "-selection", "clipboard", *words]
        env = os.environ | {"DISPLAY": display}
        try:
            done = subprocess.run(
                command, input=content, stdout=output, stderr=subprocess.DEVNULL, env=env, timeout=ANSWER_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Stuck("I paste a text of several lines, and xclip does not work here. Install it.") from error
        return done.stdout or b""

    offered = xclip("-out", "-target", "TARGETS").decode(errors="replace").split()
    kind = next((kind for kind in _KEPT_KINDS if kind in offered), "")
    held = xclip("-out", "-target", kind) if kind else b""
    xclip("-in", content=text.encode())
    try:
        if xclip("-out") != text.encode():  # otherwise the paste would bring in what the user had copied
            raise Stuck("The clipboard did not take my text, so I typed nothing.")
        yield
    finally:
        xclip("-in", "-target", kind or _KEPT_KINDS[0], content=held)


@contextlib.contextmanager
def on_own_screen(text: str) -> Iterator[None]:
    import pyperclip

    try:
        held = pyperclip.paste()
        pyperclip.copy(text)
    except pyperclip.PyperclipException as error:
        raise Stuck(f"I paste a text of several lines, and cannot use the clipboard here: {error}") from error
    try:
        yield
    finally:
        with contextlib.suppress(pyperclip.PyperclipException):
            pyperclip.copy(held)
