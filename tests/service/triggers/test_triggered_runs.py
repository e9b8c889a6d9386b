"""Events start real runs on the assistant's desktop."""

import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
import pytest

from support.apps.studio import teach_post
from support.display import wait_for


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.results.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.results, server.address = queue.Queue(), f"http://127.0.0.1:{server.server_port}/private"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_webhook_and_a_spreadsheet_start_the_task_also_after_a_restart(served, viewer, studio, receiver, tmp_path):
    teach_post(served, viewer, studio, "Spring sale")
    (inbox := tmp_path / "Inbox").mkdir()
    hook = served.deskhand("schedule", "post", "when its webhook is called", "--yes", "--post", receiver.address)
    assert served.deskhand("schedule", "post", f"when a spreadsheet arrives in {inbox}", "--yes").status == "done"
    assert served.deskhand.files_with(hook.token) == []
    served.stop()
    (inbox / "posts.csv").write_text("Headline\nFirst row\nSecond row\n")
    served.start()

    def call(address, token, key="", **values):
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": key}
        return httpx2.post(address, json=values, headers=headers, trust_env=False)

    assert call(hook.url, "wrong", headline="No").status_code == 401
    assert call(f"{served.url}/hooks/2", hook.token, headline="No").status_code == 401
    assert call(f"{served.url}/jobs", hook.token, do="run", task="post").status_code == 401
    assert [call(hook.url, hook.token, **values).status_code for values in ({}, {"yes": "1"})] == [400, 400]
    first, again = (call(hook.url, hook.token, "order 7", headline="By webhook").json() for _ in range(2))
    result = receiver.results.get(timeout=120)
    assert (again["run"], result["run"], result["status"]) == (None, first["run"], "done")

    wait_for(lambda: any("2 rows" in run["message"] for run in served.client.runs()), "the spreadsheet's end")
    assert sorted(post["headline"] for post in studio.posts[1:]) == ["By webhook", "First row", "Second row"]
    assert sorted(file.name for file in inbox.rglob("*.csv")) == ["posts.csv", "posts-results.csv"][::-1]
