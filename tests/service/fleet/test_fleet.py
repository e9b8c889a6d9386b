"""A real Temporal server, and two workers with a desktop each."""

import asyncio
import contextlib
import csv
import datetime
import json
import os
import shutil
import signal
import socket
import subprocess
import threading
from collections import Counter
from pathlib import Path

import pytest
from temporalio.worker import Worker

from deskhand.service.fleet import parts_of
from deskhand.service.fleet.temporal_client import Fleet
from deskhand.service.fleet.workflow import OneRun, connect
from support.apps.studio import teach_post
from support.command import Deskhand
from support.display import end, wait_for
from support.service import DAY

pytestmark = pytest.mark.slow


@pytest.fixture
def fleet(tmp_path):
    if not shutil.which("temporal"):
        pytest.skip("it needs the program temporal, such as conda-forge's temporalio-cli")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", str(port)]
    quiet = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "TEMPORAL_VERSION_CHECK_DISABLED": "1"}
    server = subprocess.Popen(command, env=quiet, stdout=subprocess.PIPE, start_new_session=True)
    next(line for line in server.stdout if b"Server:" in line)
    yield port
    end(server)


class Cable:
    """Passes a worker's connections on to the server, until it is cut."""

    def __init__(self, port):
        self._listener, self._port, self.cut = socket.create_server(("127.0.0.1", 0)), port, False
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while ends := (self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._port))):
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._pass_on, args=pair, daemon=True).start()

    def _pass_on(self, source, sink):
        with contextlib.suppress(OSError), source:
            while data := source.recv(65536):
                None if self.cut else sink.sendall(data)

    def close(self):
        self._listener.close()


def test_rows_are_spread_and_none_runs_twice_when_workers_are_lost(served, viewer, studio, fleet, tmp_path):
    teach_post(served, viewer, studio, "Spring sale")
    address, sender, browser = f"127.0.0.1:{fleet}", served.deskhand, served.deskhand("settings", "browser").value

    def worker(name, way):
        machine = stack.enter_context(contextlib.closing(Deskhand(tmp_path / name)))
        machine("settings", "browser", browser)
        process = machine.start("worker", "--fleet", way, "--json", HOME=str(tmp_path))
        return machine, process

    def batch(name, *headlines):
        (sheet := tmp_path / f"{name}.csv").write_text("\n".join(["headline", *headlines]))
        return "run", "post", "--each", sheet, "--fleet", address, "--yes"

    def statuses(result):
        with Path(result.results).open(encoding="utf-8-sig") as sheet:
            return {row["headline"]: row["status"] for row in csv.DictReader(sheet)}

    with contextlib.ExitStack() as stack:
        cable = stack.enter_context(contextlib.closing(Cable(fleet)))
        (_, doomed), (other, survivor) = worker("a", address), worker("b", cable.address)
        assert [json.loads(process.stdout.readline())["event"] for process in (doomed, survivor)] == ["working"] * 2

        studio.open.clear()
        sending = sender.start(*batch("rows", "One", "Two", "Three"), "--json")
        wait_for(lambda: len(studio.posts) == 3, "a row on each desktop")
        doomed.send_signal(signal.SIGKILL)
        studio.open.set()
        result = sender.finish(sending)
        assert (result.status, result.rows) == ("stuck", {"done": 2, "outcome unknown": 1}), result.lines
        assert Counter(statuses(result).values()) == result.rows and statuses(result)["Three"] == "done"
        assert sender(*batch("rows", "One", "Two", "Three"), "--resume").rows == result.rows
        assert sorted(post["headline"] for post in studio.posts[1:]) == ["One", "Three", "Two"]

        options = {"desktop": f"fleet:{address}", "yes": True}
        [due, *_] = served.client.schedule("post", "every day at 8", {"headline": "Daily"}, **options).wait()["next"]
        served.set_clock(datetime.datetime.fromisoformat(due).timestamp())
        assert (served.ended(4)["status"], studio.posts[-1]) == ("done", {"headline": "Daily"})

        # The page comes only once the worker is cut off and its lease has lapsed.
        studio.open.clear()
        studio.held, visits = "/post", len(studio.visits)
        served.set_clock(served.now + DAY)
        wait_for(lambda: len(studio.visits) > visits, "the worker to ask for the page")
        cable.cut = True
        assert served.ended(5)["status"] == "unknown"
        studio.open.set()
        folder = other.home / "fleet/1"
        wait_for(lambda: "cut off" in other("show", "--home", folder).message, "the worker to stop")
        assert len(studio.posts) == 5 and not any(step["sent"] for step in other("show", "--home", folder).steps)
        survivor.kill()


def test_a_worker_that_is_too_busy_to_ask_for_runs_still_counts(fleet):
    async def count_beside_a_busy_worker(sender):
        client = await connect(sender.address, "office/1/1")
        async with Worker(client, task_queue=parts_of(sender.address)[1], workflows=[OneRun], max_cached_workflows=0):
            return await asyncio.to_thread(wait_for, sender.desktops, "the worker")

    with contextlib.closing(Fleet(f"127.0.0.1:{fleet}")) as sender:
        assert sender.desktops() == 0
        assert asyncio.run(count_beside_a_busy_worker(sender)) == 1
