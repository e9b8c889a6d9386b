"""Chromium on the pages in tests/pages. Only the tests look inside a page, through a channel of the page's own."""

import json
import os
import queue
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

from deskhand.task.display.geometry import Box
from support.display import end, wait_for

PAGES = Path(__file__).parents[2] / "pages"
ONLY_LOOPBACK = ["--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
FLAGS = [
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--test-type",
    "--password-store=basic",
    *ONLY_LOOPBACK,
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class _Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        browser, reply = self.server.browser, ""
        if self.path == "/answer":
            browser.answers.put(body)
        elif body == browser.visit:
            try:
                reply = browser.questions.get(timeout=0.3)
            except queue.Empty:
                reply = ""
        self.send_response(200)
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


class Browser:
    def __init__(self, screen):
        self.screen, self.process, self.zoom, self.visit = screen, None, None, 0
        self.questions, self.answers = queue.Queue(), queue.Queue()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=PAGES))
        self._server.browser, self._server.handle_error = self, lambda *_: None
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def open(self, page, zoom=1.0, at=(30, 40), size=(900, 620), **options):
        address = f"http://127.0.0.1:{self._server.server_port}/{page}.html?"
        address += urlencode(options | {"visit": self.visit + 1})
        if zoom == self.zoom:
            self.js(f"setTimeout(() => location = {json.dumps(address)}, 50)")
            self.visit += 1
        else:
            self.quit()
            self.visit += 1
            self._launch(address, zoom)
        self.questions = queue.Queue()
        self.title = self.js("document.title")
        self.screen.place(self.title, at, size)

    def _launch(self, address, zoom):
        profile = self.screen.home / f"profile-{self.visit}"
        (profile / "Default").mkdir(parents=True)
        quiet = {"credentials_enable_service": False, "autofill": {"profile_enabled": False}}
        (profile / "Default/Preferences").write_text(json.dumps(quiet))
        program = next(filter(None, map(shutil.which, ("chromium", "google-chrome", "chromium-browser"))))
        options = f"--user-data-dir={profile}", f"--force-device-scale-factor={zoom}", f"--app={address}"
        self.process, self.zoom = self.screen.start(program, *FLAGS, *options), zoom

    def js(self, code):
        self.questions.put(code)
        return self.answers.get(timeout=60)

    @property
    def log(self):
        """What the page did for its user."""
        return self.js("log")

    def box(self, css, text=None):
        """The first element that matches, by its text if that is given."""
        x, y, w, h = wait_for(lambda: self.js(f"place({json.dumps(css)}, {json.dumps(text)})"), f"{css} {text}", 15)
        window, (width, height) = self.screen.window(self.title).box, self.js("[innerWidth, innerHeight]")
        scale = window.w / width
        top = window.bottom - height * scale
        return Box(round(window.x + x * scale), round(top + y * scale), round(w * scale), round(h * scale))

    def quit(self):
        if self.process:
            end(self.process)
        self.process = self.zoom = None

    def close(self):
        self._server.shutdown()
        self._server.server_close()
