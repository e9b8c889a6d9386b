"""Teaching and replay on the fake desktop. Both senses are held to the same rules."""

import pytest
from msgspec.structs import replace

from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.display.input_events import KeyEvent, Motion
from deskhand.task.model.locators import Traits
from deskhand.task.model.tasks import Maybe
from deskhand.task.wording import describe_step
from support.fakes.fake_desktop import FakeDesktop, perform, teach
from support.fakes.paper import Paper, Part, box, button, entry, text
from support.fakes.paper_apps import NAMES, accounts, bank

OTHER_SYSTEMS = [pytest.param(system, marks=pytest.mark.slow) for system in ("windows", "macos")]


@pytest.fixture(params=[True, False, *OTHER_SYSTEMS], ids=["tree", "pixels", "windows", "macos"])
def accessible(request):
    return request.param


def steps(task):
    return [describe_step(step, {}) for step in task.steps]


def closing(accessible):
    app = bank()
    return teach(app, "Close the account of Jon Berg", ("click", app.middle_of("Close", 1)), accessible=accessible)


@pytest.mark.parametrize("taught_with_tree", [True, False], ids=["taught by tree", "taught by pixels"])
def test_a_task_taught_with_one_sense_runs_with_either(taught_with_tree, accessible):
    task, app = closing(taught_with_tree), bank(names=NAMES[::-1])
    assert steps(task) == [f'Press "Close" in the row of {{{task.slots[0].name}}}']
    run = perform(task, app, accessible, **{task.slots[0].name: "Wei Sato"})
    assert (run.status, app.log) == ("done", ["Wei Sato"]), run.message


@pytest.mark.parametrize(
    ("state", "wanted", "says"),
    [
        ({}, "Priya Lind", "could not find"),
        ({"names": ["Jon Berg"]}, "Mia Kern", "could not find"),
        ({"names": ["Ana Limas", "Ana Lima Jr", "Jon Berg"]}, "Ana Lima", "could not find"),
        ({"names": ["B7", "C4", "B7"]}, "B7", "will not guess"),
        ({"label": "Close all"}, "Wei Sato", "could not find"),
    ],
    ids=["only in the side panel", "beside the only row", "longer names", "a short namesake", "a longer label"],
)
def test_what_is_not_the_record_or_the_button_is_left_alone(state, wanted, says, accessible):
    task, app = closing(accessible), bank(**state)
    run = perform(task, app, accessible, **{task.slots[0].name: wanted})
    assert (run.status, app.log, says in run.message) == ("stuck", [], True), run.message


def test_a_missing_record_is_reported_early_only_if_its_list_is_there():
    task, late = closing(True), bank(names=[])
    assert perform(task, bank(), **{task.slots[0].name: "Eva Holm"}).seconds < 2
    late.clock.after(9, lambda: late.names.extend(["Jon Berg", "Eva Holm"]))
    assert (perform(task, late, **{task.slots[0].name: "Eva Holm"}).status, late.log) == ("done", ["Eva Holm"])


@pytest.mark.parametrize("lag", [0, 0.5], ids=["a prompt tree", "a tree that lags"])
def test_a_list_that_moves_as_the_pointer_arrives_gets_no_wrong_click(lag, accessible):
    task, app = closing(accessible), bank(lag=lag)
    app.on_move = lambda point: "Eva Holm" in app.names or app.names.insert(0, "Eva Holm")
    run = perform(task, app, accessible, **{task.slots[0].name: "Wei Sato"})
    assert (run.status, app.log) == ("done", ["Wei Sato"]), run.message


def test_a_list_that_keeps_sorting_itself_ends_the_run(accessible):
    task, app = closing(accessible), bank()

    def sort():
        app.names.append(app.names.pop(0))
        app.clock.after(0.05, sort)

    sort()
    run = perform(task, app, accessible, **{task.slots[0].name: "Wei Sato"})
    assert (run.status, app.log) == ("stuck", [])


def test_an_animated_banner_does_not_hold_a_run_up(accessible):
    def banner(app):
        return [*accounts(app), Part("image", Box(620, 300, 120, 120), ("red", "blue")[int(app.clock.time * 9) % 2])]

    task, app = closing(accessible), bank()
    app.page = banner
    run = perform(task, app, accessible, **{task.slots[0].name: "Wei Sato"})
    assert (run.status, app.log, run.seconds < 15) == ("done", ["Wei Sato"], True), run.message


def test_a_dialog_that_opens_as_the_pointer_arrives_gets_no_click(accessible):
    def nag(app):
        dialog = box("dialog", (190, 100, 420, 200), button("Agree", 415, 168, app.does("agreed", "")))
        return [*accounts(app), *[dialog] * app.nags]

    task, app = closing(accessible), bank(nags=False)
    app.page, app.on_move = nag, lambda point: setattr(app, "nags", True)
    assert (perform(task, app, accessible, **{task.slots[0].name: "Wei Sato"}).status, app.log) == ("stuck", [])


