"""The routes that pair browsers, and those for the channels that notices are sent to."""

from typing_extensions import TypedDict

from deskhand.service.api.routing import route
from deskhand.service.companion.page_address import PageAddress
from deskhand.service.companion.paired_devices import CODE_SECONDS, WARNING, PairedDevices
from deskhand.service.desktops.desktop_registry import DesktopRegistry
from deskhand.service.library.library import Library
from deskhand.service.notifying.notifier import ChannelEntry, Notifier
from deskhand.task.errors import BadInput


class PairingLink(TypedDict):
    url: str
    seconds: int  # for how long it works
    other_devices: bool  # if not, it works only in a browser on the service's machine
    fingerprint: str  # of the certificate, if Deskhand has signed that itself
    warning: str


class DeviceEntry(TypedDict):
    device: str
    paired: str


@route("POST", "/link")
def link(library: Library, devices: PairedDevices, address: PageAddress) -> PairingLink:
    """Returns a `url` that pairs one browser, once, within `seconds`."""
    from deskhand.service.companion.certificate import fingerprint

    address.follow_settings()
    if address.problem:
        raise BadInput(address.problem)
    return {
        "url": address.link(f"pair/{devices.new_code()}"),
        "seconds": CODE_SECONDS,
        "other_devices": address.origin != address.local,
        "fingerprint": fingerprint(library.store.folder) if address.listening else "",
        "warning": WARNING,
    }


@route("GET", "/devices")
def list_devices(devices: PairedDevices) -> list[DeviceEntry]:
    """Lists the paired devices."""
    return [{"device": device.name, "paired": device.paired} for device in devices.all]


@route("DELETE", "/devices")
def remove_device(devices: PairedDevices, desktops: DesktopRegistry, name: str) -> None:
    """Removes a device, and ends its socket."""
    devices.remove(name)
    if desktops.has_own and desktops.own.taken_by.casefold() == name.casefold():
        desktops.own.hand_back()


@route("GET", "/channels")
def list_channels(notifier: Notifier) -> list[ChannelEntry]:
    """Lists the channels for notices, each with its `problem` and how many are `waiting`."""
    return notifier.channels()


@route("POST", "/channels")
def add_channel(notifier: Notifier, url: str) -> ChannelEntry:
    """Adds a channel by its Apprise address, which is never shown again."""
    return {"channel": notifier.add(url), "problem": "", "waiting": 0}


@route("DELETE", "/channels")
def remove_channel(notifier: Notifier, name: str) -> None:
    """Removes a channel."""
    notifier.remove(name)


@route("POST", "/channels/test")
def send_test(notifier: Notifier) -> list[ChannelEntry]:
    """Sends a test to each channel."""
    notifier.test()
    return notifier.channels()
