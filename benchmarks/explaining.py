"""What explaining its texts adds to saving a lesson of 30 steps, with few texts on the screen and with 5,000.

Run `installers/test.sh` once, then `.venv/bin/python benchmarks/explaining.py`. The application is a drawn one.
"""

import random
import sys
import time
from pathlib import Path
from unittest import mock

from deskhand.teaching.steps import builder

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.fakes.fake_desktop import teach
from support.fakes.paper import Paper, box, button, entry, text
from support.fakes.paper_forms import clicks

FACTS = {"Order:": "SO-48211", "Total:": "$1,234.50", "Shipping:": "$12.00", "Placed:": "11 February 2027"}
TYPED = ["SO-48211", "1234.50", "1222.50", "2027-02-25", "alima", "LIMA, Ana", "48211", "1481.40", "Front desk"]
ROUNDS = 3  # each has nine texts and a press


def stock_row(dice, number):
    cells = f"Part {number}", f"{dice.randrange(10**5) / 100:.2f}", f"B-{dice.randrange(10**4)}", "Open"
    y = 440 + 20 * number
    return box("row", (20, y, 700, 20), *(text(one, 20 + 170 * n, y, "cell") for n, one in enumerate(cells)))


def application(count):
    dice, parts, labels = random.Random(1), [], [f"Field {letter}" for letter in "ABCDEFGHI"]
    for n, (label, value) in enumerate(FACTS.items()):
        parts += [text(label, 440, 40 + 24 * n), text(value, 530, 40 + 24 * n)]
    for n, label in enumerate(labels):
        parts += [text(label, 20, 44 + 36 * n), entry(label, 110, 44 + 36 * n)]
    parts.append(box("table", (20, 440, 700, 5 * count), *(stock_row(dice, n) for n in range(count // 4))))
    return Paper(lambda app: [*parts, button("Save", 110, 380, app.fields.clear)]), labels


def seconds_with(count):
    app, labels = application(count)
    script = [one for label, typed in zip(labels, TYPED, strict=True) for one in (*clicks(app, label), ("type", typed))]
    spent, explain = [], builder.with_sources

    def timed(*arguments):
        began = time.process_time()
        steps = explain(*arguments)
        spent.append(time.process_time() - began)
        return steps

    with mock.patch.object(builder, "with_sources", timed):
        task = teach(app, "Enter the order of Ana Lima", *[*script, *clicks(app, "Save")] * ROUNDS)
    return spent[-1], task


if __name__ == "__main__":
    seconds_with(40)  # this loads the libraries
    for count in (40, 5000):
        seconds, task = seconds_with(count)
        print(f"{count} texts: explaining took {seconds:.2f} s, for a task of {len(task.steps)} steps")
