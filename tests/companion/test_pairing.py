"""Who may pair, and what a paired device may do."""

import hashlib
import json
import shutil
import ssl
import stat
from pathlib import Path

import httpx2
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from deskhand.client import BadInput
from deskhand.service.api import http_app  # noqa: F401 (it fills the table)
from deskhand.service.api.routing import ROUTES
from deskhand.service.companion.certificate import certificate_file
from deskhand.service.companion.device_rights import OPEN_ROUTES
from deskhand.service.companion.page_address import PageAddress
from deskhand.service.companion.paired_devices import PairedDevices
from deskhand.service.library.library import Library
from deskhand.task.errors import Busy
from support.companion import free_port
from support.fakes.steps import task, typing

FORMATS = Path(__file__).parents[1] / "formats"


def paired(served):
    code = served.client.request("POST", "/link")["url"].rpartition("/")[2]
    client = httpx2.Client(base_url=served.url, trust_env=False)
    token = client.post("/page/pair", json={"code": code, "name": "Phone"}).json()["token"]
    client.headers["Authorization"] = f"Bearer {token}"
    return client, token


def test_a_code_works_once_and_briefly_and_guessing_is_limited(tmp_path):
    now = [0]
    devices = PairedDevices(library := Library(tmp_path, lambda: now[0]))
    old, now[0] = devices.new_code(), 300
    used, good = devices.new_code(), devices.new_code()
    _, token = devices.pair(used, "Phone")
    for code in (old, used, *"12345678"):
        with pytest.raises(BadInput, match="Make a new one"):
            devices.pair(code, "Thief")
    with pytest.raises(Busy, match="Wait a minute"):
        devices.pair(good, "Phone")
    now[0] += 60
    assert devices.pair(good, "phone")[0].name == "phone 2"
    assert PairedDevices(library).with_token(token).name == "Phone"
    file = tmp_path / "devices.json"
    assert (token in file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (False, 0o600)


def test_a_released_file_of_devices_opens(tmp_path):
    shutil.copy(FORMATS / "devices-1.json", tmp_path / "devices.json")
    assert [device.name for device in PairedDevices(Library(tmp_path)).all] == ["Phone"]


@pytest.mark.parametrize(
    ("host", "origin", "is_encrypted", "is_admitted"),
    [
        ("localhost:9000", "http://localhost:9000", False, True),
        ("[::1]:8765", None, False, True),
        ("127.0.0.1:8765", "http://127.0.0.1:9000", False, False),
        ("127.0.0.1:8765", "null", False, False),
        ("rebound.example:8765", "http://rebound.example:8765", False, False),
        ("rebound.example:8766", None, True, False),
        ("192.168.1.5:8765", None, False, False),
        ("192.168.1.5:8766", "https://192.168.1.5:8766", True, True),
        ("desk.example.org", "https://desk.example.org", False, True),
        ("desk.example.org", "http://desk.example.org", False, False),
        ("127.0.0.1:8765", "https://desk.example.org", False, True),
        ("[", None, False, False),
    ],
)
def test_host_and_origin_are_checked(tmp_path, host, origin, is_encrypted, is_admitted):
    (library := Library(tmp_path)).store.set_setting("page-address", "https://Desk.example.org/")
    assert PageAddress(library).admits(host, origin, is_encrypted) == is_admitted


def test_a_device_reaches_only_what_the_page_needs(served, tmp_path):
    phone, token = paired(served)
    assert {
        (method, path)
        for method, path in ROUTES
        if path.split("/")[1] in ("secrets", "settings", "link", "devices", "channels", "model", "backup", "restore")
    }.isdisjoint(OPEN_ROUTES)
    assert set(ROUTES) > OPEN_ROUTES
    for method, path in set(ROUTES) - OPEN_ROUTES:
        assert phone.request(method, path).status_code == 403, path
    shared = served.client.request("GET", "/desktop")["shared"]
    for work in (
        {"do": "teach", "task": "a", "sentence": "Do it", "opens": "xterm"},
        {"do": "run", "task": "a", "each": f"{shared}/../token"},
        {"do": "run", "task": "a", "each": f"{shared}/a.csv", "results": str(tmp_path / "b.csv")},
        {"do": "ask", "sentence": "Do it", "model": {"DESKHAND_MODEL_URL": "http://127.0.0.1:1"}},
        {"do": "schedule", "task": "a", "when": "daily"},
    ):
        assert phone.post("/jobs", json={"work": work}).status_code == 403, work
    assert phone.post("/task/sheet", json={"name": "a", "file": str(served.home / "token")}).status_code == 403
    assert phone.post("/schedule", json={"number": 1, "change": {"post_to": "http://127.0.0.1:1"}}).status_code == 403
    for headers in ({"Host": "rebound.example"}, {"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "same-site"}):
        assert phone.get("/status", headers=headers).status_code == 403
    assert phone.get("/page/%2e%2e/themes.toml").status_code == 404
    assert "default-src 'none'" in phone.get("/page/").headers["content-security-policy"]

    work = {"work": {"do": "ask", "sentence": "Remember that my office is Leeds"}}
    first, again, other = (phone.post("/jobs", json=work, headers={"Idempotency-Key": key}).json() for key in "aab")
    assert first == again != other

    Library(served.home).save(task("Greet", typing("Hi"), name="greet"))
    hook = served.client.schedule("greet", "when its webhook is called")
    assert hook.wait()["token"] not in phone.get("/job", params={"job": hook.number}).text

    url = served.url
    served.stop()
    served.start()
    assert (served.url, phone.get("/status").status_code) == (url, 200)
    with connect(url.replace("http", "ws") + "/live", subprotocols=[token, "deskhand"], proxy=None) as live:
        served.client.request("DELETE", "/devices", name="Phone")
        with pytest.raises(ConnectionClosed):
            while True:
                json.loads(live.recv(30))
    assert phone.get("/status").status_code == 401


def test_the_port_for_other_devices_has_the_promised_certificate_and_refuses_the_services_own_token(served):
    served.client.request("POST", "/settings", name="other-devices", value=served.url.removeprefix("http://"))
    assert "Name another address and port" in served.deskhand("link").errors
    served.client.request("POST", "/settings", name="other-devices", value=f"127.0.0.1:{(port := free_port())}")
    link, certificate = served.deskhand("link"), ssl.get_server_certificate(("127.0.0.1", port))
    assert link.fingerprint == hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate)).digest().hex(" ").upper()
    with httpx2.Client(verify=ssl.create_default_context(cadata=certificate), trust_env=False) as client:
        owner = {"Authorization": f"Bearer {(served.home / 'token').read_text()}"}
        assert client.get(link.url).status_code == 200
        assert client.get(f"https://127.0.0.1:{port}/status", headers=owner).status_code == 401


def test_the_certificate_is_made_anew_only_for_a_new_address(tmp_path):
    first, same, moved = (certificate_file(tmp_path, f"192.0.2.{host}").read_bytes() for host in (7, 7, 8))
    assert first == same != moved
