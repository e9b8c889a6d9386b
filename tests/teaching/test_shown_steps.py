"""What a stuck run learns from being shown a step holds for other values."""

import pytest

from deskhand.task.plan import plan
from deskhand.teaching.merging.shown_steps import learnt, sentence_for
from support.fakes.fake_desktop import perform, show, teach
from support.fakes.paper import Paper, button, entry, text


def form(label):
    def page(app):
        save = button("Save", 140, 120, app.does(lambda: app.fields.get(label), "It was saved"))
        return [text(label, 20, 60), entry(label, 140, 60), save]

    return Paper(page)


@pytest.mark.parametrize("pattern", ["INV-{}", "Order {} of today", "#{}", "{}.pdf"])
def test_the_fixed_text_around_a_slot_is_kept(pattern):
    def filling(app, label, number):
        return ("click", app.middle_of(label, -1)), ("type", pattern.format(number))

    app = form("Reference")
    task = teach(app, "File number 1008", *filling(app, "Reference", 1008), ("click", app.middle_of("Save")))
    [slot] = (slot.name for slot in task.slots)

    app, values = form("Subject"), {slot: "77"}
    stuck = plan(task, values).steps[0]
    sentence = sentence_for(stuck, values)
    task = learnt(task, stuck, values, show(app, sentence, *filling(app, "Subject", 77)), sentence, False).task

    run = perform(task, app := form("Subject"), **{slot: "2315"})
    assert (run.status, app.log) == ("done", [pattern.format(2315)]), run.message


def test_a_click_alone_does_not_count_as_filling_a_field():
    app = form("Reference")
    task = teach(app, "File number 1008", ("click", app.middle_of("Reference", -1)), ("type", "1008"))
    values = {task.slots[0].name: "77"}
    stuck = plan(task, values).steps[0]
    sentence = sentence_for(stuck, values)
    shown = learnt(task, stuck, values, show(app, sentence, ("click", app.middle_of("Save"))), sentence, True)
    assert (shown.did_the_step, shown.task) == (False, task)
