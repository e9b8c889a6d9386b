"""Takes a text that must be forgotten out of what is kept of a run."""

import re
import shutil
from collections.abc import Iterable

from deskhand.service.library.library import Library, SavedRun


def scrub(library: Library, saved: SavedRun, texts: Iterable[str], instead: str) -> None:
    """Take the texts out of a run's record, and delete its pictures, which may show them."""
    any_text = "|".join(map(re.escape, sorted(filter(None, texts), key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?<!\w)(?:{any_text})(?!\w)", re.IGNORECASE)

    def clean(text: str) -> str:
        return pattern.sub(lambda _: instead, text) if text else text

    run = saved.run
    run.values = {name: clean(value) for name, value in run.values.items()}
    run.outputs = {name: clean(value) for name, value in run.outputs.items()}
    run.table = run.table and [{name: clean(value) for name, value in row.items()} for row in run.table]
    run.loops, run.row, run.notes, run.closed = {}, {}, [], []
    run.message, run.request = clean(run.message), clean(run.request)
    # Without its values, the run must not continue.
    run.status = "stopped" if run.status in ("stuck", "queued") else run.status
    for step in run.steps:
        # What was read off the screen may hold the text with a wrong letter or two.
        step.description, step.looked, step.why, step.evidence = clean(step.description), [], "", ""
        step.before = step.after = ""
    library.update_run(saved.id, run)
    library.notices.delete_about(saved.id)
    shutil.rmtree(saved.folder, ignore_errors=True)
