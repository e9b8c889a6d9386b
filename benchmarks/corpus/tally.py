"""What scoring one application yields, and the tables that show it."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

KINDS = ("button", "field", "text", "image")
OUTCOMES = ("right", "none", "wrong", "error")


@dataclass
class Tally:
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # by the measure and its outcome
    misses: list[str] = field(default_factory=list)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.counts + other.counts, self.misses + other.misses)

    def note(self, measure: str, holds: bool) -> None:
        self.counts[measure, "yes" if holds else "no"] += 1

    def share(self, measure: str, digits: int = 0) -> str:
        yes, total = self.counts[measure, "yes"], self.counts[measure, "yes"] + self.counts[measure, "no"]
        return f"{yes / total:.{digits}%} of {total}" if total else "-"


def sense_table(rows: Mapping[str, Tally]) -> str:
    def cells(tally: Tally) -> list[str]:
        return [*map(tally.share, ("seen", "role", *KINDS, "together")), tally.share("joined", 2)]

    return _table(["Pixels against the tree", "seen", "role", *KINDS, "same row", "joined wrongly"], rows, cells)


def state_table(rows: Mapping[str, Tally]) -> str:
    states = [f"{how}{state}" for state in ("checked", "disabled", "focused", "selected") for how in ("", "falsely ")]

    def cells(tally: Tally) -> list[str]:
        return [tally.share(measure, 1) for measure in ("exact", "states", *states)]

    return _table(["Controls", "very role", "all states", *states], rows, cells)


def locator_table(rows: Mapping[str, Tally], sense: str) -> str:
    def cells(tally: Tally) -> list[str]:
        counts = [tally.counts[sense, outcome] for outcome in OUTCOMES]
        shares = [f"{count} ({count / sum(counts):.1%})" if count else "0" for count in counts]
        return [str(sum(counts)), *shares, str(tally.counts[sense, "skipped"])]

    return _table([f"Locators by {sense}", "tries", *OUTCOMES, "skipped"], rows, cells)


def _table(heads: list[str], rows: Mapping[str, Tally], cells: Callable[[Tally], list[str]]) -> str:
    total = sum(rows.values(), Tally())
    lines = [heads, *([name, *cells(tally)] for name, tally in {**rows, "total": total}.items())]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in lines)
