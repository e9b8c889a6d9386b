"""The installed `deskhand` command, as a user's script would drive it."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from huggingface_hub.constants import HF_HUB_CACHE

from deskhand.client import Client
from support.display import end

PROGRAM = str(Path(sys.executable).with_name("deskhand"))


@dataclass
class Result:
    exit: int
    lines: list
    errors: str

    def __getattr__(self, name):
        return self.lines[-1][name]


class Deskhand:
    def __init__(self, home, screen=None, program=PROGRAM):
        self.home, self.screen, self._program = home, screen, program
        self.env = (screen.env if screen else {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}) | {
            "DESKHAND_HOME": str(home),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
            "HF_HUB_CACHE": HF_HUB_CACHE,
            "XDG_CACHE_HOME": str(platformdirs.user_cache_path()),  # it has the speech model
            "HF_HUB_OFFLINE": "1",
        }
        self.started = []

    def start(self, *words, stdin=subprocess.DEVNULL, **env):
        process = subprocess.Popen(
            [self._program, *map(str, words)],
            env=self.env | env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.started.append(process)
        return process

    def finish(self, process):
        output, errors = process.stdout.read(), process.stderr.read()
        assert "Traceback" not in errors
        return Result(process.wait(), [json.loads(line) for line in output.splitlines()], errors)

    def __call__(self, *words, **env):
        return self.finish(self.start(*words, "--json", **env))

    def answering(self, answers, *words):
        """With a person at a terminal, who gives these answers."""
        ours, theirs = os.openpty()
        os.write(ours, "".join(f"{answer}\n" for answer in answers).encode())
        try:
            return self.finish(self.start(*words, "--json", stdin=theirs))
        finally:
            os.close(ours)
            os.close(theirs)

    def files_with(self, text):
        files = (file for file in self.home.rglob("*") if file.is_file())
        return [file.name for file in files if text.lower().encode() in file.read_bytes().lower()]

    def text(self, *words):
        return self.start(*words).communicate(timeout=60)[0]

    def begin(self, *words, **env):
        return self.start(*words, "--display", self.screen.name, "--json", **env)

    def ask(self, sentence, *words, **env):
        self.screen.xdo("mousemove", 1490, 940)
        return self.finish(self.begin("ask", sentence, "--yes", *words, **env))

    def begin_lesson(self, name, sentence, *words):
        process = self.begin("teach", name, "--say", sentence, *words)
        assert json.loads(line := process.stdout.readline()) == {"event": "recording"}, line
        return process

    @contextlib.contextmanager
    def lesson(self, name, sentence, *words):
        """Afterwards `taught` is the saved task, and `steps` their descriptions."""
        process = self.begin_lesson(name, sentence, *words)
        yield
        self.screen.settle(1)  # a person waits for the result, which a busy machine shows late
        process.send_signal(signal.SIGINT)
        self.taught = self.finish(process)
        assert self.taught.exit == 0, self.taught.errors
        self.steps = [
            ": ".join([*(group["title"] for group in step["within"]), step["description"]])
            for step in self.taught.steps
        ]

    def close(self):
        Client(home=self.home).end_service()
        for process in self.started:
            if process.poll() is None:
                end(process)
