"""Finds the dates in a lesson's sentence, and works out how the lesson wrote them."""

import datetime
import re
from dataclasses import dataclass

from deskhand.language.spans import Span, occurrences
from deskhand.task.errors import BadInput
from deskhand.task.text import dates
from deskhand.task.text.dates import Order, Period

# Inside other text, a shorter match would be only a year or a word like "May".
SHORTEST_INSIDE = 6


@dataclass(frozen=True)
class SaidDate:
    span: Span
    said: str
    period: Period
    order: Order
    ambiguous: bool  # this is one of two readings of a date such as 03/04/2026

    def spelling_of(self, text: str) -> str:
        """Return the spelling that writes this date as `text`.

        It is empty if the text is not this date, or only repeats words like "today" and so shows no date form.
        """
        if text == self.said and (self.ambiguous or dates.is_relative(text)):
            return ""
        if (
            self.order == "date"
            and re.fullmatch(r"\d\d?\D\d\d?\D\d+", self.said)
            and text in (self.said, re.sub(r"\D", "", self.said))
        ):
            return ""  # 05/05/2026 shows no order, and needs none if it is typed as said
        one_day = self.period.first == self.period.last
        forms = ["D"] if one_day and text == str(self.period.first.day) else dates.forms_of(self.period).get(text)
        return f"{self.order}:{forms[0]}" if forms else ""

    def doubts_about(self, text: str) -> list[str]:
        forms = dates.forms_of(self.period).get(text, [])
        if {"dmy", "mdy"} <= set(map(dates.order_in, forms)):
            return [f'"{text}" does not show whether day or month comes first. I took it as {forms[0]}.']
        return []

    def found_in(self, text: str) -> list[tuple[Span, str]]:
        """Return each span where the date occurs in the text, with its spelling, the longest first."""
        long = sorted((w for w in dates.forms_of(self.period) if len(w) >= SHORTEST_INSIDE and w in text), key=len)
        return [(span, self.spelling_of(written)) for written in long[::-1] for span in occurrences(written, text)]


def said_in(sentence: str, today: datetime.date) -> list[SaidDate]:
    said = []
    for found in dates.DATE.finditer(sentence):
        readings: dict[Order, Period | None]
        try:
            readings = {"date": dates.period_of(found[0], today)}
        except BadInput:
            readings = {order: dates.period_of(found[0], today, order) for order in ("dmy", "mdy")}
        this_year = dates.period_of(f"{found[0]} {today.year}", today)  # for a day without a year
        for order, period in dict.fromkeys([*readings.items(), ("date", this_year)]):
            if period:
                numeric = order == "date" and re.fullmatch(dates.NUMERIC, found[0])
                orders = {dates.order_in(form) for form in dates.forms_of(period).get(found[0], []) if numeric}
                known = orders.pop() if len(orders) == 1 else order
                said.append(SaidDate(Span(*found.span()), found[0], period, known, len(readings) > 1))
    return said


def as_written(spelling: str) -> str:
    """Return the spelling that also reads a requested date in the order in which it writes one."""
    form = spelling.partition(":")[2]
    return f"{dates.order_in(form)}:{form}"
