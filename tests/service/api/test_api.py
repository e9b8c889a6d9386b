"""Who may use the service, and what it makes of bad requests."""

import contextlib
import http.client
import json
import stat

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from deskhand.client import BadInput, Client, Picture
from deskhand.desktop.own import entries
from deskhand.service.api import http_app  # noqa: F401 (it fills the table)
from deskhand.service.api.routing import ROUTES
from deskhand.service.library.library import Library
from support.command import Deskhand
from support.display import wait_for
from support.fakes.steps import task, typing
from support.service import MORNING, Served, event_of


def status_of(served, method, path, body=None, **headers):
    with contextlib.closing(http.client.HTTPConnection(served.url.removeprefix("http://"))) as connection:
        with contextlib.suppress(ConnectionError):
            connection.request(method, path, body, headers)
        return connection.getresponse().status


def test_only_the_holder_of_the_token_gets_in_and_only_with_sound_requests(served):
    token = f"Bearer {(served.home / 'token').read_text()}"
    assert stat.S_IMODE((served.home / "token").stat().st_mode) == 0o600
    assert served.url.startswith("http://127.0.0.1:")
    for method, path in [*ROUTES, ("GET", "/docs")]:
        assert status_of(served, method, path) == status_of(served, method, path, Authorization="Bearer x") == 401
        assert status_of(served, method, path, Authorization=token, Origin="http://127.0.0.1") == 403
    live, signed = served.url.replace("http", "ws") + "/live", {"additional_headers": {"Authorization": token}}
    for options in ({}, signed | {"origin": "http://127.0.0.1"}):
        with pytest.raises(InvalidStatus), connect(live, proxy=None, **options):
            pass

    for body, status in [
        (b" " * (2**20 + 1), 413),
        (iter([b" " * 2**19] * 3), 413),
        (b"[" * 100_000, 400),
        (b"\xff", 400),
        (b'{"work": {"do": "run", "task": 7}}', 400),
        (b'{"work": {"do": "ask", "sentence": "x", "desktop": "no display"}}', 400),
    ]:
        assert status_of(served, "POST", "/jobs", body, Authorization=token) == status
    with pytest.raises(BadInput, match="There is no task"):
        served.client.run("none").wait()
    with pytest.raises(BadInput, match="There is no run"):
        served.client.trace(10**18)

    # A viewer that never shows a picture gets two, and holds up nothing.
    with connect(live, proxy=None, **signed) as idle, served.client.live(screen=True) as keen:
        idle.send(json.dumps({"screen": True}))
        idle.send("nonsense")
        served.open("Mousepad", "Untitled 1 - Mousepad")
        for _ in range(4):
            assert wait_for(lambda: isinstance(shown := keen.receive(1), Picture) and shown, "a picture").size == (
                1280,
                800,
            )
        got = []
        with contextlib.suppress(TimeoutError):
            while True:
                got.append(idle.recv(0.1))
        assert sum(isinstance(message, bytes) for message in got) == 2
        assert any("refused" in message for message in got if isinstance(message, str))

    second = served.deskhand("serve")
    assert (second.exit, "running for" in second.errors) == (2, True)


def test_a_command_starts_the_service_and_a_run_on_the_users_screen_counts_down(tmp_path, screen, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    library = Library(tmp_path / "data")
    library.save(task("Greet", typing("Hi"), name="greet"))
    with contextlib.closing(Deskhand(tmp_path / "data", screen)) as deskhand:
        assert len(deskhand("schedule", "greet", "Sundays at 7pm", "--dry-run").next) == 5
        assert (library.schedules.all(), (deskhand.home / "service.json").exists()) == ([], False)
        for _ in range(2):
            assert deskhand("schedule", "greet", "Sundays at 7pm", "--display", screen.name).schedule == 1
        assert [line["desktop"] for line in deskhand("list", "schedules").lines] == [screen.name]
        assert deskhand("reschedule", 1, "--remove").exit == 0

        deskhand("settings", "countdown", "30")
        client = Client(home=deskhand.home)
        with screen.desktop.lease():
            job = client.run("greet", desktop="here")
            assert event_of(job, "queued")["message"] == "Waiting until the desktop is free."
        event_of(job, "countdown", seconds=29)
        assert deskhand("stop").jobs == 1
        assert (job.wait()["status"], client.trace(1)["steps"]) == ("stopped", [])
        assert deskhand("serve", "--stop").message == "The service has ended."
        assert deskhand("serve", "--stop").message == "No service was running."


def test_a_notice_reaches_the_users_notification_daemon_as_plain_text(tmp_path, screen):
    bus = {"DBUS_SESSION_BUS_ADDRESS": screen.bus()}
    screen.start("dunst", **bus)
    monitor = screen.start("dbus-monitor", "member=Notify", pipes=True, **bus)
    Library(tmp_path / "data").save(task("Greet", typing("Hi"), name="<b>greet"))
    with contextlib.closing(Served(tmp_path, **bus)) as served:
        served.client.schedule("<b>greet", "every day at 8", zone="UTC").wait()
        served.set_clock(MORNING + 3600)
        wait_for(lambda: any(window.app == "Dunst" for window in screen.desktop.grab().windows), "the notification")
        assert '"&lt;b&gt;greet needs you.' in next(line for line in monitor.stdout if "greet" in line)


def test_start_at_login_is_a_setting(tmp_path):
    deskhand = Deskhand(home := tmp_path / 'my "data" $50%')
    assert deskhand("settings", "start-at-login", "yes", XDG_CONFIG_HOME=str(tmp_path)).exit == 0
    [file] = (tmp_path / "autostart").iterdir()
    assert entries.read(file).command[-3:-1] == ("--home", str(home))
    assert deskhand("settings", "start-at-login", "no", XDG_CONFIG_HOME=str(tmp_path)).exit == 0
    assert not file.exists()
