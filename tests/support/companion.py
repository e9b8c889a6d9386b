"""The page in a real browser, as a phone or a desktop, and a mail server on loopback."""

import contextlib
import email
import email.policy
import re
import shutil
import socket

from aiosmtpd.controller import Controller
from playwright.sync_api import expect, sync_playwright

from deskhand.desktop.own.browser import PROGRAMS
from support.apps.web import ONLY_LOOPBACK
from support.display import wait_for

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
DESKTOP = {"viewport": {"width": 1366, "height": 850}}
# Firefox reports a request that was refused or given up as errors of the page.
_NO_SCRIPT_ERROR = re.compile("establish a connection|ServiceWorker intercepted|Same Origin Policy disallows")
expect.set_options(timeout=60_000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextlib.contextmanager
def firefox(downloads):
    """The system's own Firefox, which Playwright drives through WebDriver BiDi."""
    offline = {"network.proxy.type": 1, "network.proxy.http": "127.0.0.1", "network.proxy.ssl": "127.0.0.1"}
    offline |= {"network.proxy.http_port": (port := free_port()), "network.proxy.ssl_port": port}
    options = {"channel": "moz-firefox", "executable_path": shutil.which("firefox-esr"), "firefox_user_prefs": offline}
    with (
        sync_playwright() as playwright,
        contextlib.closing(playwright.firefox.launch(downloads_path=downloads, **options)) as browser,
    ):
        yield browser


@contextlib.contextmanager
def chromium(*options):
    program = next(filter(None, map(shutil.which, PROGRAMS)))
    with (
        sync_playwright() as playwright,
        contextlib.closing(
            playwright.chromium.launch(executable_path=program, args=[*ONLY_LOOPBACK, *options])
        ) as browser,
    ):
        yield browser


class Device:
    """A browser with storage of its own. `faults` has its script errors and what broke the page's security policy."""

    def __init__(self, browser, kind, downloads=None, **options):
        """`downloads` is Firefox's folder for them, as it tells Playwright of none."""
        self._downloads = downloads
        self.is_phone, self.faults = kind.get("has_touch", False), []
        self.context = browser.new_context(**kind, **options)
        self.context.set_default_timeout(60_000)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: _NO_SCRIPT_ERROR.search(error.message) or self.faults.append(error))
        self.page.on(
            "console", lambda said: re.search("Security.Policy|Trusted", said.text) and self.faults.append(said.text)
        )

    def pair(self, served, name="Mine"):
        self.page.goto(link := served.client.request("POST", "/link")["url"])
        self.page.get_by_label("A name for this device").fill(name)
        self.press("Pair this device")
        self.sees("Your tasks")
        return link

    def refuse_sockets(self):
        self.page.add_init_script(
            "window.WebSocket = class extends WebSocket { constructor(url) { super(`${url}-not`); } }"
        )

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).tap() if self.is_phone else self.button(name).click()

    def go(self, tab):
        self.page.get_by_role("link", name=tab, exact=True).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def ask(self, sentence):
        self.go("Tasks")
        self.page.get_by_label("What should I do?").fill(sentence)
        self.press("Ask")

    def click_desktop(self, x, y):
        screen = self.page.get_by_label("The assistant's desktop")
        share = screen.bounding_box()["width"] / 1280
        place = {"x": x * share, "y": y * share}
        screen.tap(position=place) if self.is_phone else screen.click(position=place, delay=60)
        self.page.wait_for_timeout(500)

    def type_on_desktop(self, text):
        if self.is_phone:
            self.page.get_by_label("Text to type there").fill(text)
            self.press("Type")
        else:
            self.page.keyboard.type(text, delay=60)
        self.page.wait_for_timeout(900)

    def download(self, name):
        if self._downloads:
            self.press(name)
            file = wait_for(lambda: [one for one in self._downloads.glob("*.csv") if one.stat().st_size], "the file")[0]
            text = file.read_text("utf-8-sig")
            file.unlink()
            return text
        with self.page.expect_download() as coming:
            self.press(name)
        return coming.value.path().read_text("utf-8-sig")

    def is_too_wide(self):
        return self.page.evaluate(
            "[...document.querySelectorAll('html, main, dialog')].some(e => e.scrollWidth > e.clientWidth)"
        )


class MailServer:
    def __init__(self):
        self.mails, self.refuses = [], False
        self._server = Controller(self, "127.0.0.1", free_port(), ready_timeout=30)
        self._server.start()
        self.url = f"mailto://127.0.0.1:{self._server.port}?from=desk@example.org&to=me@example.org"

    async def handle_DATA(self, server, session, envelope):
        if self.refuses:
            return "451 Try again later"
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def text(self, index=-1):
        return self.mails[index].get_body(("plain",)).get_content()

    def close(self):
        self._server.stop()
