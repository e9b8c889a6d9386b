"""A run checks state: the entries before a press, the proof after it, the view that it is in, and fresh values."""

import pytest

from support.fakes.fake_desktop import perform, teach
from support.fakes.paper import Paper, button, text
from support.fakes.paper_forms import billing, clicks, wizard


def taught(**state):
    app = billing(**state)
    script = (
        *clicks(app, "Amount"),
        ("type", "120"),
        *clicks(app, "Payee"),
        ("type", "Ana Lima"),
        *clicks(app, app.label),
    )
    return teach(app, "Book 120 for Ana Lima", *script)


def book(task, app, **options):
    return perform(task, app, options=options, amount="750", payee="Bo Berg")


@pytest.mark.parametrize(("rewrites", "log"), [(0, [("Bo Berg", "750")]), (1, [("Bo Berg", "750")]), (9, [])])
def test_a_field_that_the_application_overwrites_is_entered_once_more_and_then_a_stop(rewrites, log):
    run = book(taught(), app := billing(rewrites=rewrites))
    assert (run.status, app.log) == ("done" if log else "stuck", log), run.message
    assert log or '"750" in "Amount", but it is now "1"' in run.message


def test_a_field_that_the_lesson_saw_rewritten_too_is_left_as_it_is():
    run = book(taught(rewrites=9), app := billing(rewrites=9))
    assert (run.status, app.log) == ("done", [("Bo Berg", "1")]), run.message


def test_an_approval_names_the_values():
    asked = []
    book(taught(label="Pay"), billing(label="Pay"), approve=asked.append)
    assert asked == ['Press "Pay", with "750" in "Amount", "Bo Berg" in "Payee"']


@pytest.mark.parametrize("refusal", [{"empties": False}, {"answer": "Nie udało się zapisać"}])
def test_where_the_form_only_emptied_a_full_form_or_any_message_is_not_done(refusal):
    assert book(taught(), billing(saves=False, **refusal)).status == "stuck"


@pytest.mark.parametrize(("answer", "status"), [("The entry was booked", "done"), ("Nie udało się zapisać", "stuck")])
def test_a_message_that_the_lessons_tree_was_too_slow_for_is_learnt_from_its_picture(answer, status):
    def page(app):
        return [text("Entry of today", 20, 60), button("Book", 20, 100, app.does("book", app.answer))]

    lesson = Paper(page, answer="The entry was booked", lag=60)
    task = teach(lesson, "Book the entry", *clicks(lesson, "Book"))
    assert perform(task, Paper(page, answer=answer)).status == status


@pytest.mark.parametrize(
    ("stored", "status"), [(lambda amount: f"{amount}.00", "done"), (lambda amount: "500", "stuck")]
)
def test_the_saved_row_must_have_the_values_of_the_run(stored, status):
    shown = {"lists": True, "answer": "It was saved"}
    run = book(taught(**shown), billing(stored=stored, **shown))
    assert run.status == status, run.message


@pytest.mark.parametrize(("middle", "log"), [(["Large claims"], ["filed"]), ([], ["filed"]), (["Over your limit"], [])])
def test_a_taught_page_may_be_missing_and_an_untaught_one_is_a_stop(middle, log):
    app = Paper(wizard, pages=["New claim", "Large claims", "Summary"])
    task = teach(app, "Hand it in", *clicks(app, "Next", "Next", "File claim"))
    run = perform(task, app := Paper(wizard, pages=["New claim", *middle, "Summary"]))
    assert (run.status, app.log) == ("done" if log else "stuck", log), run.message


RENTS = {"Ana Lima": "410.00", "Jon Berg": "520.00", "Wei Sato": "630.00", "Mia Kern": "410.00"}


def tenants(app):
    def show(name):
        app.shown, app.is_late = name, True
        app.clock.after(app.delay, lambda: vars(app).update(rent=RENTS[name], is_late=False))

    links = [text(name, 20, 80 + 30 * n, "link", lambda name=name: show(name)) for n, name in enumerate(RENTS)]
    note = [text("Lädt…", 300, 160)] * (app.is_late and app.says_so)
    return [*links, text(f"Flat of {app.shown}", 300, 80), text("Rent:", 300, 120), text(app.rent, 360, 120), *note]


@pytest.mark.parametrize(
    ("name", "delay", "says_so"), [("Wei Sato", 3, False), ("Wei Sato", 9, True), ("Mia Kern", 0, False)]
)
def test_the_last_records_value_is_not_read_for_this_one(name, delay, says_so):
    first = {"shown": "Ana Lima", "rent": "410.00", "is_late": False}
    app = Paper(tenants, delay=0.1, says_so=False, **first)
    task = teach(app, "Look up what Jon Berg pays", *clicks(app, "Jon Berg"), ("read", app.middle_of("520.00")))
    run = perform(task, Paper(tenants, delay=delay, says_so=says_so, **first), **{task.slots[0].name: name})
    assert list(run.outputs.values()) == [RENTS[name]], run.message


def test_the_second_number_of_a_line_is_read_that_the_step_before_brought_up():
    def page(app):
        line = [text(f"0 of {app.count} selected", 20, 140)] * app.is_open
        return [text("Members", 20, 80, "link", lambda: setattr(app, "is_open", True)), *line]

    app = Paper(page, count=39, is_open=False)
    task = teach(app, "Count them", *clicks(app, "Members"), ("read", (62, 149)))
    run = perform(task, Paper(page, count=52, is_open=False))
    assert list(run.outputs.values()) == ["52"], run.message
