"""A run that tries again passes a step only if it has worked, and a still page does not keep it waiting."""

import pytest

from support.fakes.fake_desktop import perform, teach
from support.fakes.paper import Paper, button, text


def posting(answer="The entry was posted", label="Post"):
    def page(app):
        if app.log:
            return [button("Overview", 20, 200, app.does("overview", "All entries are listed"))]
        return [text("Entry of today", 20, 60), button(label, 20, 100, app.does("post", answer))]

    return Paper(page)


@pytest.fixture
def task():
    app = posting()
    return teach(app, "Post the entry", ("click", app.middle_of("Post")), ("click", app.middle_of("Overview")))


@pytest.mark.parametrize(
    ("by_now", "status", "log"),
    [("Error: the books are closed", "stuck", ["post"]), ("The entry was posted", "done", ["post", "overview"])],
)
def test_a_press_whose_button_has_gone_is_passed_only_if_its_result_shows(task, by_now, status, log):
    run = perform(task, app := posting("Error: the books are closed"))
    assert (run.status, app.log) == ("stuck", ["post"])
    app.said = by_now
    assert (perform(task, app, run=run).status, app.log) == (status, log)


def test_a_still_page_without_the_target_is_reported_soon(task):
    run = perform(task, posting(label="Discard"))
    assert (run.status, run.seconds < 5) == ("stuck", True), run.seconds


def test_a_page_that_is_late_is_waited_for(task):
    page, app = posting().page, Paper(lambda app: [])
    app.clock.after(9, lambda: setattr(app, "page", page))
    assert perform(task, app).status == "done"


def searching(status):
    def page(app):
        find = button("Locate", 20, 100, lambda: setattr(app, "status", status))
        return [find, *[text(app.status, 20, 400)] * bool(app.status), text(f"{len(app.chords)} copies", 20, 200)]

    return Paper(page, status="")


def test_other_words_in_a_status_line_do_not_stop_the_keys_that_follow():
    app = searching("Reached the end of the list")
    task = teach(app, "Print the entry", ("click", app.middle_of("Locate")), ("press", "ctrl+p"))
    run = perform(task, app := searching("One hit"))
    assert (run.status, app.chords) == ("done", ["ctrl+p"]), run.message
