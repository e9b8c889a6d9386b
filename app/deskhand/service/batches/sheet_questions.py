"""Settles what a spreadsheet leaves open: by the request, by an earlier answer, or by asking."""

import re
from collections.abc import Callable, Mapping
from typing import Literal

from deskhand.papers.sheets.records import DoubtKind, RowDoubt, sample_of
from deskhand.task.errors import Stuck

Verdict = Literal["run", "skip"]
MOST_REMEMBERED = 50


class SheetQuestions:
    """Raises Stuck for a question that nobody answers. A no is never an answer, because silence gives one too."""

    def __init__(
        self, verdicts: Mapping[DoubtKind, Verdict], no_records: list[str], ask_yes: Callable[[str], bool] | None
    ) -> None:
        """`no_records` are the lines that the user has had left out before, without their digits."""
        self.verdicts, self.no_records, self.encoding = dict(verdicts), list(no_records), ""
        self._ask_yes = ask_yes or (lambda question: False)

    def are_records(self, doubt: RowDoubt) -> bool:
        shapes = [re.sub(r"[\d.,]+", "#", sample_of(line)) for line in doubt.lines] if doubt.kind != "hidden" else []
        if doubt.kind not in self.verdicts:
            if doubt.is_proven or (shapes and set(shapes) <= set(self.no_records)):
                return False
            self.verdicts[doubt.kind] = self.verdict_on(doubt)
        if self.verdicts[doubt.kind] == "skip":
            self.no_records = list(dict.fromkeys(self.no_records + shapes))[-MOST_REMEMBERED:]
        return self.verdicts[doubt.kind] == "run"

    def verdict_on(self, doubt: RowDoubt) -> Verdict:
        them = "them" if len(doubt.lines) > 1 else "it"
        if self._ask_yes(f"{doubt.message} Shall I leave {them} out?"):
            return "skip"
        if self._ask_yes(f"Shall I run {them} like the other rows?"):
            return "run"
        raise Stuck(
            f"{doubt.message} I did nothing. Leave {them} out with --{doubt.kind} skip, or run {them} with"
            f" --{doubt.kind} run."
        )

    def encoding_among(self, samples: Mapping[str, str]) -> str:
        ways = " or ".join(f'"{sample}"' for sample in samples.values())
        for self.encoding, sample in samples.items():
            if self._ask_yes(f'The file can be read as {ways}. Is "{sample}" right?'):
                return self.encoding
        options = ", or ".join(f'--encoding {encoding} for "{sample}"' for encoding, sample in samples.items())
        raise Stuck(f"The file's letters can be read in more than one way, so I did nothing. Give {options}.")


def verdicts_from(totals: Verdict | None, notes: Verdict | None, hidden: Verdict | None) -> dict[DoubtKind, Verdict]:
    given: dict[DoubtKind, Verdict | None] = {"totals": totals, "notes": notes, "hidden": hidden}
    return {kind: verdict for kind, verdict in given.items() if verdict}
