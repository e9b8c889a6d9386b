"""A step says what is to become true, and a run gets there from whatever state it meets."""

import dataclasses
import datetime
import random

import pytest

from deskhand.replay.run_hands import UniqueNames
from deskhand.screen.relations import labels_of
from deskhand.screen.screens import screen_of
from deskhand.task.display.accessible import State
from deskhand.task.model.steps import SetNumber
from deskhand.task.wording import describe_step, outline
from support.fakes.fake_desktop import FakeDesktop, perform, teach
from support.fakes.paper import Paper, box, button, entry, text
from support.fakes.paper_apps import NAMES, bank
from support.fakes.paper_controls import hotel, setting


def steps(task):
    return [
        ": ".join([*(title for _, title in groups), describe_step(step, {})]) for step, groups in outline(task.steps)
    ]


def clicks(app, *names):
    return [("click", app.middle_of(name, -1)) for name in names]


@pytest.mark.parametrize(
    ("month", "day"),
    [((2027, 3), "2027-03-01"), ((2027, 3), "2027-06-30"), ((2028, 1), "2026-12-29")],
    ids=["beside a greyed first", "months on", "a year back"],
)
def test_a_date_is_picked_from_whichever_month_shows(month, day):
    app = hotel()
    task = teach(app, "Arrive on 14 April 2027", *clicks(app, "Arrival", ">", "14", "Save"))
    assert steps(task) == ['Pick {arrival} in "Arrival"', 'Press "Save"']
    run = perform(task, app := hotel(month=datetime.date(*month, 1)), arrival=day)
    assert (run.status, [saved["Arrival"] for saved in app.log]) == ("done", [day]), run.message


def test_a_list_is_found_by_its_label_whatever_it_shows():
    app = hotel()
    task = teach(app, "Take the Family room", *clicks(app, "Room", "Family", "Save"))
    assert steps(task) == ['Choose {room} in "Room"', 'Press "Save"']
    for room, saved in (("Suite", ["Suite"]), ("Attic", [])):
        run = perform(task, app := hotel(room="Double"), room=room)
        assert (run.status, [one["Room"] for one in app.log]) == ("done" if saved else "stuck", saved)


def test_a_suggestion_is_taken_whole_where_it_is_the_start_of_another():
    app = hotel()
    task = teach(app, "Stay in Graz", *clicks(app, "Town"), ("type", "Gra"), *clicks(app, "Graz", "Save"))
    assert steps(task) == ['Choose {town} in "Town"', 'Press "Save"']
    run = perform(task, app := hotel(), town="Leeds")
    assert (run.status, app.log[0]["Town"]) == ("done", "Leeds")


@pytest.mark.parametrize("is_on", [False, True])
def test_a_switch_that_is_on_is_left_alone(is_on):
    app = hotel()
    task = teach(app, "Order the morning meal", *clicks(app, "Breakfast", "Save"))
    run = perform(task, app := hotel(breakfast=is_on))
    assert (run.status, app.log[0]["Breakfast"]) == ("done", True)


@pytest.mark.parametrize(
    ("cover", "answers"),
    [
        (("Join our newsletter", "Subscribe", "No thanks"), ["No thanks"]),
        (("Our terms have changed", "I agree"), []),
        (("The last booking failed", "Close"), []),
    ],
    ids=["a nuisance", "no way to refuse", "an error"],
)
def test_a_cover_is_put_away_only_if_that_is_safe(cover, answers):
    app = hotel()
    task = teach(app, "Order the morning meal", *clicks(app, "Breakfast", "Save"))
    run = perform(task, app := hotel(cover=cover))
    assert (app.answers, len(app.log)) == (answers, len(answers)), run.message
    assert run.status == "done" if answers else cover[0] in run.message


def paged(app):
    def row(number, name):
        close = button("Close", 420, 80 + 44 * number, app.does(name, "Account closed"))
        return box("row", (200, 66 + 44 * number, 400, 44), text(name, 215, 80 + 44 * number), close)

    def turner(label, x, page):
        is_there = 0 <= 2 * page < len(app.names)
        return button(label, x, 200, setting(app, at=page), State.NONE if is_there else State.DISABLED)

    rows = [row(number, name) for number, name in enumerate(app.names[2 * app.at :][:2])]
    pager = turner("Previous", 200, app.at - 1), text(f"Page {app.at + 1}", 320, 200), turner("Next", 400, app.at + 1)
    return [box("table", (200, 66, 400, 88), *rows), *pager]


