"""Loops over rows on the fake desktop: which rows are taken, and that each is handled exactly once."""

import random

import msgspec
import pytest

from deskhand.task.condition_wording import describe_conditions
from deskhand.task.run import Run
from support.fakes import paper_lists
from support.fakes.fake_desktop import FakeDesktop, perform, teach
from support.fakes.paper_lists import Claim, approving, claims, claims_desk, collecting, lesson_rows, sinks, vanishes


def examples(task):
    return {slot.name: slot.example for slot in task.slots}


def pending(rows):
    return [claim.name for claim in rows if claim.status == "Pending"]


def amount(claim):
    return float(claim.amount.replace(",", ""))


@pytest.mark.parametrize(
    ("said", "reads", "is_meant"),
    [
        ("Approve every pending claim", 'Status is "pending"', lambda c: c.status == "Pending"),
        ("Approve all claims that are not disputed", 'Status is not "disputed"', lambda c: c.status != "Disputed"),
        ("Approve all claims under 500", "Amount is under 500", lambda c: amount(c) < 500),
        ("Approve each claim between 50 and 400", "Amount is between 50 and 400", lambda c: 50 <= amount(c) <= 400),
        (
            "Approve all claims filed before 10 March 2027",
            "Filed is before 10 March 2027",
            lambda c: c.filed < "2027-03-10",
        ),
        (
            "Approve every pending claim under 700",
            'Status is "pending" and Amount is under 700',
            lambda c: c.status == "Pending" and amount(c) < 700,
        ),
    ],
)
@pytest.mark.slow
def test_the_filter_comes_from_the_sentence_and_holds_on_every_page(said, reads, is_meant):
    task, rows = approving(said), claims(23)
    (loop,) = task.steps
    assert (describe_conditions(loop.conditions, examples(task)), loop.doubt) == (reads, "")
    wanted, app = [claim.name for claim in rows if is_meant(claim)], claims_desk(rows, at=1)
    run = perform(task, app, **examples(task))
    assert (run.status, app.log, run.message) == ("done", wanted, f"I did {len(wanted)} of 23 rows.")


def test_a_filters_value_is_a_slot():
    task, rows = approving(), claims(8)
    wanted, app = [claim.name for claim in rows if claim.status == "Disputed"], claims_desk(rows)
    run = perform(task, app, status="disputed")
    assert (run.status, app.log) == ("done", wanted), run.message


@pytest.mark.slow
@pytest.mark.parametrize("taught_with_tree", [True, False], ids=["taught by tree", "taught by pixels"])
def test_a_loop_runs_from_pixels(taught_with_tree):
    task, rows = approving(accessible=taught_with_tree), claims(13)
    wanted, app = pending(rows), claims_desk(rows)
    run = perform(task, app, False, **examples(task))
    assert (run.status, app.log) == ("done", wanted), run.message


@pytest.mark.slow
def test_rows_that_the_pixels_do_not_tell_apart_are_a_stop_and_not_a_short_list(monkeypatch):
    task, app = approving(), claims_desk(claims(7))
    monkeypatch.setattr(paper_lists, "PITCH", 34)  # the buttons then run into the rules
    run = perform(task, app, False, status="pending")
    assert (run.status, app.log, "rows apart" in run.message) == ("stuck", [], True), run.message


@pytest.mark.parametrize("said", ["Approve every urgent claim", "Approve all claims over 500"])
def test_a_filter_that_the_rows_do_not_bear_out_is_a_question_and_nothing_runs(said):
    task, app = approving(said), claims_desk(claims(6))
    run = perform(task, app, **examples(task))
    assert task.steps[0].doubt in run.message
    assert (run.status, app.log) == ("stuck", [])


def test_one_approval_names_the_rows_and_a_refusal_touches_none():
    asked, events, rows = [], [], claims(12)
    wanted, app = pending(rows), claims_desk(rows)
    refused = perform(approving(), app, options={"approve": asked.append}, status="pending")
    assert (refused.status, app.log) == ("stuck", [])
    assert asked == [f'Press "Approve" for {len(wanted)} of 12 rows: {", ".join(wanted)}']

    options = {"approve": lambda question: not asked.append(question), "watcher": events.append}
    assert perform(approving(), app, options=options, status="pending").status == "done"
    progress = [event["message"] for event in events if event["event"] == "progress"]
    assert (len(asked), progress) == (2, [f"{n} of {len(wanted)}: {name}" for n, name in enumerate(wanted, 1)])


def test_when_no_row_passes_the_run_is_done_and_says_so():
    app = claims_desk([Claim("Eva Holm", status="Disputed"), Claim("Tom Diaz", status="Disputed")])
    run = perform(approving(), app, status="pending")
    assert (run.status, app.log, "did nothing" in run.message) == ("done", [], True)
    assert "The list is empty" in perform(approving(), claims_desk([]), status="pending").message


def test_a_misspelt_exception_or_a_lost_column_does_not_take_every_row():
    task, app = approving("Approve all claims that are not disputed"), claims_desk(claims(6))
    assert (perform(task, app, status="disptued").status, app.log) == ("stuck", [])
    app = claims_desk(claims(6), headings=("Name", "Amount", "Team", "Filed", ""))
    assert (perform(task, app, status="disputed").status, app.log) == ("stuck", [])


