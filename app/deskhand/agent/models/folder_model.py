"""Asks a model that `deskhand train` made. It runs in a child process, which ends when nobody needs it any more."""

import asyncio
import json
import os
import subprocess
import sys
import weakref
from pathlib import Path

from deskhand.agent.models.exchanges import Answer, Question, Refusal

# A trained reply is short, and a model that rambles would take minutes on a processor.
MOST_TOKENS = 400


class FolderModel:
    def __init__(self, weights: Path) -> None:
        others = {name: value for name, value in os.environ.items() if not name.startswith("DESKHAND_")}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "deskhand.agent.models.chat_model", str(weights)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=others | {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._end = weakref.finalize(self, _end, self._process)

    @property
    def is_running(self) -> bool:
        return self._end.alive

    async def request(self, question: Question) -> Answer:
        """A request that is given up ends the process, or its late answer would be taken for the next one's."""
        try:
            return await asyncio.to_thread(self._ask, question)
        except BaseException:
            self._end()
            raise

    def _ask(self, question: Question) -> Answer:
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(json.dumps([question.text, MOST_TOKENS]).encode() + b"\n")
            self._process.stdin.flush()
            return Answer(*json.loads(self._process.stdout.readline()))
        except (OSError, ValueError) as error:
            raise Refusal("unloaded") from error


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()
