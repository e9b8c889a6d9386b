"""A second lesson takes nothing from a task without a yes to a question that names it."""

import pytest
from msgspec.structs import replace

from deskhand.service.lessons.lost_parts import agree_to_losses
from deskhand.task.errors import Stuck
from deskhand.task.model.steps import Read
from deskhand.task.model.tasks import TableFile


def asking(task):
    return replace(task, steps=(*task.steps[:-1], replace(task.steps[-1], commits=True)))


def reading(task):
    last = task.steps[-1]
    return replace(task, steps=(*task.steps, Read(id=9, place=last.place, target=last.target, name="fee")))


@pytest.mark.parametrize(
    ("enriched", "named"),
    [
        (asking, 'the approval before: Press "Finalize"'),
        (reading, "the reading fee"),
        (lambda task: replace(task, slots=(replace(task.slots[0], default="Li"),)), "the default for name"),
        (lambda task: replace(task, table_file=TableFile("fees.xlsx")), "adding its table to fees.xlsx"),
    ],
)
def test_what_would_be_lost_is_named_and_needs_a_yes(office, enriched, named):
    office.teach_adding()
    new = office.library.task("task").task
    for answers in (None, [False]):
        with pytest.raises(Stuck, match=named):
            agree_to_losses(office.library, enriched(new), new, False, False, office.context(answers))
    agree_to_losses(office.library, enriched(new), new, False, False, office.context([True]))
    agree_to_losses(office.library, new, enriched(new), False, False, office.context([]))
    assert [named in question for question in office.asked] == [True, True]


def test_a_schedule_does_not_get_other_steps_unasked(office):
    office.teach_adding()
    office.queues, task = True, office.library.task("task").task
    office.do("schedule", when="every day at 8", values={"name": "Li"}, yes=True)
    with pytest.raises(Stuck, match="schedule 1"):
        agree_to_losses(office.library, task, task, False, False, office.context())
