"""How long it takes to get the values out of a file, and how that grows with the number of files.

Run `installers/test.sh` once, then `.venv/bin/python benchmarks/paper_speed.py`.
"""

import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from deskhand.papers.finding import papers_in
from deskhand.values.paper_values import taken_for

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.fakes.ledger import taught
from support.office_papers import invoice, scanned


def seconds_for(task, file, total):
    began = time.perf_counter()
    taken = taken_for(task, task.papers[0], file)
    assert (taken.values.get("total"), taken.fault) == (total, ""), taken
    return time.perf_counter() - began


def megabytes():
    """The reader's process counts too."""
    return sum(one.memory_info().rss for one in (psutil.Process(), *psutil.Process().children())) >> 20


def main(folder):
    short = invoice(folder / "short.pdf")
    long = invoice(folder / "long.pdf", lines=[(f"Plank {number}", number + 1, 31.5) for number in range(45)])
    task = taught(f"Book {folder / 'short.pdf'}", ("Number", "Date", "Total"), ("K-20417", "2027-03-15", short))
    spent = {}
    for count in (100, 1000):
        (many := folder / str(count)).mkdir()
        for number in range(count):
            shutil.copy(folder / "long.pdf", many / f"{number}.pdf")
        spent[count] = [seconds_for(task, file, long) for file in papers_in(many)]
        print(f"{count} PDFs of two pages: {sum(spent[count]):.1f} s, and {megabytes()} MB afterwards")
    growth, each = sum(spent[1000]) / sum(spent[100]), statistics.median(spent[1000])
    print(f"That is {growth:.1f} times as long. One takes {each:.3f} s.")
    scans = [scanned(folder / "short.pdf", folder / f"scan {seed}.pdf", random.Random(seed)) for seed in range(6)]
    first, *later = (seconds_for(task, scan, short) for scan in scans)
    print(f"A scanned page: {statistics.median(later):.1f} s, and {first:.1f} s with loading the recogniser")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
