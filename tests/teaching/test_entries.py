"""A text is learnt as the value of its field, whichever way the focus got there."""

import pytest

from deskhand.task.model.step_parts import step_kind
from deskhand.task.wording import describe_step
from support.fakes.fake_desktop import perform, teach
from support.fakes.paper import Paper, button, entry, text
from support.fakes.paper_forms import clicks

SAID = "Add Ana Lima from Porto"
TAB = ("press", "tab")


def form(*labels, **fields):
    def page(app):
        lines = [
            part
            for n, label in enumerate(labels)
            for part in (text(label, 20, 80 + 40 * n), entry(label, 110, 80 + 40 * n))
        ]
        return [*lines, button("Save", 110, 300, app.does(lambda: dict(app.fields), "It was saved"))]

    return Paper(page, fields=fields)


WAYS = {
    "clicks": lambda app: [*clicks(app, "Name"), ("type", "Ana Lima"), *clicks(app, "City"), ("type", "Porto")],
    "tabs": lambda app: [*clicks(app, "Name"), ("type", "Ana Lima"), TAB, TAB, ("type", "Porto")],
    "tab from a wrong field": lambda app: [
        *clicks(app, "Name"),
        ("type", "Ana Lima"),
        *clicks(app, "Street"),
        TAB,
        ("type", "Porto"),
    ],
}


def taught(way):
    app = form("Name", "Street", "City")
    return teach(app, SAID, *WAYS[way](app), *clicks(app, "Save"))


@pytest.mark.parametrize("way", WAYS)
def test_the_way_to_a_field_leaves_no_step(way):
    assert [(step_kind(step), describe_step(step, {})) for step in taught(way).steps] == [
        ("enter", 'Fill "Name" with "{name}"'),
        ("enter", 'Fill "City" with "{city}"'),
        ("activate", 'Press "Save"'),
    ]


@pytest.mark.parametrize("labels", [("Name", "City", "Street"), ("Name", "Street", "Floor", "City")])
def test_a_text_reaches_its_field_where_the_taught_tabs_lead_elsewhere(labels):
    run = perform(taught("tabs"), app := form(*labels), name="Jon Berg", city="Graz")
    assert (run.status, app.log) == ("done", [{"Name": "Jon Berg", "City": "Graz"}]), run.message


def test_a_text_whose_field_has_gone_is_typed_nowhere():
    run = perform(taught("tabs"), app := form("Name", "Street", "Country"), name="Jon Berg", city="Graz")
    assert (run.status, app.fields, app.log) == ("stuck", {"Name": "Jon Berg"}, [])


def test_what_a_field_held_before_the_run_is_replaced():
    run = perform(taught("tabs"), app := form("Name", "Street", "City", City="Oslo"), name="Jon Berg", city="Graz")
    assert (run.status, app.log) == ("done", [{"Name": "Jon Berg", "City": "Graz"}]), run.message