def test_a_card_without_its_button_does_not_borrow_its_neighbours(accessible):
    def cards(app):
        for number, name in enumerate(NAMES):
            x, y = 20 + 240 * (number % 3), 60 + 80 * (number // 3)
            remove = [button("Remove", x + 130, y + 20, app.does(name, "Member removed"))] * (name != app.owner)
            yield box("item", (x, y, 225, 60), text(name, x + 12, y + 20), *remove)

    app = Paper(cards, owner="")
    task = teach(app, "Remove Mia Kern", ("click", app.middle_of("Remove", 4)), accessible=accessible)
    assert steps(task) == ['Press "Remove" in the card of {name}']
    for wanted, log in (("Wei Sato", ["Wei Sato"]), ("Jon Berg", [])):
        perform(task, app := Paper(cards, owner="Jon Berg"), accessible, name=wanted)
        assert app.log == log


def booking(app):
    book = app.book or app.does(lambda: dict(app.fields), lambda: f"Invoice {app.fields['Number']} booked")
    menu = [text(name, 12, 84 + 70 * number, "link") for number, name in enumerate(("Orders", "Drivers", "Depots"))]
    form = [(text(name, 110, 56 + 70 * n), entry(name, 110, 84 + 70 * n)) for n, name in enumerate(app.order)]
    return [box("navigation", (5, 60, 80, 380), *menu), *sum(form, ()), button("Book", 110, 220, book, app.states)]


def office(**state):
    return Paper(booking, **{"order": ("Number", "Remark"), "book": None, "states": State.NONE} | state)


def booked(accessible, app=None):
    app = app or office()
    script = ("click", app.middle_of("Number", 1)), ("type", "4471"), ("click", app.middle_of("Book"))
    return teach(app, "Book invoice 4471", *script, accessible=accessible)


def test_a_field_goes_by_its_label_and_not_by_the_menu_beside_it(accessible):
    task, app = booked(accessible), office(order=("Remark", "Number"))
    assert steps(task) == ['Fill "Number" with "{number}"', 'Press "Book"']
    assert (perform(task, app, accessible, number="9020").status, app.log) == ("done", [{"Number": "9020"}])


@pytest.mark.parametrize(
    "mangle", [lambda typed: typed[:10], lambda typed: typed.replace("88", "8")], ids=["cut short", "a key lost"]
)
def test_text_that_the_field_changed_is_not_saved(mangle, accessible):
    run = perform(booked(accessible), app := office(mangle=mangle), accessible, number="738821504691")
    assert (run.status, app.log, "instead" in run.message) == ("stuck", [], True), run.message


def test_text_with_emoji_and_in_any_script_is_confirmed(accessible):
    run = perform(booked(accessible), app := office(), accessible, number="Счёт 🎉 7")
    assert app.log == [{"Number": "Счёт 🎉 7"}], run.message


@pytest.mark.parametrize(
    "message", ["Invoice 90207 booked", "Invoice 9020 booked twice", "Invoice 9020 was not booked"]
)
def test_another_confirmation_is_not_the_taught_one(message, accessible):
    app = office()
    app.book = app.does("lost", message)
    assert perform(booked(accessible), app, accessible, number="9020").status == "stuck"


def test_a_brief_message_is_learnt_and_seen(accessible):
    def with_toast(app, seconds):
        def book():
            app.does("booked", f"Invoice {app.fields['Number']} booked")()
            app.clock.after(seconds, lambda: setattr(app, "said", ""))

        app.book = book
        return app

    task = booked(accessible, with_toast(office(), 1))
    assert perform(task, with_toast(office(), 0.2), accessible, number="9020").status == "done"
    assert perform(task, office(book=lambda: None), accessible, number="9020").status == "stuck"


def test_a_button_is_pressed_only_once_it_is_enabled():
    task, app = booked(True), office(states=State.DISABLED)
    app.clock.after(4, lambda: setattr(app, "states", State.NONE))
    assert (perform(task, app, number="9020").status, len(app.log)) == ("done", 1)


def test_text_follows_its_field_when_tab_leads_elsewhere():
    app = office(order=("Number", "Remark", "Town"))
    script = ("click", app.middle_of("Number", 1)), ("type", "4471"), ("press", "tab"), ("type", "Paid late")
    task, app = teach(app, "Note 4471 as Paid late", *script), office(order=("Number", "Town", "Remark"))
    run = perform(task, app, number="9020", remark="On time")
    assert (run.status, app.fields) == ("done", {"Number": "9020", "Remark": "On time"}), run.message


@pytest.mark.parametrize("event", [lambda now: Motion(now, (5, 5)), lambda now: KeyEvent(now, "x", True, "x")])
def test_the_users_own_input_pauses_the_typing(event):
    task, app, times = booked(True), office(), []
    desktop = FakeDesktop(app)

    def mangle(typed):
        times.append(app.clock.time)
        if len(typed) == 2:
            desktop.hear(event(app.clock.time))
        return typed

    app.mangle = mangle
    assert perform(task, app, desktop=desktop, number="9020").status == "done"
    assert times[2] - times[1] > 1 > times[1] - times[0]


def offers(app):
    def accept():
        app.log.append(app.open)
        app.open = ""

    links = [
        text(name, 20, 60 + 30 * n, "link", lambda name=name: setattr(app, "open", name))
        for n, name in enumerate(NAMES)
    ]
    asks = text("Do you agree to the terms of this offer?", 220, 150), button("Accept", 220, 200, accept)
    dialog = box("dialog", (200, 100, 400, 150), text(app.open, 220, 115), *asks, states=State.MODAL)
    return [*links, button("File the papers", 20, 300, app.does("filed", "Papers filed")), *[dialog] * bool(app.open)]


def test_an_accept_that_is_the_job_is_no_banner(accessible):
    app = Paper(offers, open="")
    script = [("click", app.middle_of(name)) for name in ("Jon Berg", "Accept", "File the papers")]
    task = teach(app, "Take the offer from Jon Berg", *script, accessible=accessible)
    assert (len(task.steps), task.interruptions) == (3, ())
    run = perform(task, app := Paper(offers, open=""), accessible, name="Wei Sato")
    assert (run.status, app.log) == ("done", ["Wei Sato", "filed"]), run.message


def test_an_optional_step_that_shows_twice_is_a_stop_and_not_left_out(accessible):
    def page(app):
        notes = [button("Not today", 20 + 200 * n, 60, app.does("put off", "Put off")) for n in range(app.notes)]
        return [*notes, button("Carry on", 20, 300, app.does("carried on", "All is done"))]

    app = Paper(page, notes=1)
    task = teach(app, "Do it", *[("click", app.middle_of(n)) for n in ("Not today", "Carry on")], accessible=accessible)
    first = replace(task.steps[0], target=replace(task.steps[0].target, traits=Traits()))
    task = replace(task, steps=(Maybe(id=9, steps=(first,)), task.steps[1]))
    for notes, log in ((0, ["carried on"]), (1, ["put off", "carried on"]), (2, [])):
        perform(task, app := Paper(page, notes=notes), accessible)
        assert app.log == log


def test_a_run_in_a_loop_goes_on_at_its_item_and_repeats_none():
    app = bank()
    script = ("click", app.middle_of("Close", 0)), ("click", app.middle_of("Close", 0))
    task, app = teach(app, "Close Ana Lima and Jon Berg", *script), bank(names=NAMES[:3])
    run = perform(task, app, names="Wei Sato, Mia Kern and Ana Lima")
    assert (run.status, run.at[0].endswith("/Mia Kern"), app.log) == ("stuck", True, ["Wei Sato"]), run.message
    app.names.append("Mia Kern")
    assert (perform(task, app, run=run).status, app.log) == ("done", ["Wei Sato", "Mia Kern", "Ana Lima"]), run.message


def test_a_name_in_a_script_that_pixels_cannot_read_is_found_by_the_tree_or_said_so(accessible):
    task, app = closing(accessible), bank(names=["Иван Петров", "Ana Lima", "Ольга Смирнова"])
    run = perform(task, app, accessible, **{task.slots[0].name: "Ольга Смирнова"})
    assert (
        app.log == ["Ольга Смирнова"]
        if accessible
        else (app.log, "cannot read that script" in run.message) == ([], True)
    )


def test_a_button_under_another_gets_no_click_when_the_application_does_not_say_which_is_on_top():
    def page(app):
        return [
            button("Keep", 100, 100, app.does("kept", "It was kept")),
            button("Drop", app.x, 101, app.does("dropped", "It was kept")),
        ]

    app = Paper(page, x=300)
    task = teach(app, "Hold on to it", ("click", app.middle_of("Keep")))
    desktop = FakeDesktop(app := Paper(page, x=101))
    desktop.handle_at = lambda window, point: ""
    assert (perform(task, app, desktop=desktop).status, app.log) == ("stuck", [])


def test_keys_that_an_application_loses_are_typed_again_slowly():
    def page(app):
        return [text("Note", 20, 60), entry("Note", 120, 60)]

    script = ("click", lambda: (200, 68)), ("type", "Buy stamps")
    task, app, times = teach(Paper(page), 'Note "Buy stamps"', *script), Paper(page), [0.0]

    def loses_quick_keys(typed):
        times.append(app.clock.time)
        return typed[:-1] if times[-1] - times[-2] < 0.05 and len(times) % 3 == 0 else typed

    app.mangle = loses_quick_keys
    run = perform(task, app, True, **{task.slots[0].name: "Ring Ida at five"})
    assert (run.status, app.fields["Note"]) == ("done", "Ring Ida at five"), run.message
