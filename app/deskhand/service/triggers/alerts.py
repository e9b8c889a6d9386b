"""Decides when a reading is worth telling the user about."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from deskhand.task.errors import BadInput
from deskhand.task.text.numbers import NUMBER, number_in

_ABOVE = r"above|over|more than|exceeds|passes|past|>"
_PAST = re.compile(rf"(?:(.+?) )??(?:(?:is|goes|rises|falls|drops) )?(?:({_ABOVE})|below|under|less than|<) ?(\S.*)")
LONGEST_RULE = 100


class AlertRule(Struct, frozen=True, omit_defaults=True):
    """Says when to report a schedule's readings. A run that needs help is always reported, whatever the rule."""

    on: Literal["always", "change", "above", "below", "never"] = "change"
    limit: Decimal = Decimal(0)
    reading: str = ""  # the reading that the rule watches, or "" for any

    def __str__(self) -> str:
        return f"{self.reading} {self.on} {self.limit:f}".strip() if self.on in ("above", "below") else self.on

    @property
    def words(self) -> str:
        plain = {"always": "after each run", "change": "when a reading changes", "never": "only when I need help"}
        return plain.get(self.on) or f"when {self.reading or 'a reading'} goes {self.on} {self.limit:f}"

    def news(self, outputs: Mapping[str, str], before: Mapping[str, str]) -> str:
        """Returns what to tell the user, or "". A limit is reported when it is crossed, not while it stays exceeded."""
        lines = []
        for name, value in outputs.items():
            line, old = f"{name.replace('_', ' ')}: {value}", before.get(name)
            if self.on == "always" or (self.on == "change" and old not in (None, value)):
                lines.append(line if old in (None, value) else f"{line} (was {old})")
            elif self.on in ("above", "below") and self.reading in ("", re.sub(r"_\d+$", "", name), name):
                if (past := self._is_past(value)) and not self._is_past(old or ""):
                    lines.append(f"{line}, which is {self.on} {self.limit:f}")
                elif past is None and old != value and (self.reading or len(outputs) == 1):
                    lines.append(f"{line}, which I cannot compare with {self.limit:f}")
        return "; ".join(lines) or ("done" if self.on == "always" else "")

    def _is_past(self, value: str) -> bool | None:
        if (number := number_in(value)) is None:
            return None
        return number > self.limit if self.on == "above" else number < self.limit


def rule_of(text: str, readings: list[str]) -> AlertRule:
    text = " ".join(text[: LONGEST_RULE + 1].lower().split())
    if text in ("always", "change", "never"):
        return AlertRule(text)  # type: ignore[arg-type]
    found = _PAST.fullmatch(text) if len(text) <= LONGEST_RULE else None
    if not found or not NUMBER.fullmatch(found[3].rstrip("%€$£ ")) or (limit := number_in(found[3])) is None:
        raise BadInput('Say when to tell you as always, change, never, "above 1000" or "balance below 50".')
    reading = re.sub(r"^(?:it$|the )", "", found[1] or "").replace(" ", "_")
    if not readings or (reading and reading not in readings):
        raise BadInput(
            f"The task reads {', '.join(readings) or 'no value'}, so it cannot tell you that. Check the rule."
        )
    return AlertRule("above" if found[2] else "below", limit, reading)
