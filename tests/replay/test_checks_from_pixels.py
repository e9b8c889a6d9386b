"""Without a tree, a run still notices another question, another page, a changed field and a note of progress."""

import pytest

from support.fakes.fake_desktop import perform, teach
from support.fakes.paper import Paper, box, button, text
from support.fakes.paper_forms import billing, clicks, wizard

pytestmark = pytest.mark.slow


def asking(question):
    def page(app):
        ask = button("Archive", 20, 300, lambda: setattr(app, "asks", True))
        ok = button("OK", 420, 150, lambda: (setattr(app, "asks", False), app.does("ok", "The contract is archived")()))
        return [ask, *[box("dialog", (150, 70, 400, 120), text(question, 170, 90), ok)] * app.asks]

    return Paper(page, asks=False)


@pytest.mark.parametrize(
    ("question", "log"), [("Archive this contract?", ["ok"]), ("Write the debt off for good?", [])]
)
def test_another_question_is_not_answered(question, log):
    app = asking("Archive this contract?")
    task = teach(app, "Put it away", *clicks(app, "Archive", "OK"), accessible=False)
    run = perform(task, app := asking(question), accessible=False)
    assert (run.status, app.log) == ("done" if log else "stuck", log), run.message


def test_an_untaught_page_is_a_stop():
    app = Paper(wizard, pages=["New claim", "Large claims", "Summary"])
    task = teach(app, "Hand it in", *clicks(app, "Next", "Next", "File claim"), accessible=False)
    run = perform(task, app := Paper(wizard, pages=["New claim", "Over your limit", "Summary"]), accessible=False)
    assert (run.status, app.log) == ("stuck", []), run.message


def test_a_field_that_was_overwritten_is_not_saved():
    app = billing(answer="It was saved")
    script = *clicks(app, "Amount"), ("type", "12045"), *clicks(app, "Payee"), ("type", "Ana Lima")
    task = teach(app, "Book 12045 for Ana Lima", *script, *clicks(app, app.label), accessible=False)

    def overwritten(app):
        app.fields |= {"Amount": "99999"} if app.focus == "Payee" else {}
        return billing().page(app)

    (app := billing(answer="It was saved")).page = overwritten
    run = perform(task, app, accessible=False, amount="75020", payee="Bo Berg")
    assert (run.status, app.log, 'it is now "99999"' in run.message) == ("stuck", [], True), run.message


def test_a_value_is_not_read_while_a_note_trails_off():
    def rents(delay):
        def page(app):
            def fetch():
                app.note, app.title = "Updating...", "Rent of this year"
                app.clock.after(delay, lambda: vars(app).update(note="", rent="630.00"))

            lines = text(app.title, 300, 80), text("Rent:", 300, 120), text(app.rent, 360, 120)
            return [button("Show", 20, 80, fetch), *lines, *[text(app.note, 300, 170)] * bool(app.note)]

        return Paper(page, note="", title="Welcome", rent="410.00")

    app = rents(0.2)
    task = teach(app, "Get the figure", *clicks(app, "Show"), ("read", app.middle_of("630.00")), accessible=False)
    run = perform(task, rents(9), accessible=False)
    assert (run.status, [*run.outputs.values()]) == ("done", ["630.00"]), run.message