@pytest.mark.parametrize(
    ("names", "at", "closed"),
    [(NAMES, 0, ["Mia Kern"]), (NAMES[::-1], 2, ["Mia Kern"]), (["Mia Kern", *NAMES], 0, []), (NAMES[:4], 0, [])],
    ids=["further on", "further back", "on two pages", "on none"],
)
def test_a_record_is_found_on_whichever_page_it_stands(names, at, closed):
    app = Paper(paged, names=NAMES, at=0)
    task = teach(app, "Close the account of Omar Novak", *clicks(app, "Next", "Close"))
    assert len(task.steps) == 1
    run = perform(task, app := Paper(paged, names=names, at=at), **{task.slots[0].name: "Mia Kern"})
    assert (run.status, app.log) == ("done" if closed else "stuck", closed), run.message


def basket(app):
    def step(by):
        return setting(app, count=min(max(app.count + by, 1), 9))

    stepper = button("−", 110, 80, step(-1)), text(str(app.count), 160, 80), button("+", 185, 80, step(1))
    return [text("Tickets:", 20, 80), *stepper, button("Save", 20, 140, app.does(lambda: app.count, "It was saved"))]


@pytest.mark.parametrize(("start", "wanted", "saved"), [(1, "6", [6]), (8, "2", [2]), (1, "12", [])])
def test_a_stepper_goes_to_the_number_from_wherever_it_stands(start, wanted, saved):
    app = Paper(basket, count=1)
    task = teach(app, "Take 3 of them", *clicks(app, "+", "+", "Save"))
    run = perform(task, app := Paper(basket, count=start), **{task.slots[0].name: wanted})
    assert (run.status, app.log) == ("done" if saved else "stuck", saved), run.message


def portal(app):
    def sign_in():
        app.is_in = app.fields.pop("Login", "") == "desk"

    if not app.is_in:
        return [text("Login", 20, 80), entry("Login", 110, 80), button("Sign in", 110, 130, sign_in)]
    return [text("Payroll of March", 20, 80), button("Run payroll", 20, 200, app.does("paid", app.answer))]


WAGES = "https://wages.example.org"


def paying(site=""):
    app = Paper(portal, is_in=False, answer="All wages are paid", site=site)
    return teach(app, "Do the wages", *clicks(app, "Login"), ("type", "desk"), *clicks(app, "Sign in", "Run payroll"))


@pytest.mark.parametrize("is_in", [False, True])
def test_a_sign_in_is_done_only_if_it_is_asked_for(is_in):
    run = perform(paying(), app := Paper(portal, is_in=is_in, answer="All wages are paid"))
    assert (run.status, app.log, len(run.steps)) == ("done", ["paid"], 1 if is_in else 3), run.message


@pytest.mark.parametrize(
    ("taught_at", "shows", "log"),
    [(WAGES, WAGES, ["paid"]), (WAGES, "https://wages.example.net", []), ("", "", []), (WAGES, "", [])],
    ids=["same site", "another site", "no site known", "only the title agrees"],
)
def test_a_sign_in_of_another_task_is_used_only_on_its_own_site(taught_at, shows, log):
    app = Paper(portal, is_in=True, answer="All wages are paid", site=shows)
    task, stages = teach(app, "Do the wages", *clicks(app, "Run payroll")), [paying(taught_at).steps[0].steps]
    app = Paper(portal, is_in=False, answer="All wages are paid", site=shows)
    run = perform(task, app, options={"sign_ins": lambda: stages})
    assert (run.status, app.log, app.is_in) == ("done" if log else "stuck", log, bool(log)), run.message


