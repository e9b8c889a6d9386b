"""Decides when a reading is worth telling the user about."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from deskhand.language.conditions.restrictions import Restriction, rule_in
from deskhand.language.conditions.said_trees import SaidTest
from deskhand.language.conditions.subjects import Subject
from deskhand.task.errors import BadInput
from deskhand.task.text.notation import number_in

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
                if (past := self._is_past(value, old or "")) and not self._is_past(old or "", value):
                    lines.append(f"{line}, which is {self.on} {self.limit:f}")
                elif past is None and old != value and (self.reading or len(outputs) == 1):
                    lines.append(f"{line}, which I cannot compare with {self.limit:f}")
        return "; ".join(lines) or ("done" if self.on == "always" else "")

    def _is_past(self, value: str, other: str) -> bool | None:
        if (number := number_in(value, [other])) is None:
            return None
        return number > self.limit if self.on == "above" else number < self.limit


def rule_of(text: str, readings: list[str]) -> AlertRule:
    text = " ".join(text[: LONGEST_RULE + 1].lower().split())
    if text in ("always", "change", "never"):
        return AlertRule(text)  # type: ignore[arg-type]
    subjects = {Subject(name.replace("_", " "), ("1",)): name for name in readings}
    found = rule_in(text, list(subjects)) if len(text) <= LONGEST_RULE else Restriction()
    if not readings or (found.said and found.unplaced):
        raise BadInput(
            f"The task reads {', '.join(readings) or 'no value'}, so it cannot tell you that. Check the rule."
        )
    test = found.said
    is_a_limit = isinstance(test, SaidTest) and test.comparison in ("over", "under") and not test.negated
    if not (
        isinstance(test, SaidTest)
        and is_a_limit
        and len(test.values) == 1
        and (limit := number_in(test.values[0].whole)) is not None
    ):
        raise BadInput('Say when to tell you as always, change, never, "above 1000" or "balance below 50".')
    is_named = len(test.subjects) == 1 and (len(subjects) > 1 or test.subjects[0].name in text)
    return AlertRule("above" if test.comparison == "over" else "below", limit, subjects[test.subjects[0]] * is_named)
