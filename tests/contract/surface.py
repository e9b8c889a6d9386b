"""Deskhand's public surface on a copy of stored data, with each reply noted under the request that got it."""

import contextlib
import csv
import http.client
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from deskhand.client import Client, DeskhandError

FORMATS = Path(__file__).parents[1] / "formats"
PROGRAM = [sys.executable, "-P", "-m", "deskhand"]
MAIN = metadata.entry_points(group="console_scripts")["deskhand"].load()
FILE_KINDS = {b"PK": "zip", b"\x89PNG": "png", b"\xff\xd8": "jpeg"}


def printed_by(words):
    """Calls the installed command's function, which spares the start of an interpreter for each command."""
    output, errors = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
        try:
            status = MAIN(words)
        except SystemExit as ending:
            status = ending.code
    return status, output.getvalue(), errors.getvalue()


def content_of(data):
    if kind := next((kind for start, kind in FILE_KINDS.items() if data.startswith(start)), None):
        return kind
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


class Surface:
    def __init__(self, folder):
        self.home, self.replies = folder / "data", {}
        self.home.mkdir(parents=True)
        os.chdir(folder)
        os.environ["DESKHAND_HOME"] = str(self.home)
        shutil.copy(FORMATS / "export-1.zip", folder)

    def load(self, stored=None):
        if stored and stored.endswith(".zip"):
            with zipfile.ZipFile(FORMATS / stored) as archive:
                archive.extractall(self.home)
        elif stored:
            shutil.copy(FORMATS / stored, self.home / "deskhand.db")
        # The stored pictures must not expire as the years pass, and no model may be loaded or called.
        for setting in ("picture-days 36500", "embedding-model none", "model none", "model-url none"):
            assert printed_by(["settings", *setting.split()])[0] == 0

    def note(self, request, reply):
        name, count = request, 1
        while name in self.replies:
            name = f"{request} (call {(count := count + 1)})"
        self.replies[name] = reply

    def commands(self, lines):
        for line in filter(None, map(str.strip, lines.splitlines())):
            status, output, errors = printed_by([*shlex.split(line), "--json"])
            reply = {"exit": status, "lines": [json.loads(text) for text in output.splitlines()]}
            self.note(f"deskhand {line}", reply | ({"lines_of_error": len(errors.splitlines())} if status == 2 else {}))

    def file(self, name):
        self.note(f"the file {name}", content_of(Path(name).read_bytes()))

    @contextlib.contextmanager
    def service(self):
        with subprocess.Popen([*PROGRAM, "serve", "--json"], stdout=subprocess.PIPE, text=True) as process:
            try:
                self.note("deskhand serve", serving := json.loads(process.stdout.readline()))
                self.url, self.token = serving["url"], Path(serving["token_file"]).read_text()
                yield Client(self.url, self.token)
                process.wait(30)
            finally:
                process.terminate()

    def route(self, request, content=None, headers=None, remark="", **arguments):
        method, path = request.split()
        shown = {name: "JOB" if name == "job" and value else value for name, value in arguments.items()}
        name = " ".join(filter(None, [request, json.dumps(shown) if shown else "", remark]))
        if method == "POST" and content is None:
            content, arguments = json.dumps(arguments), {}
        with contextlib.closing(http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=60)) as connection:
            headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
            connection.request(method, f"{path}?{urlencode(arguments)}", content, headers)
            response = connection.getresponse()
            data, kind = response.read(), response.getheader("Content-Type")
        body = json.loads(data) if kind == "application/json" else content_of(data)
        self.note(name, {"http": response.status, "type": kind, "body": body})
        return body if kind == "application/json" else data

    def call(self, target, method, *arguments, **options):
        """Calls a method of the client. A job is waited for, and each of its questions is answered with yes."""
        shown = ", ".join([*map(repr, arguments), *(f"{name}={value!r}" for name, value in options.items())])
        events = []

        def hear(event):
            events.append(event)
            if event["event"] == "question":
                result.answer(event["question"], True)

        try:
            result = getattr(target, method)(*arguments, **options)
            reply = {"returns": result.wait(hear), "events": events} if hasattr(result, "wait") else {"returns": result}
        except DeskhandError as error:
            public = (kind.__name__ for kind in type(error).__mro__)
            reply = {"raises": next(n for n in public if n in ("BadInput", "Stopped", "Unreachable", "DeskhandError"))}
        self.note(f"client.{method}({shown.replace('PosixPath', 'Path')})", reply)

    def mcp(self, *calls):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*PROGRAM, "mcp"], **pipes) as process:

            def send(method, **more):
                print(json.dumps({"jsonrpc": "2.0", "method": method} | more), file=process.stdin, flush=True)
                return json.loads(process.stdout.readline())["result"] if "id" in more else None

            me = {"name": "contract", "version": "1"}
            send("initialize", id=1, params={"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me})
            send("notifications/initialized")
            self.note("mcp tools/list", send("tools/list", id=2))
            for number, (name, arguments) in enumerate(calls, 3):
                result = send("tools/call", id=number, params={"name": name, "arguments": arguments})
                result["content"] = [part | {"text": json.loads(part["text"])} for part in result["content"]]
                self.note(f"mcp tools/call {name} {json.dumps(arguments)}", result)