@pytest.mark.parametrize("is_allowed", [False, True])
def test_a_press_that_may_have_gone_through_is_repeated_only_for_a_person(is_allowed):
    def page(app):
        link = text("Monthly wages", 20, 80, "link", app.does("paid", lambda: app.answer))
        return [link, *[button("Carry on", 20, 200, app.does("left", "All is done"))] * bool(app.said)]

    app = Paper(page, answer="All wages are paid")
    task, app = teach(app, "Do it", *clicks(app, "Monthly wages", "Carry on")), Paper(page, answer="")
    run = perform(task, app)
    assert (run.status, app.log) == ("stuck", ["paid"])
    app.answer = "All wages are paid"
    perform(task, app, run=run, options={"may_repeat": lambda step: is_allowed})
    assert (run.status, app.log) == (("done", ["paid", "paid", "left"]) if is_allowed else ("stuck", ["paid"]))


@pytest.mark.parametrize(("question", "log"), [("Close this account?", ["Wei Sato"]), ("Close all accounts?", [])])
def test_another_question_with_the_same_buttons_is_not_answered(question, log):
    def asking(words):
        app = bank(asked=None)
        page, does = app.page, app.does

        def yes():
            does(app.asked, "Account closed")()
            app.asked = None

        dialog = box("dialog", (190, 280, 420, 120), text(words, 220, 300), button("Yes", 220, 350, yes))
        app.does = lambda name, message: setting(app, asked=name)
        app.page = lambda app: [*page(app), *[dialog] * bool(app.asked)]
        return app

    app = asking("Close this account?")
    task = teach(app, "Close the account of Omar Novak", *clicks(app, "Close", "Yes"))
    run = perform(task, app := asking(question), **{task.slots[0].name: "Wei Sato"})
    assert app.log == log, run.message


def booking_lesson(app, slips):
    """Each slip is put in with the chance that `slips` gives."""

    def sometimes(*gestures):
        return list(gestures) if slips() else []

    def noise():
        return [
            *sometimes(("click", (600, 420))),
            *sometimes(*clicks(app, "Room", "Room")),
            *sometimes(*clicks(app, "House rules", "Back")),
        ]

    has_typo = slips()
    mending = [*clicks(app, "Guest"), ("press", "ctrl+a"), ("type", "Ana Lima")] * has_typo
    return [
        *noise(),
        *sometimes(*clicks(app, "Remark")),
        *clicks(app, "Guest"),
        ("type", "Ana Lmia" if has_typo else "Ana Lima"),
        *sometimes(*clicks(app, "Room", "Double")),
        *clicks(app, "Room", "Family"),
        *noise(),
        *sometimes(*clicks(app, "Breakfast", "Breakfast")),
        *clicks(app, "Remark"),
        ("type", "Late"),
        *mending,
        *noise(),
        *clicks(app, "Save"),
    ]


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=[pytest.mark.slow] * (seed > 3)) for seed in range(40)])
def test_slips_put_into_a_clean_lesson_give_the_same_task(seed):
    chance, app = random.Random(seed), hotel()
    script = booking_lesson(app, lambda: seed and chance.random() < 0.35)
    task = teach(app, "Enter Ana Lima for the Family room as Late", *script)
    assert task.sentence == "Enter {guest} for the {room} room as {remark}"
    assert steps(task) == [
        'Fill "Guest" with "{guest}"',
        'Choose {room} in "Room"',
        'Fill "Remark" with "{remark}"',
        'Press "Save"',
    ]
    run = perform(task, app := hotel(), guest="Jon Berg", room="Suite", remark="Early")
    saved = {"Guest": "Jon Berg", "Remark": "Early", "Town": "", "Room": "Suite", "Breakfast": False}
    assert (run.status, app.log) == ("done", [saved]), run.message


def labelled_from_below(app):
    fields = [(entry("", 110, 60 + 62 * n), text(name, 110, 84 + 62 * n)) for n, name in enumerate(app.order)]
    return [part for pair in fields for part in pair]


@pytest.mark.parametrize("accessible", [True, False], ids=["tree", "pixels"])
def test_a_label_under_its_field_is_not_taken_for_that_of_the_next(accessible):
    app = Paper(labelled_from_below, order=["Director", "Genre", "Year"])
    frame = FakeDesktop(app, accessible).described()
    screen = screen_of(frame, frame.active)
    fields = sorted((one for one in screen.elements if one.role == "field"), key=lambda one: one.box.y)
    assert [[label.name for label in labels_of(screen, one)] for one in fields] == [[name] for name in app.order]


