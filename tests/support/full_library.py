"""Fills a data folder as years of use would: 500 tasks with a run each, 200 facts, and a task of 60 steps."""

import contextlib
import itertools

from deskhand.service.library.library import Library, as_json
from deskhand.task.model.tasks import Slot
from support.fakes.fake_desktop import perform
from support.fakes.paper_lists import approving, claims, claims_desk
from support.fakes.steps import click, field, task, typing

VERBS = ("Send", "File", "Print", "Check", "Approve", "Copy", "Close", "Book", "Cancel", "Renew")
THINGS = ("invoice", "order", "contract", "report", "claim", "ticket", "parcel", "permit", "payslip", "quote")
LONG_TASK = "Enter a new member"


def fill_library(served):
    run, who = perform(approving(), claims_desk(claims(3)), status="pending"), Slot("name", "Ana Lima")
    with contextlib.closing(Library(served.home)) as library:
        for verb, thing, year in itertools.product(VERBS, THINGS, range(2021, 2026)):
            name = f"{verb} the {thing} of {year}"
            library.save(task(f"{name} for {{name}}", typing("{name}"), click(verb), name=name, who=who))
            run.task = name
            library.store.begin_run(name, 1, "", as_json(run), run.status)
        steps = (step for number in range(1, 31) for step in (field(f"Line {number}"), typing("{name}")))
        library.save(task(f"{LONG_TASK} {{name}}", *steps, name=LONG_TASK, who=who))
    for number in range(200):
        served.client.request("POST", "/facts", text=f"my customer number {number} is K-{7000 + number}")
