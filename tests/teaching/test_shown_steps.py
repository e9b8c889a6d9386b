"""What a stuck run learns from being shown a step holds for other values."""

import pytest

from deskhand.task.plan import plan
from deskhand.teaching.merging.shown_steps import gesture_shown, learnt, sentence_for
from support.fakes.fake_desktop import perform, show, teach
from support.fakes.paper import Paper, box, button, entry, text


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


def pointed_out(task, app, values, where, target_shows):
    """Returns the task after a run got stuck, and the user clicked on what they meant."""
    run, planned = perform(task, app, **values), plan(task, values)
    assert run.status == "stuck"
    stuck = planned.steps[planned.position(run)]
    shown = show(app, sentence := sentence_for(stuck, values), ("click", where))
    return learnt(task, gesture_shown(stuck, run.steps[-1].id, shown), values, shown, sentence, target_shows).task


def test_a_renamed_field_that_was_pointed_out_is_filled_from_then_on():
    app = form("Reference")
    script = ("click", app.middle_of("Reference", -1)), ("type", "1008"), ("click", app.middle_of("Save"))
    task, app = teach(app, "File number 1008", *script), form("Subject")
    task = pointed_out(task, app, {"reference": "77"}, app.middle_of("Subject", -1), False)
    run = perform(task, app := form("Subject"), reference="2315")
    assert (run.status, app.log) == ("done", ["2315"]), run.message


def panels(*titles):
    def page(app):
        def panel(title, y):
            return box(
                "group",
                (20, y, 400, 70),
                text(title, 30, y + 5),
                button("Print", 30, y + 40, app.does(title, "It is printed")),
            )

        return [panel(title, 60 + 120 * index) for index, title in enumerate(titles)]

    return Paper(page)


def test_the_one_of_two_buttons_that_was_pointed_out_is_pressed_from_then_on():
    app = panels("Report")
    task, app = teach(app, "Make the printout", ("click", app.middle_of("Print"))), panels("Weekly", "Monthly")
    task = pointed_out(task, app, {}, app.middle_of("Print", 1), True)
    run = perform(task, app := panels("Monthly", "Weekly"))
    assert (run.status, app.log) == ("done", ["Monthly"]), run.message