@pytest.mark.parametrize("town", ["Leeds East", "Lerwick"])
def test_both_ends_of_a_suggestion_can_be_slots(town):
    app, said = hotel(), 'Stay in a town that starts with "Gra" and ends with "da"'
    task = teach(app, said, *clicks(app, "Town"), ("type", "Gra"), *clicks(app, "Granada", "Save"))
    start, end = (slot.name for slot in task.slots)
    run = perform(task, app := hotel(), **{start: "Le", end: town[-2:]})
    assert (run.status, app.log[0]["Town"]) == ("done", town), run.message


def test_suggestions_that_come_while_the_pointer_leaves_the_field_are_no_hover_menu():
    app = hotel(pointer=(240, 108))

    def typed_with_a_slow_list():
        app.town = "Gra"  # the list stays away while the field holds the chosen town
        app.clock.after(0.5, setting(app, pointer=(200, 118)))
        app.clock.after(0.8, setting(app, town=""))
        return "Gra"

    page = app.page
    app.page = lambda app: [moved_up(part) if part.role == "list" else part for part in page(app)]
    task = teach(app, "Stay in Graz", *clicks(app, "Town"), ("type", typed_with_a_slow_list), *clicks(app, "Graz"))
    assert steps(task) == ['Choose {town} in "Town"']


def moved_up(part):
    """From under the form to right under the field "Town"."""
    return dataclasses.replace(part, box=part.box.moved(260, -195), children=[*map(moved_up, part.children)])


def test_a_click_into_a_field_is_no_stepper_though_a_late_tree_shows_the_typed_number():
    def page(app):
        field = entry("Hours", 110, 60)
        field.action = lambda: app.clock.after(1.4, lambda: app.fields.update(app.early))
        return [text("Hours", 20, 60), field, button("Log", 110, 120, app.does(lambda: app.fields["Hours"], "Logged"))]

    def typed():
        app.fields.clear()
        return "5"

    app = Paper(page, early={"Hours": "5"})
    task = teach(app, "Log 5 hours", *clicks(app, "Hours"), ("type", typed), *clicks(app, "Log"))
    assert not any(isinstance(step, SetNumber) for step in task.steps)


@pytest.mark.parametrize(
    ("line", "pressed"),
    [(("Watch", "1", "Star", "0"), []), (("Watch", "1", "Star", "2"), []), (("Page", "1", "2", "3"), ["2"])],
    ids=["a count of none", "counts in order", "page numbers"],
)
def test_only_numbers_that_follow_each_other_are_taken_for_pages(line, pressed):
    def page(app):
        links = [
            text(name, 200 + 70 * n, 200, "link", lambda name=name: app.pressed.append(name))
            for n, name in enumerate(app.line)
        ]
        return [paged(app)[0], *links]

    app = Paper(page, names=NAMES, at=0, line=(), pressed=[])
    task = teach(app, f"Close the account of {NAMES[1]}", *clicks(app, "Close"))
    app = Paper(page, names=NAMES, at=0, line=line, pressed=[])
    run = perform(task, app, **{task.slots[0].name: NAMES[0]})
    assert (run.status, app.pressed) == ("done", pressed), run.message


def test_a_name_is_found_in_a_list_that_has_the_last_name_first():
    filed = ["Lima, Ana", "Berg, Jon", "Sato, Wei"]
    app = bank(names=filed, lately=[])
    task = teach(app, "Close the account of Ana Lima", ("click", app.middle_of("Close")))
    run = perform(task, app := bank(names=filed, lately=[]), **{task.slots[0].name: "Wei Sato"})
    assert (run.status, app.log) == ("done", ["Sato, Wei"]), run.message


@pytest.mark.parametrize(("is_unique", "log"), [(True, ["Ana Lima"]), (False, [])])
def test_a_list_that_is_too_long_to_look_through_is_a_question(is_unique, log):
    app = Paper(paged, names=NAMES, at=0)
    task = teach(app, "Close the account of Jon Berg", *clicks(app, "Close"))
    app = Paper(paged, names=["Ana Lima", *(f"Guest {number}" for number in range(70))], at=0)
    options = {"unique_names": UniqueNames(is_confirmed=lambda question: is_unique)}
    run = perform(task, app, options=options, **{task.slots[0].name: "Ana Lima"})
    assert (run.status, app.log) == ("done" if log else "stuck", log), run.message
