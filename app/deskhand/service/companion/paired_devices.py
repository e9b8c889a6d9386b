"""The browsers that are paired with the service, and the one-time codes that pair them."""

import contextlib
import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterator

import msgspec

from deskhand.service.library.library import Library
from deskhand.service.private_files import read_private, write_private
from deskhand.service.token_digests import digest_of, new_token
from deskhand.task.errors import BadInput, Busy
from deskhand_memory.database import now

# They are not in the database, so that restoring a backup cannot bring back a device that was removed.
FILE = "devices.json"
CODE_SECONDS = 300
MOST_CODES, MOST_DEVICES, LONGEST_NAME = 10, 50, 60
MOST_FAILURES, FAILURE_SECONDS = 10, 60
WARNING = (
    "Whoever has this link, or the paired device, can take over the assistant's desktop, and so act as you: "
    "in every site that it is signed in to, and on this computer."
)


class PairedDevice(msgspec.Struct, frozen=True):
    name: str
    digest: str  # of its token
    paired: str


class _DeviceFile(msgspec.Struct):
    format: int = 1
    devices: list[PairedDevice] = []


class PairedDevices:
    def __init__(self, library: Library) -> None:
        self._file, self._clock, self._lock = library.store.folder / FILE, library.clock, threading.Lock()
        self.all = read_private(self._file, _DeviceFile).devices
        self._codes: dict[str, float] = {}  # each code's digest, and when it was made
        self._failures: deque[float] = deque(maxlen=MOST_FAILURES)
        self._streams: list[tuple[PairedDevice, Callable[[], object]]] = []

    def new_code(self) -> str:
        with self._lock:
            code = secrets.token_urlsafe(16)
            self._codes = dict([*self._codes.items(), (digest_of(code), self._clock())][-MOST_CODES:])
        return code

    def pair(self, code: str, name: str) -> tuple[PairedDevice, str]:
        """Uses up the code, and returns the new device with its token."""
        if not (name := " ".join(name.split())) or len(name) > LONGEST_NAME or not name.isprintable():
            raise BadInput(f"Give this device a name of up to {LONGEST_NAME} characters.")
        with self._lock:
            moment = self._clock()
            if sum(0 <= moment - failure < FAILURE_SECONDS for failure in self._failures) == MOST_FAILURES:
                raise Busy("Too many wrong links were tried. Wait a minute, and try again.")
            if not 0 <= moment - self._codes.get(digest_of(code), float("inf")) < CODE_SECONDS:
                self._failures.append(moment)
                raise BadInput("This link has been used, or is too old. Make a new one.", code="unauthorized")
            if len(self.all) >= MOST_DEVICES:
                raise BadInput(f"{MOST_DEVICES} devices are paired already. Remove one, and try again.")
            names = (name, *(f"{name} {number}" for number in range(2, MOST_DEVICES + 2)))
            token, digest = new_token()
            device = PairedDevice(next(one for one in names if not self._named(one)), digest, now())
            self._keep([*self.all, device])
            del self._codes[digest_of(code)]
        return device, token

    def with_token(self, token: str) -> PairedDevice | None:
        digest = digest_of(token)
        return next((device for device in self.all if secrets.compare_digest(device.digest, digest)), None)

    def remove(self, name: str) -> None:
        with self._lock:
            if not (device := self._named(name)):
                raise BadInput(f'There is no device "{name[:LONGEST_NAME]}". `deskhand link --list` shows them.')
            try:
                self._keep([one for one in self.all if one != device])
            finally:  # on a full disk it is shut out at least until the next start
                self.all = [one for one in self.all if one != device]
                for owner, end in list(self._streams):
                    if owner == device:
                        end()

    @contextlib.contextmanager
    def streaming(self, device: PairedDevice, end: Callable[[], object]) -> Iterator[None]:
        """Calls `end` if the device is removed meanwhile."""
        self._streams.append(stream := (device, end))
        try:
            if device not in self.all:
                end()
            yield
        finally:
            self._streams.remove(stream)

    def _named(self, name: str) -> PairedDevice | None:
        return next((device for device in self.all if device.name.casefold() == name.casefold()), None)

    def _keep(self, devices: list[PairedDevice]) -> None:
        write_private(self._file, msgspec.json.encode(_DeviceFile(devices=devices)))
        self.all = devices
