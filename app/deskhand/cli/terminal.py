"""Asks the person at the terminal questions, and handles Ctrl+C."""

import getpass
import signal
import sys
import threading
from collections.abc import Callable

from deskhand.cli.output import harmless
from deskhand.task.errors import BadInput, Stopped


def has_person() -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    if sys.platform == "win32":  # there, the device NUL passes for a terminal too
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def ask_yes(question: str) -> bool:
    return _prompt(_line, f"{question} [y/N] ").lower() in ("y", "yes")


def ask_value(question: str) -> str:
    return _prompt(_line, f"{question} ")


def ask_secret(name: str) -> str:
    return _prompt(getpass.getpass, f"The {name}: ")


def read_secret(name: str) -> str:
    """Reads a secret from a prompt or a pipe. It never comes from the command line, which other users can see."""
    if not (text := ask_secret(name) if has_person() else sys.stdin.readline(10_000).rstrip("\r\n")).strip():
        raise BadInput(f"I got no {name}. Type or paste it, and press Enter.")
    return text


def on_interrupt() -> threading.Event:
    """Returns an event that SIGINT and SIGTERM set. An exception could strike between a key's press and release."""
    event = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # Set the event from a new thread, because the handler may run while the main thread holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=event.set).start())
    return event


def _line(question: str) -> str:
    print(question, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _prompt(read: Callable[[str], str], question: str) -> str:
    """Asks a question. The end of input gives an empty answer, which counts as no. Ctrl+C stops the command."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return read(harmless(question))
    except EOFError:
        return ""
    except KeyboardInterrupt:
        raise Stopped("You stopped it.") from None
    finally:
        signal.signal(signal.SIGINT, handler)
