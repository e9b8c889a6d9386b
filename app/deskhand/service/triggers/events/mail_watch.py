"""Notices the mails that schedules wait for, and saves each as files in the shared folder."""

import contextlib
import datetime
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.papers.document import LARGEST_FILE
from deskhand.service.inputs import mailbox
from deskhand.service.inputs.mailbox import ReceivedMail
from deskhand.service.library.library import Library, StoreError
from deskhand.service.library.settings import shared_folder
from deskhand.service.triggers.events.event_phrases import SHEETS, TriggerEvent
from deskhand.task.errors import BadInput
from deskhand.task.text.file_endings import PAPER_ENDINGS, SHEET_ENDINGS

if TYPE_CHECKING:
    from imapclient import IMAPClient

LOOK_EVERY = 30  # seconds, unless the server says that something has come
RETRY_SECONDS, FAILURES_UNTOLD = 30, 10
LONGEST_NAME = 100
MAIL_FOLDER, MAIL_FILE, FILES_FOLDER = "Mail", "mail.eml", "Attached"
# It gets a schedule's id, the mail's mark, and the saved mail with its wanted files, or None if it starts no run.
Arrive = Callable[[int, str, tuple[Path, list[Path]] | None], None]


class MailWatch:
    """It has a thread of its own, so that a slow server holds up no other schedule."""

    def __init__(
        self, library: Library, arrive: Arrive, has_room: Callable[[int], bool], tell: Callable[[str], None]
    ) -> None:
        self._library, self._arrive, self._has_room, self._tell = library, arrive, has_room, tell
        self._wanted: dict[int, TriggerEvent] = {}
        self._stop, self._thread = threading.Event(), threading.Thread()

    def watch(self, wanted: dict[int, TriggerEvent]) -> None:
        """Watches for the events of the schedules with these ids from now on."""
        self._wanted = wanted
        if wanted and not self._thread.is_alive():
            self._thread = threading.Thread(target=self._keep_watching, name="mail", daemon=True)
            self._thread.start()

    def close(self) -> None:
        self._stop.set()

    def _keep_watching(self) -> None:
        failures = 0
        while self._wanted and not self._stop.is_set():
            try:
                # A mail's number holds only for one connection, so a change of UIDVALIDITY does no harm.
                with mailbox.opened(self._library) as client:
                    known, box = dict[int, set[int]](), mailbox.mailbox_of(self._library)
                    while (
                        (wanted := self._wanted)
                        and not self._stop.is_set()
                        and box == mailbox.mailbox_of(self._library)
                    ):
                        is_all = [
                            self._look(client, one, event, known.setdefault(one, set()))
                            for one, event in wanted.items()
                        ]
                        failures = 0
                        self._wait(client, wanted, LOOK_EVERY if all(is_all) else 1)
            except (BadInput, StoreError, OSError) as error:
                failures += 1
                if failures == FAILURES_UNTOLD:
                    self._tell(f"I cannot look for mail. {error}")
                self._stop.wait(min(2**failures / 4, RETRY_SECONDS))

    def _wait(self, client: "IMAPClient", wanted: dict[int, TriggerEvent], seconds: int) -> None:
        if can_idle := client.has_capability("IDLE"):
            client.idle()
        for _ in range(seconds):
            if self._wanted != wanted or self._stop.wait(0 if can_idle else 1) or (can_idle and client.idle_check(1)):
                break
        client.idle_done() if can_idle else client.noop()

    def _look(self, client: "IMAPClient", schedule: int, event: TriggerEvent, known: set[int]) -> bool:
        """Returns False if mails are left, because too many runs are waiting."""
        for letter in mailbox.letters_in(client, event.sender, event.since, known):
            if not self._library.schedules.has_seen(schedule, letter.mark):
                if self._stop.is_set() or schedule not in self._wanted or not self._has_room(schedule):
                    return False
                if letter.size > LARGEST_FILE:
                    self._tell(
                        f"I left out a mail that is larger than {LARGEST_FILE >> 20} MB. Save its files yourself."
                    )
                    self._arrive(schedule, letter.mark, None)
                elif content := mailbox.content_of(client, letter):
                    self._arrive(schedule, letter.mark, self._saved(letter, content, event.endings))
            known.add(letter.uid)
        return True

    def _saved(self, letter: ReceivedMail, content: bytes, endings: Sequence[str]) -> tuple[Path, list[Path]] | None:
        """Saving a mail again gives the same files, so a crash before its run is stored does no harm."""
        from deskhand.papers.formats.mail_files import attachments_of, mail_of

        wanted = SHEET_ENDINGS if endings == SHEETS else tuple(endings) or PAPER_ENDINGS
        files = []
        with contextlib.suppress(Exception):  # a mail may be broken in any way, and must not hold up the later ones
            files = [(name, data) for name, data in attachments_of(mail_of(content)) if name.lower().endswith(wanted)]
        if endings and not files:
            return None
        day = datetime.date.fromtimestamp(letter.received)
        folder = shared_folder(self._library) / MAIL_FOLDER / f"{day} {letter.mark[-12:]}"
        (folder / FILES_FOLDER).mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / MAIL_FILE).write_bytes(content)
        paths: list[Path] = []
        for number, (name, data) in enumerate(files, 1):
            plain = re.sub(r"[^\w .()-]|^\W+", "_", name.encode()[-LONGEST_NAME:].decode(errors="ignore"))
            path = folder / FILES_FOLDER / plain
            paths.append(path.with_name(f"{number} {plain}") if path in paths else path)
            paths[-1].write_bytes(data)
        return folder / MAIL_FILE, paths
