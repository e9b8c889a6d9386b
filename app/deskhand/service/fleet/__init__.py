"""Runs tasks on the desktops of other machines, through a Temporal server."""

import importlib.util
import re

from deskhand.task.errors import BadInput

_ADDRESS = r"((?:[\w-]+\.)*[\w-]+|\[[0-9a-fA-F:]+\]):(\d{1,5})(?:/([\w.-]{1,100}))?"


def parts_of(address: str) -> tuple[str, str]:
    """Splits a fleet's address into the server and the name of the task queue."""
    if not (found := re.fullmatch(_ADDRESS, address, re.ASCII)) or not 0 < int(found[2]) < 2**16:
        raise BadInput(f'"{address[:80]}" is no address of a fleet. Give one like 127.0.0.1:7233.')
    if not importlib.util.find_spec("temporalio"):
        raise BadInput('A fleet needs more packages. In Deskhand\'s folder, run: pip install ".[fleet]"')
    return f"{found[1]}:{found[2]}", f"deskhand-{found[3]}" if found[3] else "deskhand"
