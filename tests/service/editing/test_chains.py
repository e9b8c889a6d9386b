"""Tasks that call other tasks."""

import pytest

from deskhand.service.context import JobContext
from deskhand.service.editing import chains
from deskhand.service.library.library import Library
from deskhand.service.triggers import scheduler, schedules
from deskhand.task.errors import BadInput
from deskhand.task.model.locators import ValueLocator
from deskhand.task.model.steps import Read
from support.fakes.steps import BOX, PLACE, click, planned, task, typing
from support.service import DAY, MORNING


def paying(label="Pay"):
    return task("Pay {sum} to {who}", typing("{sum} {who}"), click(label, commits=True), name="pay", sum="5", who="Ana")


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path, lambda: MORNING)
    reading = Read(id=0, place=PLACE, target=ValueLocator(BOX), name="total")
    library.save(task("Look up {who}", typing("{who}"), reading, name="look", who="Ana"))
    library.save(paying())
    chains.create(library, "both", "look", "pay", False, {"sum": "{total}"})
    return library


def test_the_second_task_gets_the_outputs_of_the_first_and_is_always_its_present_version(library):
    assert library.task("both").task.sentence == "Look up {who}, then pay the total to {who}"
    library.save(paying("Send"))
    assert planned(library.task("both").task, who="Jon")[2:] == ['Type "{total} Jon"', "Click Send"]


def test_a_circle_or_an_unknown_output_is_refused(library):
    chains.create(library, "outer", "both", "look", False, {})
    with pytest.raises(BadInput, match="call each other for ever"):
        chains.create(library, "both", "look", "outer", False, {})
    with pytest.raises(BadInput, match="It gives: total"):
        chains.create(library, "other", "look", "pay", False, {"sum": "{price}"})
    assert len(planned(library.task("outer").task, who="Jon")) == 6


def test_an_approval_covers_neither_the_caller_nor_a_changed_task(library):
    for name, values in (("pay", {"sum": "1", "who": "Jon"}), ("both", {"who": "Jon"})):
        context = JobContext(approved=name == "pay", zone="UTC")
        schedules.create(library, name, "every day at 8", values, None, None, context)
    schedules.create(
        library, "both", "every day at 8", {"who": "Eva"}, None, None, JobContext(approved=True, zone="UTC")
    )
    assert [schedules.page(library, row)["approved"] for row in library.schedules.all()] == [True, False, True]
    library.save(paying("Send"))
    library.clock = lambda: MORNING + DAY
    assert [saved.run.approved for saved in scheduler.claim_due(library, print)] == [False] * 3


def test_a_called_task_can_be_renamed_but_not_deleted(library):
    library.rename("pay", "settle")
    assert planned(library.task("both").task, who="Jon")[-1] == "Click Pay"
    with pytest.raises(BadInput, match="both"):
        library.delete("settle")
