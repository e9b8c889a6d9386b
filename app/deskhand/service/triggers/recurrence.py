"""Works out when a schedule is next due."""

import datetime
import heapq
import itertools
from collections.abc import Iterator
from typing import Literal
from zoneinfo import ZoneInfo

from cronsim import CronSim
from msgspec import Struct

Unit = Literal["minute", "day", "week", "month"]


class Recurrence(Struct, frozen=True, omit_defaults=True):
    """Recurs at the times of its cron lines, in every `stride`-th unit counted from `anchor`.

    Without cron lines, it recurs every `stride` minutes. If it is `once`, its only time is `anchor`.
    """

    words: str
    zone: str
    crons: tuple[str, ...] = ()
    stride: int = 1
    unit: Unit = "day"
    anchor: float = 0
    once: bool = False

    def times(self, after: float) -> Iterator[float]:
        """Yields the due times after `after`, in seconds since 1970.

        A time that a clock change skips comes just after the change. A time that it repeats comes only once.
        """
        if self.once:
            yield from [self.anchor] if self.anchor > after else []
            return
        if not self.crons:
            period = 60 * self.stride
            yield from itertools.count(self.anchor + ((after - self.anchor) // period + 1) * period, period)
        first = self._units(self.local(self.anchor))
        for moment in heapq.merge(*(self._times_of(cron, after) for cron in self.crons)):
            if moment > after and (self._units(self.local(moment)) - first) % self.stride == 0:
                yield (after := moment)

    def _times_of(self, cron: str, after: float) -> Iterator[float]:
        return (moment.timestamp() for moment in CronSim(cron, self.local(after)))

    def _units(self, moment: datetime.datetime) -> int:
        day = moment.toordinal()
        return {"week": (day - 1) // 7, "month": 12 * moment.year + moment.month}.get(self.unit, day)

    def local(self, moment: float) -> datetime.datetime:
        return datetime.datetime.fromtimestamp(moment, ZoneInfo(self.zone))

    def next_after(self, moment: float) -> float:
        return next(self.times(moment), float("inf"))

    def coming(self, after: float, count: int = 5) -> list[str]:
        return [
            self.local(moment).isoformat(timespec="seconds") for moment in itertools.islice(self.times(after), count)
        ]
