"""Tells the user what happened while nobody was watching, also while the disk is too full to store it."""

import contextlib
from collections import deque
from typing import cast

from deskhand.service import replies
from deskhand.service.jobs.event_bus import EventBus
from deskhand.service.library.library import Library, Unwritable
from deskhand.task.events import NoticeEvent
from deskhand_memory.database import now
from deskhand_memory.notices import MOST_KEPT, Notice


class NoticeBoard:
    def __init__(self, library: Library, events: EventBus) -> None:
        self._library, self._events = library, events
        self._held: deque[Notice] = deque(maxlen=MOST_KEPT)
        self._is_unwritable = False

    def post(self, kind: str, message: str, run: int = 0) -> None:
        try:
            notice = self._library.notices.add(kind, message, run)
        except Unwritable:
            self._held.append(notice := Notice(0, now(), kind, message, run, "", False))
        if notice:
            self._events.publish(cast(NoticeEvent, {"event": "notice", **replies.notice_entry(notice)}))
            self._events.notify_without_window(message)

    def mind_the_disk(self) -> None:
        """Says once that the data folder cannot be written. When it can again, stores all that was held back."""
        if (failure := self._library.store.db.write_failure) and not self._is_unwritable:
            self._is_unwritable = True
            self.post("storage", f"{failure} Until then, runs wait.")
        with contextlib.suppress(Unwritable):
            self._library.write_held_runs()
            while self._held:
                self._library.notices.add(self._held[0].kind, self._held[0].message, self._held[0].run)
                self._held.popleft()
            if self._is_unwritable and not self._library.store.db.write_failure:
                self._is_unwritable = False
                self.post("storage", "I can keep my records again, so schedules and spreadsheets go on.")
