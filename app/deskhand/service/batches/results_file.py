"""Keeps a batch's sheet of results up to date, so that after a crash it never says "not run" of a row that was sent."""

import math
import time
from collections.abc import Sequence
from pathlib import Path

from deskhand.papers.sheets.writing import result_sheet
from deskhand.service.batches.batch_rows import RowJob
from deskhand.task.errors import BadInput
from deskhand.task.model.tasks import Task
from deskhand.task.run import UNDER_WAY, Run

# The sheet is rewritten whole each time. If that takes longer than this, one writing covers several rows.
SECONDS_PER_ROW = 0.1
IN_DOUBT = "It was due when this was written. If the batch was cut off, it may have gone through."


class ResultsFile:
    def __init__(self, file: Path, task: Task, jobs: list[RowJob]) -> None:
        self.file, self._jobs = file, jobs
        self._slots = [slot.name for slot in task.slots if not slot.secret]
        self._in_doubt: set[str] = set()  # the keys of the rows that the file marks with "check" beforehand
        self._rows_ahead = 1

    def create(self) -> None:
        if error := self._write():
            raise BadInput(f"I cannot write {self.file}: {error.strerror}. Name another file with --results.")

    def before(self, coming: Sequence[RowJob]) -> None:
        """Call this before the first of the coming rows begins."""
        if coming[0].key not in self._in_doubt:
            self._in_doubt = {job.key for job in coming[: self._rows_ahead]}
            if self._write():
                self._in_doubt = set()

    def finish(self) -> str:
        """Writes the final results, and returns a sentence that says where they are."""
        self._in_doubt, stale = set(), self.file
        if not (error := self._write()):
            return f"The results are in {self.file}"
        # On Windows, a file that is open in Excel cannot be replaced.
        self.file = result_sheet.unused_name(stale.with_name(f"{stale.stem}-final{stale.suffix}"))
        if not self._write():
            return f"I could not update {stale.name}, which may be open. The results are in {self.file}"
        self.file = stale
        return f"I could not update {stale} ({error.strerror}), so it is out of date. --resume writes it again."

    def _write(self) -> OSError | None:
        started = time.monotonic()
        outputs = list(dict.fromkeys(name for job in self._jobs if job.run for name in _found_by(job.run)))
        table = [["row", *self._slots, "status", *outputs, "message"]]
        for job in self._jobs:
            status, read, message = (
                (job.status, _found_by(job.run), job.run.message) if job.run else (job.status, {}, "")
            )
            if job.key in self._in_doubt or (self._in_doubt and job.run and job.run.status in UNDER_WAY):
                status, message = "check", IN_DOUBT
            values = (job.values.get(slot, "") for slot in self._slots)
            table.append([str(job.row.number), *values, status, *(read.get(name, "") for name in outputs), message])
        try:
            result_sheet.write(self.file, table)
        except OSError as error:
            return error
        self._rows_ahead = max(math.floor((time.monotonic() - started) / SECONDS_PER_ROW), 1)
        return None


def _found_by(run: Run) -> dict[str, str]:
    """Returns what it read, and what it took from its file."""
    return (run.derived if run.papers else {}) | run.every_reading