@pytest.mark.parametrize("afterwards", [vanishes, sinks])
def test_rows_may_leave_or_move_once_they_are_handled(afterwards):
    rows = claims(25)
    wanted, app = pending(rows), claims_desk(rows, afterwards=afterwards)
    run = perform(approving(afterwards=afterwards), app, status="pending")
    assert (run.status, app.log) == ("done", wanted), run.message


def test_rows_that_arrive_meanwhile_do_not_make_it_endless():
    rows = claims(7)
    wanted = pending(rows)
    app = claims_desk(rows, afterwards=lambda app, claim: app.claims.insert(0, Claim(f"New {len(app.log)}")))
    assert (perform(approving(), app, status="pending").status, app.log) == ("done", wanted)


def test_rows_that_look_the_same_are_each_handled_once():
    rows = [Claim("Eva Holm"), Claim("Eva Holm", status="Disputed"), Claim("Tom Diaz"), Claim("Eva Holm")]
    run = perform(approving(), claims_desk(rows), status="pending")
    assert (run.status, [claim.status for claim in rows]) == ("done", ["Approved", "Disputed", "Approved", "Approved"])


def test_a_row_that_no_longer_passes_is_not_touched():
    def disputes_the_last(app, claim):
        app.claims[-1].status = "Disputed"

    app = claims_desk([Claim("Eva Holm"), Claim("Tom Diaz")], afterwards=disputes_the_last)
    run = perform(approving(), app, status="pending")
    assert (run.status, app.log, "has changed" in run.message) == ("stuck", ["Eva Holm"], True)


@pytest.mark.parametrize("goes_on", [True, False])
def test_a_row_that_fails_is_reported_and_the_user_chooses_whether_the_rest_go_on(goes_on):
    app = claims_desk([Claim("Eva Holm"), Claim("Tom Diaz"), Claim("Ida Park")], refused=["Tom Diaz"])
    run = perform(approving(), app, options={"may_go_on": lambda question: goes_on}, status="pending")
    assert (run.status, "Tom Diaz" in run.message) == ("stuck", True)
    assert app.log == ["Eva Holm", "Ida Park"][: 1 + goes_on]


def test_the_steps_may_open_a_rows_own_page_and_read_there():
    app = claims_desk(lesson_rows())
    receipts = {"Ana Lima": "R-802", "Wei Sato": "R-805"}
    script = [
        (kind, app.middle_of(what))
        for name, receipt in receipts.items()
        for kind, what in (("read", name), ("click", name), ("read", receipt), ("click", "Back"))
    ]
    task, rows = teach(app, "Collect the receipt of every pending claim", *script), claims(14)
    run = perform(task, claims_desk(rows), **examples(task))
    assert run.status == "done", run.message
    wanted = [(c.name, f"R-{len(c.name)}{c.filed[-2:]}") for c in rows if c.status == "Pending"]
    assert [tuple(row.values()) for row in run.table] == wanted


def test_values_that_are_read_in_each_row_make_a_table():
    task, rows = collecting(), claims(31)
    run = perform(task, claims_desk(rows))
    assert (run.status, run.table) == ("done", [{"name": claim.name, "amount": claim.amount} for claim in rows])


class Killed(BaseException):
    pass


class Mortal(FakeDesktop):
    """Dies just before or just after one of its clicks, or at one of its looks."""

    def __init__(self, app, events_left, ages):
        super().__init__(app)
        self.events_left, self._ages = events_left, ages

    def _age(self):
        self.events_left -= bool(self._ages())
        if self.events_left == 0:
            raise Killed

    def grab(self):
        self._age()
        return super().grab()

    def click(self, button, count):
        self._age()
        super().click(button, count)
        self._age()


@pytest.mark.slow
@pytest.mark.parametrize("afterwards", [None, vanishes])
def test_200_rows_killed_at_20_moments_are_each_handled_once_or_named(afterwards):
    task, dice, rows = approving(afterwards=afterwards), random.Random(14), claims(200)
    for claim in rows:
        claim.status = "Pending"
    names, app = pending(rows), claims_desk(rows, **{"afterwards": afterwards} if afterwards else {})
    stored, kills = [msgspec.json.encode(Run(task.name, {"status": "pending"}))], 0
    while True:
        run = msgspec.json.decode(stored[-1], type=Run)  # only what was stored outlives a kill

        def store(*_, run=run):
            stored[-1] = msgspec.json.encode(run)

        # The first kill comes while it looks through the list, and the others among the rows.
        desktop = Mortal(app, dice.randrange(20, 130) if kills < 20 else -1, lambda: not kills or app.log)  # noqa: B023
        try:
            perform(task, app, run=run, desktop=desktop, options={"keep": store, "save": store, "may_go_on": bool})
            break
        except Killed:
            kills += 1
    assert (kills, len(set(app.log))) == (20, len(app.log)), run.message
    assert [name for name in names if name not in app.log and name not in run.message] == []
    assert len(app.log) >= 200 - kills
