"""A target is described so that it is found in the other records of the lesson's list too."""

from deskhand.task.display.geometry import Box
from support.fakes.fake_desktop import perform, teach
from support.fakes.paper import Paper, Part, box, text

ORDERS = {"Ana Lima": "red chair", "Jon Berg": "oak table", "Li Wei": "lamp"}


def orders():
    def page(app):
        def row(name, y):
            icon = Part("image", Box(404, y + 6, 14, 14), "black")
            press = Part(
                "button",
                Box(400, y + 2, 22, 22),
                f"Ship the {ORDERS[name]}",
                [icon],
                app.does(name, "It is on its way"),
            )
            return box("row", (20, y, 500, 28), text(name, 30, y + 4), press)

        return [box("table", (20, 60, 500, 90), *(row(name, 60 + 30 * index) for index, name in enumerate(ORDERS)))]

    return Paper(page)


def test_an_icon_whose_hidden_name_has_its_records_data_is_found_in_another_row():
    app = orders()
    task = teach(app, "Ship the order of Ana Lima", ("click", app.middle_of("Ship the red chair")))
    run = perform(task, app := orders(), **{task.slots[0].name: "Li Wei"})
    assert (run.status, app.log) == ("done", ["Li Wei"]), run.message
