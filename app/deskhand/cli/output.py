"""Prints for a person, or with --json one object a line for a program."""

import json
import re
import sys
import threading
from collections.abc import Mapping
from typing import Any

from deskhand.task.events import Event, ProgressEvent

_RECORDING = (
    "Recording. Do the task now, then press Ctrl+Shift+F12, or Ctrl+C here.",
    "To have a value read, point at it and tap Ctrl twice.",
)


class Output:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self._lock = threading.Lock()
        self._bar: Any = None

    def show(self, data: Mapping[str, object], *lines: str) -> None:
        with self._lock:
            for line in [json.dumps(data)] if self.as_json else map(harmless, lines):
                if self._bar is not None:
                    self._bar.clear()
                print(line, flush=True)

    def event(self, event: Event) -> None:
        if event["event"] == "recording":
            self.show(event, *_RECORDING)
        elif event["event"] == "step":
            self.show(
                event, f"{event['number']}{'/' + str(event['of']) if 'of' in event else ''}. {event['description']}"
            )
        elif event["event"] == "progress":
            self._progress(event)
        elif event["event"] == "row":
            shown = ", ".join(
                f"{name}: {value}" for name, value in (event["values"] | event.get("outputs", {})).items()
            )
            why = f" {event['message']}" if event["status"] not in ("done", "planned") else ""
            self.show(event, f"Row {event['row']} ({shown}): {event['status']}.{why}")
        else:
            self.show(event, f"   {event.get('message', '')}")

    def _progress(self, event: ProgressEvent) -> None:
        if self.as_json:
            self.show(event)
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(desc=event["what"], total=event["of"], initial=event["done"], unit="", mininterval=0)
        self._bar.update(event["done"] - self._bar.n)

    def end_progress(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None

    def error(self, message: str) -> None:
        print(harmless(message), file=sys.stderr, flush=True)


def harmless(text: str) -> str:
    """Escapes control characters, so that text from a screen or a title cannot control the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)
