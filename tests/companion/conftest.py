import contextlib
import shutil

import pytest

from support.companion import DESKTOP, PHONE, Device, MailServer, chromium, firefox


@contextlib.contextmanager
def devices_in(browser, downloads=None):
    made = []
    with browser as opened:
        yield lambda kind=PHONE, **options: made.append(Device(opened, kind, downloads, **options)) or made[-1]
    assert [fault for device in made for fault in device.faults] == []


@pytest.fixture
def devices(request, tmp_path):
    in_firefox = getattr(request.node, "callspec", None) and request.node.callspec.params.get("device") == "firefox"
    if in_firefox and not shutil.which("firefox-esr"):
        pytest.skip("Firefox is not installed")
    (downloads := tmp_path / "downloads").mkdir()
    with devices_in(firefox(downloads), downloads) if in_firefox else devices_in(chromium()) as make:
        yield make


@pytest.fixture(params=["phone", "firefox"])
def device(request, devices):
    """A phone with Chromium, and a desktop with Firefox."""
    return devices(PHONE if request.param == "phone" else DESKTOP)


@pytest.fixture
def mail():
    with contextlib.closing(MailServer()) as server:
        yield server
