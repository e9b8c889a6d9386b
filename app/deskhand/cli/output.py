"""Prints for a person, or with --json one object a line for a program."""

import json
import re
import sys
import threading
from typing import Any

from deskhand.task.run import Event

_RECORDING = (
    "Recording. Do the task now, then press Ctrl+Shift+F12, or Ctrl+C here.",
    "To have a value read, point at it and tap Ctrl twice.",
)


class Output:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self._lock = threading.Lock()

    def show(self, data: dict[str, Any], *lines: str) -> None:
        with self._lock:
            for line in [json.dumps(data)] if self.as_json else map(harmless, lines):
                print(line, flush=True)

    def event(self, event: Event) -> None:
        if event["event"] == "recording":
            self.show(event, *_RECORDING)
        elif event["event"] == "step":
            self.show(
                event, f"{event['number']}{'/' + str(event['of']) if 'of' in event else ''}. {event['description']}"
            )
        else:
            self.show(event, f"   {event['message']}")

    def error(self, message: str) -> None:
        print(harmless(message), file=sys.stderr, flush=True)


def harmless(text: str) -> str:
    """Text from a screen or a title must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)
