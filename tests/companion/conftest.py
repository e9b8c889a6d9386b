import contextlib

import pytest

from support.companion import DESKTOP, PHONE, Device, MailServer, chromium


@pytest.fixture
def devices():
    made = []
    with chromium() as browser:
        yield lambda kind=PHONE, **options: made.append(Device(browser, kind, **options)) or made[-1]
    assert [fault for device in made for fault in device.faults] == []


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def device(request, devices):
    return devices(request.param)


@pytest.fixture
def mail():
    with contextlib.closing(MailServer()) as server:
        yield server
