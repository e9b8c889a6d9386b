"""A year's use and ten times that: the overview, batches, a request in other words, idle memory and pictures.

.venv/bin/python benchmarks/scale.py [overview|sheets|rows|asking|pictures ...]
"""

import contextlib
import csv
import datetime
import statistics
import sys
import tempfile
import time
from pathlib import Path

import openpyxl
import psutil

from deskhand.task.model.tasks import Slot

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from deskhand.service.library import settings
from deskhand.service.library.library import Library, as_json
from support.apps.orders import fill as fill_form
from support.apps.web import Browser
from support.command import Deskhand
from support.display import Screen
from support.fakes.fake_desktop import perform
from support.fakes.paper_lists import approving, claims, claims_desk
from support.fakes.steps import click, field, task, typing
from support.full_library import THINGS, VERBS
from support.person import Person
from support.service import Served

RUNS_A_MONTH, BYTES_A_RUN = 30 * 96, 333_000  # every 15 minutes, with the heaviest pictures that were seen


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def fill(home, tasks, runs):
    run = perform(approving(), claims_desk(claims(3)), status="pending")
    run.outputs = {"total": "1,204.50"}
    names = [f"{VERBS[n % 10]} the {THINGS[n // 10 % 10]} of {2021 + n // 100}" for n in range(tasks)]
    with contextlib.closing(Library(home)) as library:
        for name in names:
            steps = field("Name"), typing("{name}"), click("Save")
            library.save(task(f"{name} for {{name}}", *steps, name=name, who=Slot("name", "Ana Lima")))
        add = "insert into runs (task, version, started, status, owner, body) values (?, 1, ?, 'done', '', ?)"
        with library.store.db.writing():
            for number in range(runs):
                library.store.db.rows(add, names[number % tasks], "2027-01-01T08:00:00+00:00", as_json(run))


@contextlib.contextmanager
def service_with(tasks, runs):
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder) / "data", tasks, runs)
        with contextlib.closing(Served(Path(folder), is_checked=False)) as served:
            time.sleep(5)  # the day's copy of the database is made at the start
            yield served


def overview():
    for runs in (50_000, 500_000):
        with service_with(500, runs) as served:
            first, *later = (seconds(lambda: served.client.request("GET", "/overview")) for _ in range(11))
        usual = statistics.median(later)
        print(f"/overview, 500 tasks, {runs:,} runs: {usual * 1000:.0f} ms; the first time {first * 1000:.0f} ms")


def sheets():
    slots = {"who": Slot("name", "Ana"), "city": "Porto", "email": "a@example.org", "plan": "Team"}
    steps = [step for name in ("name", "city", "email", "plan") for step in (field(name), typing(f"{{{name}}}"))]
    with tempfile.TemporaryDirectory() as folder:
        deskhand = Deskhand(Path(folder) / "data")
        Library(deskhand.home).save(task("Add {name} {city} {email} {plan}", *steps, click("Save"), **slots))
        for count in (1000, 10_000):
            rows = [
                ["name", "city", "email", "plan"],
                *([f"Zoë {n}", "Graz", f"z{n}@example.org", n] for n in range(count)),
            ]
            with (Path(folder) / "rows.csv").open("w", newline="", encoding="utf-8-sig") as file:
                csv.writer(file).writerows(rows)
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(Path(folder) / "rows.xlsx")
            for name in ("rows.csv", "rows.xlsx"):
                words = "run", "task", "--each", Path(folder) / name, "--dry-run"
                assert deskhand(*words).rows == {"planned": count}
                took = statistics.median(seconds(lambda words=words: deskhand(*words)) for _ in range(3))
                print(f"Dry run of {count:,} rows of {name}: {took:.2f} s")


def rows():
    """The lesson is the scripted person's, from the first move to the last click."""
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        screen = stack.enter_context(contextlib.closing(Screen(Path(folder), accessible=True)))
        browser, person = stack.enter_context(contextlib.closing(Browser(screen))), Person(screen)
        deskhand = stack.enter_context(contextlib.closing(Deskhand(Path(folder) / "data", screen)))
        browser.open("order")
        with deskhand.lesson("order", "Take an order from Ana Lima with voucher A1"):
            lesson = seconds(
                lambda: (
                    fill_form(browser, person, customer="Ana Lima", voucher="A1"),
                    person.click(browser.box("#save")),
                )
            )
        for count in (10, 100):
            browser.open("order")
            (file := Path(folder) / f"{count}.csv").write_text(
                "customer,voucher\n" + "".join(f"Jon Berg {n},B{n}\n" for n in range(count))
            )
            row = (
                seconds(
                    lambda file=file: deskhand.finish(
                        deskhand.begin("run", "order", "--each", file, "--yes", "--again")
                    )
                )
                / count
            )
            assert browser.log == [f"Jon Berg {n}|B{n}" for n in range(count)]
            print(f"A row of {count}: {row:.2f} s, which is {row / lesson:.2f} of the lesson's {lesson:.1f} s")


def asking():
    for tasks in (50, 500):
        with service_with(tasks, 100 * tasks) as served:
            job = served.client.ask
            took = seconds(lambda job=job: job("Mail Jon Berg the 2021 invoice", dry_run=True).wait())
            time.sleep(10)
            desktop = sum(one.memory_full_info().pss for one in served.descendants()) >> 20
            own = psutil.Process(served.process.pid).memory_info().rss >> 20
        print(f"{tasks} tasks: the first request in other words took {took:.2f} s; idle after it, {own} MB")
        print(f"  Its desktop's processes have {desktop} MB, counting shared pages in part.")


def pictures():
    """The files are sparse stand-ins of a real run's size."""
    for months in (1, 10):
        with tempfile.TemporaryDirectory() as folder, contextlib.closing(Library(Path(folder))) as library:
            settings.change(library, settings.PICTURE_DAYS, "400")
            add = (
                "insert into runs (task, version, started, status, owner, body, schedule, due)"
                " values (?, 1, ?, ?, '', '', 1, ?)"
            )
            for number in range(1, (count := months * RUNS_A_MONTH) + 1):
                started = datetime.datetime.now().astimezone() - datetime.timedelta(minutes=15 * (count - number))
                library.store.db.rows(add, "task", started.isoformat(), "done" if number % 50 else "stuck", number)
                library.store.run_folder(number).mkdir(parents=True)
                with (library.store.run_folder(number) / "1-after.jpg").open("wb") as file:
                    file.truncate(BYTES_A_RUN)
                if number % 96 == 0:
                    settings.expire_pictures(library)
            size = sum(file.stat().st_size for file in Path(folder).glob("runs/*/*")) / 1e6
        print(f"Pictures after {months} month{'s' * (months > 1)}, with 1 run in 50 stuck: {size:.0f} MB")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("overview", "sheets", "rows", "asking", "pictures"):
        globals()[name]()
